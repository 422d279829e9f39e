/* Writes cell grids as ECMA-48 control sequences and UTF-8. */
#pragma once

#include "base/text.h"
#include "cell/grid.h"

/* Mode 2026: the terminal shows what comes between them all at once. */
#define ANSI_FRAME_BEGIN "\033[?2026h"
#define ANSI_FRAME_END "\033[?2026l"

/* The colours that the terminal will use for the next character. */
typedef struct Pen {
    Ink fg, bg;
} Pen;

/* The most bytes that any of the writers needs for such a grid. */
size_t ansi_capacity(const CellGrid *grid);

/* What turns a screen that shows `shown` into `next`, wherever its cursor and whatever its pen. It stops short rather
 * than pass `limit` bytes, and updates `shown` as far as it got. */
Span ansi_write_changes(const CellGrid *shown, const CellGrid *next, size_t limit, char *bytes_out);

/* The grid as lines, for a file or a pipe. Each ends with the colours reset, if it set any. */
Span ansi_write_lines(const CellGrid *grid, char *bytes_out);

/* What the writer takes for each thing, so that the encoder can price them. */

static inline size_t ansi_digits(unsigned number) {
    return 1U + (number >= 10) + (number >= 100) + (number >= 1000);
}

static inline size_t ansi_forward_bytes(int columns) {
    return columns == 0 ? 0 : columns == 1 ? 3 : 3 + ansi_digits((unsigned)columns);
}

static inline size_t ansi_ink_bytes(Ink ink, bool background) {
    const unsigned last = ink & 0xFF;
    if (ink < INK_INDEXED)
        return sizeof "38;2;;;" - 1 + ansi_digits(ink >> 16) + ansi_digits(ink >> 8 & 0xFF) + ansi_digits(last);
    return last >= 16 ? sizeof "38;5;" - 1 + ansi_digits(last) : 2U + (background && last >= 8);
}

static inline size_t ansi_cell_bytes(Pen pen, Cell cell) {
    const size_t fg = cell.fg != pen.fg && cell.code != ' ' ? ansi_ink_bytes(cell.fg, false) + 1 : 0;
    const size_t bg = cell.bg != pen.bg ? ansi_ink_bytes(cell.bg, true) + 1 : 0;
    return fg + bg + (fg + bg > 0 ? 2 : 0) + utf8_length(cell.code);
}
