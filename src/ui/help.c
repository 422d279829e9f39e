/* The panel of keys. It is made from the tables of bindings, so it says what they do. */
#include "ui/live.h"

enum { LABEL_WIDTH = 12, COLUMN_WIDTH = 38, MOST_LINES = 128 };

static size_t list_keys(const ModeType *mode, const Keys **lines_out) {
    size_t count = 0;
    for (const ModeBinding *binding = mode->bindings; binding->keys.label; binding++)
        lines_out[count++] = &binding->keys;
    const size_t own = count;
    for (const LiveBinding *binding = LIVE_BINDINGS; binding->keys.label; binding++) {
        bool is_hidden = false;
        for (size_t i = 0; i < own; i++)
            is_hidden |= keys_match(lines_out[i], binding->keys.codes[0]) != 0;
        if (!is_hidden)
            lines_out[count++] = &binding->keys;
    }
    return count;
}

void help_draw(const ModeType *mode, const Hud *hud) {
    const Keys *lines[MOST_LINES];
    const int count = (int)list_keys(mode, lines);
    const CellGrid *grid = &hud->grid;
    const int columns = grid->columns >= 2 * COLUMN_WIDTH + 2 ? 2 : 1;
    const int rows = (count + columns - 1) / columns;
    const int left = max_i(0, (grid->columns - columns * COLUMN_WIDTH - 2) / 2);
    const int top = max_i(-1, (grid->rows - rows - 5) / 2);
    hud_fill(hud, left, top, columns * COLUMN_WIDTH + 2, rows + 4, hud->text);
    for (int i = 0; i < count; i++) {
        const int column = left + 2 + i / rows * COLUMN_WIDTH;
        grid_print(grid, column, top + 1 + i % rows, hud->accent, lines[i]->label);
        grid_print(grid, column + LABEL_WIDTH, top + 1 + i % rows, hud->text, lines[i]->help);
    }
    grid_print(grid, left + 2, top + rows + 2, hud->accent, "Mouse");
    grid_print(grid, left + 2 + LABEL_WIDTH, top + rows + 2, hud->text, mode->mouse_help);
}
