/* What the mouse does in the viewer. */
#include <stdlib.h>

#include "ui/viewer/viewer.h"

static const double DOUBLE_CLICK_S = 0.5;

static void pivot_on(Viewer *viewer, Mouse mouse) {
    Workspace *workspace = viewer->mode.workspace;
    const Vec2 place = panel_place(workspace->cells, (float)mouse.column + 0.5F, (float)mouse.row + 0.5F);
    const Renderer *renderer = workspace->pipeline.renderer;
    const PictureFormat format = renderer ? renderer->format : (PictureFormat){0};
    const PixelRect pixel = {floor_to_int(place.x * (float)format.width), floor_to_int(place.y * (float)format.height),
                             1, 1};
    const Framebuffer *frame = pipeline_resolve_geometry(&workspace->pipeline, pixel);
    const size_t index = frame ? (size_t)pixel.y * (size_t)frame->color.width + (size_t)pixel.x : 0;
    if (!frame || frame->id[index].object == NO_OBJECT) {
        say(&workspace->messages, "nothing there to pivot on");
        return;
    }
    const Projection projection = view_projection(viewer);
    const Ray ray = projection_ray(&projection, place);
    controller_pivot(&viewer->controller, vec3_along(ray.origin, ray.direction, frame->depth[index]));
    say(&workspace->messages, "pivot set");
}

static void click(Viewer *viewer, Mouse mouse, double now_s) {
    Pointer *pointer = &viewer->pointer;
    const bool is_double = now_s - pointer->last_click_s < DOUBLE_CLICK_S &&
                           abs(mouse.column - pointer->last_click.column) <= 1 && mouse.row == pointer->last_click.row;
    pointer->last_click = mouse;
    pointer->last_click_s = is_double ? 0 : now_s;
    if (is_double)
        pivot_on(viewer, mouse);
}

/* A drag counts only after a press that came here, and not after one that closed a list. */
bool viewer_take_event(Mode *mode, const Event *event) {
    Viewer *viewer = (Viewer *)mode;
    if (tools_take_event(viewer, event))
        return true;
    if (event->kind != EVENT_MOUSE)
        return false;
    Pointer *pointer = &viewer->pointer;
    const Mouse mouse = event->mouse;
    const float rows = (float)max_i(1, mode->workspace->cells.rows);
    const float columns =
        rows * mode->workspace->settings->output.cell_shape; /* that are as wide as the screen is high */
    if (mouse.action == MOUSE_WHEEL_UP || mouse.action == MOUSE_WHEEL_DOWN)
        controller_scroll(&viewer->controller, mouse.action == MOUSE_WHEEL_UP ? 1 : -1);
    else if (viewer->tools.open == TOOL_MEASURE && mouse.action == MOUSE_RELEASE && pointer->is_down &&
             !pointer->has_dragged)
        measure_click(viewer, mouse);
    else if (viewer->tools.open != TOOL_MEASURE && mouse.action == MOUSE_PRESS && mouse.button == 0)
        click(viewer, mouse, event->time_s);
    else if (mouse.action == MOUSE_DRAG && pointer->is_down)
        controller_drag(&viewer->controller,
                        (Vec2){(float)(mouse.column - pointer->last.column) / columns,
                               (float)(mouse.row - pointer->last.row) / rows},
                        mouse.button != 0);
    pointer->has_dragged = mouse.action == MOUSE_DRAG || (pointer->has_dragged && mouse.action != MOUSE_PRESS);
    pointer->is_down = mouse.action == MOUSE_PRESS || (pointer->is_down && mouse.action != MOUSE_RELEASE);
    pointer->last = mouse;
    mode->workspace->timeline.is_touring &= !controller_is_moving(&viewer->controller);
    return true;
}
