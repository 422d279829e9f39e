#include "ui/hud.h"

#include <stdarg.h>
#include <stdio.h>

#include "cell/text_width.h"

Hud hud_begin(CellGrid grid, ColorMode color) {
    grid_forget(&grid);
    const Cell plain = {' ', INK_DEFAULT, INK_DEFAULT};
    if (color == COLOR_MONO)
        return (Hud){grid, plain, plain, plain, color, "", ""};
    const bool few = color == COLOR_16 || color == COLOR_8;
    const Ink ground = ink_indexed(few ? 0 : 234);
    return (Hud){grid, .text = {' ', ink_indexed(few ? 7 : 252), ground},
                 .accent = {' ', ink_indexed(few ? 3 : 222), ground},
                 .error = {' ', ink_indexed(few ? 7 : 231), ink_indexed(few ? 1 : 88)}, .color = color};
}

void hud_fill(const Hud *hud, int left, int top, int width, int height, Cell style) {
    for (int row = max_i(top, 0); row < min_i(top + height, hud->grid.rows); row++)
        for (int column = max_i(left, 0); column < min_i(left + width, hud->grid.columns); column++)
            grid_row(&hud->grid, row)[column] = style;
}

void hud_message(const Hud *hud, const char *text, bool is_error) {
    const CellGrid *grid = &hud->grid;
    const Cell style = is_error ? hud->error : hud->accent;
    int rows = 1;
    for (const char *rest = text; rows < grid->rows / 3; rows++)
        if (!*(rest += text_start_within(rest, grid->columns - (rows == 1)).length))
            break;
    hud_fill(hud, 0, grid->rows - rows, grid->columns, rows, style);
    for (int i = 0; i < rows; i++) {
        const int margin = i == 0;
        const Span line = text_start_within(text, grid->columns - margin);
        grid_print_span(grid, margin, grid->rows - rows + i, style, line);
        text += line.length;
    }
}

ListBox list_box_create(int total, int focus, int width, int most_rows) {
    const int count = min_i(total, max_i(most_rows, 1));
    return (ListBox){0, 0, width, clamp_i(focus - count / 2, 0, total - count), count, focus};
}

/* The focus has a mark too, as mono has no accent. */
void list_box_print(const ListBox *box, const Hud *hud, int index, const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const int row = index == LIST_TITLE ? box->top : box->top + 1 + index - box->first;
    hud_fill(hud, box->left, row, box->width, 1, hud->text);
    grid_print(&hud->grid, box->left, row, hud->accent, index == box->focus ? ">" : "");
    grid_print_span(&hud->grid, box->left + 1, row,
                    index == LIST_TITLE || index == box->focus ? hud->accent : hud->text,
                    text_start_within(text, box->width - 1));
}

int list_focus_after(int focus, int total, int page, const Event *event) {
    const KeyCode key = event->kind == EVENT_KEY ? event->key : PRESS_NONE;
    const MouseAction action = event->kind == EVENT_MOUSE ? event->mouse.action : MOUSE_RELEASE;
    const int step = (key == PRESS_DOWN || action == MOUSE_WHEEL_DOWN) - (key == PRESS_UP || action == MOUSE_WHEEL_UP);
    return clamp_i(focus + step + page * ((key == PRESS_PAGE_DOWN) - (key == PRESS_PAGE_UP)), 0, max_i(total - 1, 0));
}

int list_box_item_at(const ListBox *box, Mouse mouse) {
    const int row = mouse.row - box->top - 1;
    if (box->count == 0 || row < -1 || row >= box->count || mouse.column < box->left ||
        mouse.column >= box->left + box->width)
        return LIST_OUTSIDE;
    return row < 0 ? LIST_TITLE : box->first + row;
}
