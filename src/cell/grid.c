#include "cell/grid.h"

#include <string.h>

#include "cell/character.h"

CellGrid grid_create(Arena *arena, int columns, int rows) {
    return (CellGrid){columns, rows, ARENA_ARRAY(arena, Cell, (size_t)columns * (size_t)rows)};
}

void grid_forget(const CellGrid *grid) {
    memset(grid->cells, 0, grid_area(grid) * sizeof(Cell));
}

void grid_copy(const CellGrid *from, const CellGrid *to) {
    memcpy(to->cells, from->cells, grid_area(from) * sizeof(Cell));
}

void grid_shift(const CellGrid *grid, int row, RowShift shift) {
    Cell *cells = grid_row(grid, row) + shift.column;
    const bool leftward = shift.count > 0;
    const size_t gap = (size_t)(leftward ? shift.count : -shift.count);
    const size_t kept = (size_t)(grid->columns - shift.column) - gap;
    memmove(leftward ? cells : cells + gap, leftward ? cells + gap : cells, kept * sizeof *cells);
    memset(leftward ? cells + kept : cells, 0, gap * sizeof *cells);
}

void grid_lay_over(const CellGrid *overlay, const CellGrid *grid) {
    for (size_t i = 0; i < grid_area(grid); i++)
        if (overlay->cells[i].code != CELL_UNKNOWN)
            grid->cells[i] = overlay->cells[i];
}

/* A wide character that loses one half loses the other too. */
static void put_cell(const CellGrid *grid, int column, int row, Cell cell) {
    if (row < 0 || row >= grid->rows || column < 0 || column >= grid->columns)
        return;
    Cell *place = grid_row(grid, row) + column;
    if (place->code == CHARACTER_SECOND_HALF && column > 0 && cell.code != CHARACTER_SECOND_HALF)
        place[-1].code = ' ';
    if (character_is_wide(place->code) && column + 1 < grid->columns)
        place[1].code = ' ';
    *place = cell;
}

int grid_print_span(const CellGrid *grid, int column, int row, Cell style, Span text) {
    for (const char *at = text.start; at < text.start + text.length;) {
        const uint32_t character = character_read(&at);
        const bool is_wide = character_is_wide(character);
        const bool is_cut = is_wide && (column == -1 || column + 1 == grid->columns);
        put_cell(grid, column++, row, (Cell){is_cut ? ' ' : character, style.fg, style.bg});
        if (is_wide)
            put_cell(grid, column++, row, (Cell){is_cut ? ' ' : CHARACTER_SECOND_HALF, style.fg, style.bg});
    }
    return column;
}
