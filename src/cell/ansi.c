#include "cell/ansi.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES_A_CELL = sizeof "\033[9999;9999H\033[27;38;2;255;255;255;48;2;255;255;255m" + UTF8_MAX_BYTES };

/* A column of -1 is not known: terminals differ over where the cursor is after the last column. */
typedef struct Cursor {
    int column, row;
} Cursor;

/* The pen as it looks, and whether reverse video is what makes it look so. */
typedef struct Nib {
    Pen pen;
    bool reversed;
} Nib;

size_t ansi_capacity(const CellGrid *grid) {
    return (grid_area(grid) + (size_t)grid->rows * MAX_ROW_SLIDES / 2 + 1) * MOST_BYTES_A_CELL;
}

static char *put_text(char *out, const char *text) {
    while (*text)
        *out++ = *text++;
    return out;
}

/* Below 10000. */
static char *put_number(char *out, unsigned number) {
    if (number >= 1000)
        *out++ = (char)('0' + number / 1000);
    *out = (char)('0' + number / 100 % 10);
    out += number >= 100;
    *out = (char)('0' + number / 10 % 10);
    out += number >= 10;
    *out++ = (char)('0' + number % 10);
    return out;
}

/* `base` is 30 for the foreground and 40 for the background. Semicolons, since mosh and others take no colons. */
static char *put_ink(char *out, Ink ink, unsigned base) {
    if (ink == INK_DEFAULT)
        return put_number(out, base + 9);
    const unsigned entry = ink & 0xFF;
    if (ink_is_indexed(ink) && entry < 16)
        return put_number(out, base + (entry < 8 ? entry : 60 + entry - 8));
    out = put_text(put_number(out, base + 8), ink_is_indexed(ink) ? ";5;" : ";2;");
    if (!ink_is_indexed(ink))
        out = put_text(put_number(put_text(put_number(out, ink >> 16), ";"), ink >> 8 & 0xFF), ";");
    return put_number(out, entry);
}

/* Under reverse video the pen's foreground is set as the terminal's background, and the other way round. */
static char *put_cell(char *out, Nib *nib, Cell cell, bool may_swap) {
    Pen *pen = &nib->pen;
    char *const start = out;
    out = put_text(out, "\033[");
    const bool swaps = may_swap && ansi_swaps_pen(*pen, cell);
    if (swaps || (nib->reversed && cell.bg == INK_DEFAULT)) { /* the default colours are not each other's */
        *nib = (Nib){{pen->bg, pen->fg}, !nib->reversed};
        out = put_text(out, nib->reversed ? "7;" : "27;");
    }
    if (cell.fg != pen->fg && cell.code != ' ')
        out = put_text(put_ink(out, pen->fg = cell.fg, nib->reversed ? 40 : 30), ";");
    if (cell.bg != pen->bg)
        out = put_text(put_ink(out, pen->bg = cell.bg, nib->reversed ? 30 : 40), ";");
    if (out == start + 2)
        out = start;
    else
        out[-1] = 'm';
    return out + utf8_encode(cell.code, out);
}

static char *put_forward(char *out, int columns) {
    if (columns == 0)
        return out;
    out = put_text(out, "\033[");
    return put_text(columns > 1 ? put_number(out, (unsigned)columns) : out, "C");
}

static char *put_move(char *out, Cursor from, Cursor to) {
    if (to.row == from.row && from.column >= 0)
        return put_forward(out, to.column - from.column);
    const size_t by_lines = 2 * (size_t)(to.row - from.row) + ansi_forward_bytes(to.column);
    const size_t by_place =
        3 + ansi_digits((unsigned)to.row + 1) + (to.column > 0 ? 1 + ansi_digits((unsigned)to.column + 1) : 0);
    if (from.row >= 0 && by_lines <= by_place) {
        for (int row = from.row; row < to.row; row++)
            out = put_text(out, "\r\n"); /* a bare line feed keeps its column only if the line discipline lets it */
        return put_forward(out, to.column);
    }
    out = put_text(out, "\033[");
    if (to.row > 0)
        out = put_number(out, (unsigned)to.row + 1);
    if (to.column > 0)
        out = put_number(put_text(out, ";"), (unsigned)to.column + 1);
    return put_text(out, "H");
}

static bool has_color(Pen pen) {
    return pen.fg != INK_DEFAULT || pen.bg != INK_DEFAULT;
}

Span ansi_write_changes(const CellGrid *shown, const CellGrid *next, size_t limit, char *bytes_out) {
    char *out = bytes_out;
    Cursor cursor = {-1, -1};
    Nib nib = {{INK_DEFAULT, INK_DEFAULT}, false};
    for (int row = 0; row < next->rows; row++) {
        Cell *old = grid_row(shown, row);
        const Cell *cells = grid_row(next, row);
        for (int column = 0; column < next->columns; column++) {
            if (cell_looks_same(old[column], cells[column]))
                continue;
            char *end = out == bytes_out ? put_text(out, "\033[m") : out;
            end = put_cell(put_move(end, cursor, (Cursor){column, row}), &nib, cells[column], true);
            if ((size_t)(end - bytes_out) > limit)
                return (Span){bytes_out, (size_t)(out - bytes_out)};
            out = end;
            old[column] = cells[column];
            cursor = (Cursor){column + 1 < next->columns ? column + 1 : -1, row};
        }
    }
    return (Span){bytes_out, (size_t)(out - bytes_out)};
}

static void slide_cells(Cell *cells, size_t count, int by) {
    const size_t gap = (size_t)abs(by);
    memmove(by > 0 ? cells : cells + gap, by > 0 ? cells + gap : cells, (count - gap) * sizeof *cells);
    memset(by > 0 ? cells + count - gap : cells, 0, gap * sizeof *cells);
}

/* Delete Character and Insert Character, neither of which moves the cursor. */
Span ansi_write_slides(const CellGrid *shown, const RowSlides *slides, size_t limit, char *bytes_out) {
    char *out = bytes_out;
    Cursor cursor = {-1, -1};
    for (int row = 0; row < shown->rows; row++)
        for (const Slide *slide = slides[row].items; slide < slides[row].items + slides[row].count; slide++) {
            char *end = put_text(put_move(out, cursor, (Cursor){slide->column, row}), "\033[");
            end = put_text(abs(slide->count) > 1 ? put_number(end, (unsigned)abs(slide->count)) : end,
                           slide->count > 0 ? "P" : "@");
            if ((size_t)(end - bytes_out) > limit)
                return (Span){bytes_out, (size_t)(out - bytes_out)};
            out = end;
            cursor = (Cursor){slide->column, row};
            slide_cells(grid_row(shown, row) + slide->column, (size_t)(shown->columns - slide->column), slide->count);
        }
    return (Span){bytes_out, (size_t)(out - bytes_out)};
}

Span ansi_write_lines(const CellGrid *grid, char *bytes_out) {
    char *out = bytes_out;
    for (int row = 0; row < grid->rows; row++) {
        Nib nib = {{INK_DEFAULT, INK_DEFAULT}, false};
        for (int column = 0; column < grid->columns; column++)
            out = put_cell(out, &nib, grid_row(grid, row)[column], false);
        out = put_text(out, has_color(nib.pen) ? "\033[m\n" : "\n");
    }
    return (Span){bytes_out, (size_t)(out - bytes_out)};
}
