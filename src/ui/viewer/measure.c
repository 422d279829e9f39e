/* Picks one point to see where it is, or two to see how far apart they are. */
#include "base/decimal.h"
#include "ui/viewer/viewer.h"

static const float SNAP_ROWS = 0.9F;
static const Rgb MARK_COLOR = {1, 0.72F, 0.1F, 0};
static const Rgb CURSOR_COLOR = {0.1F, 0.9F, 1, 0};

void measure_start(Mode *mode, KeyPress press) {
    (void)press;
    Tools *tools = &((Viewer *)mode)->tools;
    const Size cells = mode->workspace->cells;
    const Size middle = {cells.columns / 2, cells.rows / 2};
    tools->open = TOOL_MEASURE;
    tools->measurement = (Measurement){panel_place(cells, (float)middle.columns, (float)middle.rows),
                                       .is_free = tools->measurement.is_free};
    mode->workspace->timeline.is_touring = false;
    mode->workspace->timeline.is_paused |= mode->document->world.moves;
}

void measure_update(Viewer *viewer) {
    Measurement *measurement = &viewer->tools.measurement;
    const Projection projection = view_projection(viewer);
    const float radius = measurement->is_free ? 0 : SNAP_ROWS / (float)max_i(viewer->mode.workspace->cells.rows, 1);
    measurement->hover = pick_at(&viewer->mode.document->inspection.model, &projection, measurement->cursor, radius);
}

/* A third point starts a new measurement. */
static void pick(Viewer *viewer) {
    Measurement *measurement = &viewer->tools.measurement;
    measure_update(viewer);
    if (!measurement->hover.is_found) {
        say(&viewer->mode.workspace->messages, "nothing there to pick");
        return;
    }
    measurement->count %= 2;
    measurement->ends[measurement->count++] = measurement->hover;
}

void measure_click(Viewer *viewer, Mouse mouse) {
    viewer->tools.measurement.cursor =
        panel_place(viewer->mode.workspace->cells, (float)mouse.column + 0.5F, (float)mouse.row + 0.5F);
    pick(viewer);
}

bool measure_take_key(Viewer *viewer, KeyCode key) {
    Measurement *measurement = &viewer->tools.measurement;
    const int right = (key == PRESS_RIGHT) - (key == PRESS_LEFT);
    const int down = (key == PRESS_DOWN) - (key == PRESS_UP);
    const Vec2 step = panel_place(viewer->mode.workspace->cells, (float)right, (float)down / 2);
    measurement->cursor = (Vec2){saturate(measurement->cursor.x + step.x), saturate(measurement->cursor.y + step.y)};
    measurement->is_free ^= key == '^';
    if (key_is_enter(key))
        pick(viewer);
    return right || down || key == '^' || key_is_enter(key);
}

static void show_pick(const InspectedModel *model, const Pick *point, const char *name, Panel *panel) {
    panel_top_row(panel);
    panel_title(panel, "%s", name);
    if (!point->is_found) {
        panel_text(panel, "nothing here");
        return;
    }
    tools_show_point(panel, &model->frame, point->point);
    if (point->is_vertex)
        panel_text(panel, " vertex");
    if (point->part != NO_PART)
        panel_text(panel, " in %s", model->parts.list.items[point->part].name);
    const Comparison *comparison = &model->comparison;
    if (comparison->name)
        panel_text(panel, " off by %s",
                   decimal_of(nearest_tree_find(&comparison->other, point->point, HUGE_VAL).distance,
                              1e-5 * frame_size(&model->frame))
                       .text);
}

static void show_distance(const FileFrame *frame, Vec3d from, Vec3d to, Panel *panel) {
    const Vec3d step = vec3d_sub(to, from);
    const double resolution = 1e-5 * frame_size(frame);
    panel_top_row(panel);
    panel_title(panel, "distance %s", decimal_of(vec3d_length(step), resolution).text);
    for (int axis = 0; axis < 3; axis++)
        panel_text(panel, " d%c %s", "xyz"[axis], decimal_of(vec3d_axis(step, axis), resolution).text);
}

static void show_marks(const Viewer *viewer, const Pick ends[2], int count, const Panel *panel) {
    const FileFrame *frame = &viewer->mode.document->inspection.model.frame;
    const Projection projection = view_projection(viewer);
    Vec2 places[2];
    bool is_seen[2] = {false, false};
    for (int i = 0; i < count; i++)
        is_seen[i] =
            ends[i].is_found && projection_place(&projection, frame_to_world(frame, ends[i].point), &places[i]);
    if (is_seen[0] && is_seen[1])
        panel_line(panel, places[0], places[1], 1, MARK_COLOR);
    for (int i = 0; i < count; i++)
        if (is_seen[i])
            panel_line(panel, places[i], places[i], 2.6F,
                       i < viewer->tools.measurement.count ? MARK_COLOR : CURSOR_COLOR);
}

/* Four arms with a gap, in which the point under it stays in sight. */
static void show_cursor(Vec2 at, const Panel *panel) {
    const Vec2 unit = panel_place(panel->screen, 1, 0.5F);
    for (int arm = 0; arm < 4; arm++) {
        const Vec2 step = {arm < 2 ? unit.x * (arm ? 1.0F : -1) : 0, arm < 2 ? 0 : unit.y * (arm % 2 ? 1.0F : -1)};
        panel_line(panel, (Vec2){at.x + step.x, at.y + step.y}, (Vec2){at.x + 2.5F * step.x, at.y + 2.5F * step.y}, 1,
                   CURSOR_COLOR);
    }
}

/* The point under the cursor stands in for the next one to be picked. */
void measure_show(const Viewer *viewer, Panel *panel) {
    const Measurement *measurement = &viewer->tools.measurement;
    const InspectedModel *model = &viewer->mode.document->inspection.model;
    const int count = min_i(measurement->count + 1, 2);
    Pick ends[2];
    for (int i = 0; i < count; i++) {
        ends[i] = i < measurement->count ? measurement->ends[i] : measurement->hover;
        show_pick(model, &ends[i], i >= measurement->count ? "+" : i == 0 ? "A" : "B", panel);
    }
    if (count == 2 && ends[1].is_found)
        show_distance(&model->frame, ends[0].point, ends[1].point, panel);
    show_cursor(measurement->cursor, panel);
    show_marks(viewer, ends, count, panel);
    panel_bottom_row(panel);
    panel_text(panel, "Click, or use the arrows and");
    panel_button(panel, '\r', measurement->count == 1 ? "pick B" : "pick A");
    panel_button(panel, '^', measurement->is_free ? "snap: off" : "snap: on");
    panel_button(panel, PRESS_ESCAPE, "done");
}
