/* Writes cell grids as ECMA-48 control sequences and UTF-8. */
#pragma once

#include <stdlib.h>

#include "base/text.h"
#include "cell/grid.h"

/* Mode 2026: the terminal shows what comes between them all at once. */
#define ANSI_FRAME_BEGIN "\033[?2026h"
#define ANSI_FRAME_END "\033[?2026l"

/* The colours that the terminal will use for the next character. */
typedef struct Pen {
    Ink fg, bg;
} Pen;

/* The most bytes that a frame of such a grid needs, shifts included. */
size_t ansi_capacity(const CellGrid *grid);

/* What turns a screen that shows `shown` into `next`, wherever its cursor and whatever its pen. `shifts` has an entry
 * for each row, or is NULL. It stops short rather than pass `limit` bytes, and updates `shown` as far as it got. */
Span ansi_write_changes(const CellGrid *shown, const RowShifts *shifts, const CellGrid *next, size_t limit,
                        char *bytes_out);

/* Whether nothing is left to write. */
bool ansi_shows(const CellGrid *shown, const CellGrid *next);

/* As ansi_write_changes, for a picture that may be anywhere on the screen. The cursor starts and ends on its first
 * cell. */
Span ansi_write_in_place(const CellGrid *shown, const CellGrid *next, char *bytes_out);

/* The grid as lines, for a file or a pipe. Each ends with the colours reset, if it set any. */
Span ansi_write_lines(const CellGrid *grid, char *bytes_out);

/* What the writer takes for each thing, so that the encoder can price them. */

static inline size_t ansi_digits(unsigned number) {
    return 1U + (number >= 10) + (number >= 100) + (number >= 1000);
}

static inline size_t ansi_forward_bytes(int columns) {
    return columns == 0 ? 0 : columns == 1 ? 3 : 3 + ansi_digits((unsigned)columns);
}

/* At most; with the way back to the row's start. */
static inline size_t ansi_shifts_bytes(const RowShifts *shifts) {
    size_t bytes = shifts->count > 0;
    for (int i = 0, column = 0; i < shifts->count; column = shifts->items[i++].column)
        bytes += ansi_forward_bytes(shifts->items[i].column - column) + ansi_forward_bytes(abs(shifts->items[i].count));
    return bytes;
}

/* The bright entries are 90 to 97 as a foreground, but 100 to 107 as a background. */
static inline size_t ansi_ink_bytes(Ink ink, bool is_background) {
    const unsigned last = ink & 0xFF;
    if (ink < INK_INDEXED)
        return sizeof "38;2;;;" - 1 + ansi_digits(ink >> 16) + ansi_digits(ink >> 8 & 0xFF) + ansi_digits(last);
    return last >= 16 ? sizeof "38;5;" - 1 + ansi_digits(last) : 2U + (last >= 8 && is_background);
}

/* The parameters that turn one pen into another, each with the semicolon or `m` after it. */
static inline size_t ansi_pen_bytes(Pen pen, Cell cell) {
    return (cell.fg != pen.fg && cell.code != ' ' ? ansi_ink_bytes(cell.fg, false) + 1 : 0) +
           (cell.bg != pen.bg ? ansi_ink_bytes(cell.bg, true) + 1 : 0);
}

/* Turning reverse video on or off swaps the pen's colours for "7" or "27". */
static inline bool ansi_swaps_pen(Pen pen, Cell cell) {
    const bool is_useful = (cell.fg == pen.bg || cell.bg == pen.fg) && cell.fg != pen.fg && cell.bg != pen.bg;
    return is_useful && cell.code != ' ' && cell.fg != INK_DEFAULT && cell.bg != INK_DEFAULT;
}

/* At most a byte or two over, which depends on whether reverse video is on. */
static inline size_t ansi_cell_bytes(Pen pen, Cell cell) {
    const size_t parameters = ansi_swaps_pen(pen, cell) ? sizeof "27" + ansi_pen_bytes((Pen){pen.bg, pen.fg}, cell)
                                                        : ansi_pen_bytes(pen, cell);
    return parameters + (parameters > 0 ? 2 : 0) + utf8_length(cell.code);
}
