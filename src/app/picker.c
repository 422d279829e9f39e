/* The list of scenes to choose from: what it says, and what keys and clicks do in it. */
#include "app/builtin.h"
#include "app/live.h"
#include "app/playlist.h"
#include "base/file.h"

void picker_open(Live *live) {
    live->shows_help = false;
    live->picker = (Picker){true, (int)live->turn};
}

void picker_compose(const Live *live, Menu *menu) {
    const Options *options = &live->context->options;
    const CellGrid *grid = &live->renderer.encoder.shown;
    const int total = (int)playlist_count(options);
    if (!live->picker.is_open)
        return;
    menu->count = clamp_i(grid->rows - 4, 1, min_i(total, MENU_ROWS));
    menu->first = clamp_i(live->picker.focus - menu->count / 2, 0, total - menu->count);
    menu->focus = live->picker.focus - menu->first;
    menu->left = max_i(0, (grid->columns - MENU_WIDTH) / 2);
    menu->top = max_i(0, (grid->rows - menu->count - 1) / 2);
    for (int row = 0; row < menu->count; row++) {
        const char *name = playlist_name(options, (size_t)menu->first + (size_t)row);
        const BuiltinScene *builtin = builtin_find(name);
        const Span description = builtin ? builtin_description(builtin) : span_of("");
        snprintf(menu->rows[row], sizeof menu->rows[row], "%-9s %.*s", path_name(name), (int)description.length,
                 description.start);
    }
}

static void choose(Live *live) {
    const int offset = live->picker.focus - (int)live->turn;
    live->picker.is_open = false;
    const bool is_shown = offset == 0 && live->document->name == playlist_name(&live->context->options, live->turn);
    if (!is_shown && !(live->document->workbench && lab_act(live, ACTION_SCENE, offset)))
        live_step_scene(live, offset);
}

static void step_focus(Live *live, int direction) {
    const int total = (int)playlist_count(&live->context->options);
    live->picker.focus = (live->picker.focus + total + direction) % total;
}

static void take_mouse(Live *live, Mouse mouse) {
    Menu menu = {0};
    picker_compose(live, &menu);
    const int row = mouse.row - menu.top - 1;
    if (mouse.action == MOUSE_WHEEL_UP || mouse.action == MOUSE_WHEEL_DOWN)
        step_focus(live, mouse.action == MOUSE_WHEEL_UP ? -1 : 1);
    if (mouse.action != MOUSE_PRESS)
        return;
    live->picker.is_open = false;
    live->last_mouse.action = MOUSE_RELEASE; /* so that the rest of the click does not steer */
    if (row >= 0 && row < menu.count && mouse.column >= menu.left && mouse.column < menu.left + MENU_WIDTH) {
        live->picker.focus = menu.first + row;
        choose(live);
    }
}

bool picker_takes(Live *live, const Event *event) {
    if (!live->picker.is_open)
        return false;
    const KeyCode key = event->kind == EVENT_KEY ? event->key : PRESS_NONE;
    if (event->kind == EVENT_MOUSE)
        take_mouse(live, event->mouse);
    else if (key == PRESS_UP || key == PRESS_DOWN || key == '\t')
        step_focus(live, key == PRESS_UP ? -1 : 1);
    else if (key == '\r' || key == '\n' || key == ' ')
        choose(live);
    else if (key == PRESS_ESCAPE || key == '/' || key == 'q')
        live->picker.is_open = false;
    return key != 'q';
}
