/* The list of parts, in which they are hidden and isolated. */
#include "cell/text_width.h"
#include "ui/viewer/viewer.h"

enum { NARROWEST = 16, WIDEST = 32, NAMES_MEASURED = 500, FIRST_ROW = 1, ROWS_KEPT_FREE = 6 };

static Parts *parts_of(const Viewer *viewer) {
    return &viewer->mode.document->inspection.model.parts;
}

void parts_toggle_list(Mode *mode, KeyPress press) {
    (void)press;
    Viewer *viewer = (Viewer *)mode;
    if (parts_of(viewer)->list.count > 0)
        tools_toggle(viewer, TOOL_PARTS);
    else
        say(&mode->workspace->messages, "this has no named parts");
}

static ListBox box_of(const Viewer *viewer, Size screen) {
    const int count = (int)parts_of(viewer)->list.count;
    int width = NARROWEST;
    for (int i = 0; i < min_i(count, NAMES_MEASURED); i++)
        width = max_i(width, text_columns(text_start_within(parts_of(viewer)->list.items[i].name, WIDEST - 6)) + 6);
    ListBox box = list_box_create(count, min_i(viewer->tools.part_focus, count - 1), min_i(width, screen.columns),
                                  screen.rows - ROWS_KEPT_FREE);
    box.left = screen.columns - box.width;
    box.top = FIRST_ROW;
    return box;
}

/* Space hides or shows the part in focus, Enter isolates it or ends that, and a star shows all. */
static void change(Viewer *viewer, KeyCode key) {
    Parts *parts = parts_of(viewer);
    const uint32_t focus = (uint32_t)viewer->tools.part_focus;
    const Part part = parts->list.items[focus];
    const bool is_left_out = parts->isolated_count > 0 && !part.is_isolated;
    const bool was_alone = part.is_isolated && parts->isolated_count == 1;
    for (uint32_t i = 0; key != ' ' && i < parts->list.count; i++)
        parts_set(parts, i, false, key != '*' && i == focus && !was_alone);
    if (key == ' ')
        parts_set(parts, focus, !part.is_hidden && !is_left_out, parts->isolated_count > 0);
    viewer->tools.has_changed_parts = true;
    pipeline_require(&viewer->mode.workspace->pipeline, NEED_RESTART);
}

/* Once a frame and not once a key, so that keys cannot pile up behind it on a huge mesh. */
void parts_apply_changes(Viewer *viewer) {
    Inspection *inspection = &viewer->mode.document->inspection;
    if (!viewer->tools.has_changed_parts)
        return;
    viewer->tools.has_changed_parts = false;
    tools_begin_change(viewer);
    tools_end_change(viewer,
                     inspection_apply(inspection, inspection->cut.section, viewer->mode.workspace->pipeline.pool));
}

/* The left button hides and shows, and any other isolates. */
bool parts_take_event(Viewer *viewer, const Event *event) {
    const ListBox box = box_of(viewer, viewer->mode.workspace->cells);
    const bool is_mouse = event->kind == EVENT_MOUSE;
    const int pointed = is_mouse ? list_box_item_at(&box, event->mouse) : LIST_OUTSIDE;
    if (box.count == 0 || (is_mouse && (pointed == LIST_OUTSIDE || viewer->pointer.is_down)))
        return false;
    const bool clicks = pointed >= 0 && event->mouse.action == MOUSE_PRESS;
    const KeyCode key = clicks ? (event->mouse.button ? '\r' : ' ') : is_mouse ? PRESS_NONE : event->key;
    const bool changes = key == ' ' || key == '*' || key_is_enter(key);
    viewer->tools.part_focus =
        clicks ? pointed : list_focus_after(box.focus, (int)parts_of(viewer)->list.count, box.count, event);
    if (changes)
        change(viewer, key);
    return changes || is_mouse || key == PRESS_UP || key == PRESS_DOWN || key == PRESS_PAGE_UP ||
           key == PRESS_PAGE_DOWN;
}

void parts_show(const Viewer *viewer, Panel *panel) {
    const Parts *parts = parts_of(viewer);
    const ListBox box = box_of(viewer, panel->screen);
    if (panel->hud)
        list_box_print(&box, panel->hud, LIST_TITLE, "Part %d of %zu", box.focus + 1, parts->list.count);
    for (int i = box.first; panel->hud && i < box.first + box.count; i++) {
        const Part *part = &parts->list.items[i];
        const bool is_shown = !part->is_hidden && (part->is_isolated || parts->isolated_count == 0);
        list_box_print(&box, panel->hud, i, "[%c] %s", is_shown ? 'x' : ' ', part->name);
    }
    panel_bottom_row(panel);
    panel_button(panel, ' ', "hide or show");
    panel_button(panel, '\r', "only this");
    panel_button(panel, '*', "all");
    panel_button(panel, PRESS_ESCAPE, "done");
}
