#include "cell/grid.h"

#include <string.h>
#include <wchar.h>

#include "base/text.h"

CellGrid grid_create(Arena *arena, int columns, int rows) {
    return (CellGrid){columns, rows, ARENA_ARRAY(arena, Cell, (size_t)columns * (size_t)rows)};
}

void grid_forget(const CellGrid *grid) {
    memset(grid->cells, 0, grid_area(grid) * sizeof(Cell));
}

void grid_copy(const CellGrid *from, const CellGrid *to) {
    memcpy(to->cells, from->cells, grid_area(from) * sizeof(Cell));
}

bool grid_looks_same(const CellGrid *a, const CellGrid *b) {
    for (size_t i = 0; i < grid_area(a); i++)
        if (!cell_looks_same(a->cells[i], b->cells[i]))
            return false;
    return true;
}

void grid_shift(const CellGrid *grid, int row, RowShift shift) {
    Cell *cells = grid_row(grid, row) + shift.column;
    const bool leftward = shift.count > 0;
    const size_t gap = (size_t)(leftward ? shift.count : -shift.count);
    const size_t kept = (size_t)(grid->columns - shift.column) - gap;
    memmove(leftward ? cells : cells + gap, leftward ? cells + gap : cells, kept * sizeof *cells);
    memset(leftward ? cells + kept : cells, 0, gap * sizeof *cells);
}

int grid_print(const CellGrid *grid, int column, int row, Cell style, const char *text) {
    for (; *text; column++) {
        const uint32_t code = text_next_printable(&text);
        style.code = code < 0x7F || (code != REPLACEMENT_CHARACTER && wcwidth((wchar_t)code) == 1) ? code : '?';
        if (row >= 0 && row < grid->rows && column >= 0 && column < grid->columns)
            grid_row(grid, row)[column] = style;
    }
    return column;
}
