/* The panel of keys. It is made from the tables of bindings, so it says what they do. */
#include "ui/live.h"

enum { LABEL_WIDTH = 12, COLUMN_WIDTH = 38 };

static void add_lines(KeyLines *found, const ModeBinding *binding) {
    for (; binding && binding->keys.label && found->count < MOST_COMMANDS; binding++)
        found->lines[found->count++] = &binding->keys;
}

KeyLines help_key_lines(const ModeType *mode, bool with_more) {
    KeyLines found = {.count = 0};
    add_lines(&found, with_more ? mode->more_bindings : NULL);
    add_lines(&found, mode->bindings);
    const int own = found.count;
    for (const LiveBinding *binding = LIVE_BINDINGS; binding->keys.label && found.count < MOST_COMMANDS; binding++) {
        bool is_hidden = false;
        for (int i = 0; i < own; i++)
            is_hidden |= keys_match(found.lines[i], binding->keys.codes[0]) != 0;
        if (!is_hidden)
            found.lines[found.count++] = &binding->keys;
    }
    return found;
}

void help_draw(const ModeType *mode, const Hud *hud) {
    const KeyLines found = help_key_lines(mode, false);
    const Keys *const *lines = found.lines;
    const int count = found.count;
    const int more_rows = mode->more_help != NULL;
    const CellGrid *grid = &hud->grid;
    const int columns = grid->columns >= 2 * COLUMN_WIDTH + 2 ? 2 : 1;
    const int rows = (count + columns - 1) / columns;
    const int left = max_i(0, (grid->columns - columns * COLUMN_WIDTH - 2) / 2);
    const int top = max_i(-1, (grid->rows - rows - more_rows - 5) / 2);
    hud_fill(hud, left, top, columns * COLUMN_WIDTH + 2, rows + more_rows + 4, hud->text);
    for (int i = 0; i < count; i++) {
        const int column = left + 2 + i / rows * COLUMN_WIDTH;
        grid_print(grid, column, top + 1 + i % rows, hud->accent, lines[i]->label);
        grid_print(grid, column + LABEL_WIDTH, top + 1 + i % rows, hud->text, lines[i]->help);
    }
    grid_print(grid, left + 2, top + rows + 2, hud->accent, "Mouse");
    grid_print(grid, left + 2 + LABEL_WIDTH, top + rows + 2, hud->text, mode->mouse_help);
    if (!mode->more_help)
        return;
    grid_print(grid, left + 2, top + rows + 3, hud->accent, "More in :");
    grid_print(grid, left + 2 + LABEL_WIDTH, top + rows + 3, hud->text, mode->more_help);
}
