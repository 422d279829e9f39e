#include "ui/command_list.h"

#include <stdio.h>

enum { LIST_WIDTH = 72, LIST_ROWS = 14 };

static KeyLines matching(const CommandList *list, const KeyLines *all) {
    KeyLines found = {.count = 0};
    for (int i = 0; i < all->count; i++) {
        const Keys *keys = all->lines[i];
        char text[256];
        snprintf(text, sizeof text, "%s %s", keys->label, keys->help);
        if (keys->codes[0] != ':' && search_field_matches(&list->search, text))
            found.lines[found.count++] = keys;
    }
    return found;
}

static ListBox box_of(const CommandList *list, int count, Size screen) {
    ListBox box =
        list_box_create(count, list->focus, min_i(LIST_WIDTH, screen.columns), min_i(screen.rows - 4, LIST_ROWS));
    box.left = (screen.columns - box.width) / 2;
    box.top = max_i(0, (screen.rows - LIST_ROWS - 2) / 2);
    return box;
}

void command_list_draw(const CommandList *list, const KeyLines *all, const Hud *hud) {
    const KeyLines found = matching(list, all);
    const ListBox box = box_of(list, found.count, (Size){hud->grid.columns, hud->grid.rows});
    list_box_print(&box, hud, LIST_TITLE, " Command: %s_   %s", list->search.text,
                   found.count == 0     ? "none has those words"
                   : *list->search.text ? "Enter runs it"
                                        : "type to search; Enter or a click runs one");
    for (int i = box.first; i < box.first + box.count; i++) {
        const Keys *keys = found.lines[i];
        list_box_print(&box, hud, i, " %-12s%s", keys->label, keys->help);
    }
}

KeyCode command_list_take_event(CommandList *list, const KeyLines *all, Size screen, const Event *event) {
    if (search_field_take(&list->search, event)) {
        list->focus = 0;
        return PRESS_NONE;
    }
    const KeyLines found = matching(list, all);
    const KeyCode key = event->kind == EVENT_KEY ? event->key : PRESS_NONE;
    const bool is_click = event->kind == EVENT_MOUSE && event->mouse.action == MOUSE_PRESS;
    const ListBox box = box_of(list, found.count, screen);
    const int clicked = is_click ? list_box_item_at(&box, event->mouse) : LIST_OUTSIDE;
    const bool chooses = found.count > 0 && (clicked >= 0 || key_is_enter(key));
    list->focus = clicked >= 0 ? clicked : list_focus_after(list->focus, found.count, box.count, event);
    list->is_open = !chooses && !(is_click && clicked == LIST_OUTSIDE) && key != PRESS_ESCAPE;
    return chooses ? found.lines[list->focus]->codes[0] : PRESS_NONE;
}
