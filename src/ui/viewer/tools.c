#include "base/decimal.h"
#include "ui/viewer/viewer.h"

bool tools_have_model(Viewer *viewer) {
    const bool is_model = viewer->mode.document->kind == DOCUMENT_MODEL;
    if (!is_model)
        say(&viewer->mode.workspace->messages, "that key is for a model file");
    return is_model;
}

void tools_toggle(Viewer *viewer, OpenTool tool) {
    viewer->tools.open = viewer->tools.open == tool ? TOOL_NONE : tool;
}

void tools_begin_change(Viewer *viewer) {
    viewer_light_abandon(&viewer->light, &viewer->mode);
}

void tools_end_change(Viewer *viewer, bool had_memory) {
    if (!had_memory)
        say_error(&viewer->mode.workspace->messages, "out of memory");
    viewer_light_start(&viewer->light, &viewer->mode);
}

void tools_show_point(Panel *panel, const FileFrame *frame, Vec3d point) {
    const double resolution = 1e-5 * frame_size(frame);
    panel_text(panel, "%s, %s, %s", decimal_of(point.x, resolution).text, decimal_of(point.y, resolution).text,
               decimal_of(point.z, resolution).text);
}

/* With the HUD off, only a tool that has been opened shows. */
void tools_show(const Viewer *viewer, Panel *panel) {
    static void (*const SHOW[])(const Viewer *, Panel *) = {[TOOL_MEASURE] = measure_show,
                                                            [TOOL_PARTS] = parts_show,
                                                            [TOOL_INFO] = info_show,
                                                            [TOOL_COMMAND_LINE] = command_line_show};
    const bool has_hud = viewer->mode.workspace->hud != HUD_OFF;
    if (has_hud) {
        coloring_show(viewer, panel);
        faults_show(viewer, panel);
        section_show(viewer, panel);
    }
    if (viewer->tools.open)
        SHOW[viewer->tools.open](viewer, panel);
    if (has_hud && viewer->tools.shows_axes)
        axes_show(viewer, panel);
}

void tools_update(Viewer *viewer) {
    Workspace *workspace = viewer->mode.workspace;
    Annotations marks;
    marks.count = 0;
    if (viewer->tools.open == TOOL_MEASURE)
        measure_update(viewer);
    tools_show(viewer, &(Panel){workspace->cells, .marks = &marks});
    if (!annotations_equal(&marks, &viewer->tools.marks)) {
        viewer->tools.marks = marks;
        pipeline_require(&workspace->pipeline, NEED_RESOLVE);
    }
}

/* One thing at a time, the most passing first. */
static bool close_one(Viewer *viewer) {
    const Inspection *inspection = &viewer->mode.document->inspection;
    if (viewer->tools.open)
        viewer->tools.open = TOOL_NONE;
    else if (inspection->cut.section.is_on)
        section_close(viewer);
    else if (inspection->painter.legend.coloring == COLORING_FAULTS)
        faults_close(viewer);
    else
        return false;
    return true;
}

static bool take_key(Viewer *viewer, const Event *event) {
    const OpenTool open = viewer->tools.open;
    return (open == TOOL_MEASURE && measure_take_key(viewer, event->key)) ||
           (open == TOOL_PARTS && parts_take_event(viewer, event)) || (event->key == PRESS_ESCAPE && close_one(viewer));
}

static bool take_mouse(Viewer *viewer, const Event *event) {
    Tools *tools = &viewer->tools;
    const MouseAction action = event->mouse.action;
    Panel panel = {viewer->mode.workspace->cells, .click = &event->mouse};
    tools_show(viewer, &panel);
    if (action == MOUSE_PRESS || action == MOUSE_RELEASE)
        tools->is_sliding = action == MOUSE_PRESS && panel.is_slider_hit;
    if (tools->is_sliding)
        section_slide(viewer, panel.slider_share);
    const Event key = {EVENT_KEY, event->time_s, .key = panel.pressed};
    if (action == MOUSE_PRESS && panel.pressed && !take_key(viewer, &key))
        mode_press(&viewer->mode, panel.pressed, event->time_s);
    return tools->is_sliding || (action == MOUSE_PRESS && panel.is_hit) ||
           (tools->open == TOOL_PARTS && parts_take_event(viewer, event));
}

bool tools_take_event(Viewer *viewer, const Event *event) {
    return event->kind == EVENT_MOUSE ? take_mouse(viewer, event) : event->kind == EVENT_KEY && take_key(viewer, event);
}
