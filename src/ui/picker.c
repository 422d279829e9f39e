#include "ui/picker.h"

#include "base/file.h"
#include "base/scalar.h"
#include "content/builtin.h"

enum { PICKER_WIDTH = 80, PICKER_ROWS = 16 };

static ListBox box_of(const Picker *picker, const Playlist *playlist, Size screen) {
    ListBox box =
        list_box_create((int)playlist->names.count, picker->focus, PICKER_WIDTH, min_i(screen.rows - 4, PICKER_ROWS));
    box.left = max_i(0, (screen.columns - box.width) / 2);
    box.top = max_i(0, (screen.rows - box.count - 1) / 2);
    return box;
}

void picker_draw(const Picker *picker, const Playlist *playlist, const Hud *hud) {
    const ListBox box = box_of(picker, playlist, (Size){hud->grid.columns, hud->grid.rows});
    list_box_print(&box, hud, LIST_TITLE, " Scenes    arrows and Enter, or a click; Esc goes back");
    for (int i = box.first; i < box.first + box.count; i++) {
        const char *name = playlist->names.items[i];
        const Span description = builtin_find(name) ? builtin_description(builtin_find(name)) : span_of("");
        list_box_print(&box, hud, i, " %-9s %.*s", path_name(name), (int)description.length, description.start);
    }
}

bool picker_take_event(Picker *picker, const Playlist *playlist, Size screen, const Event *event) {
    const KeyCode key = event->kind == EVENT_KEY ? event->key : PRESS_NONE;
    const MouseAction action = event->kind == EVENT_MOUSE ? event->mouse.action : MOUSE_RELEASE;
    const int total = (int)playlist->names.count;
    const int step = (key == PRESS_DOWN || key == '\t' || action == MOUSE_WHEEL_DOWN) -
                     (key == PRESS_UP || action == MOUSE_WHEEL_UP);
    const ListBox box = box_of(picker, playlist, screen);
    const int clicked = action == MOUSE_PRESS ? list_box_item_at(&box, event->mouse) : LIST_OUTSIDE;
    const bool chooses = clicked >= 0 || key_is_enter(key) || key == ' ';
    picker->focus = clicked >= 0 ? clicked : (picker->focus + total + step) % total;
    picker->is_open = !chooses && action != MOUSE_PRESS && key != PRESS_ESCAPE && key != '/';
    return chooses;
}
