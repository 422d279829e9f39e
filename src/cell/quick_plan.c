#include "cell/quick_plan.h"

#include "cell/ansi.h"

/* In squared steps of sRGB, each of which is about half a ΔE. */
enum {
    SAME_COLOR = 3,
    STALE_COLOR = 5, /* leaving a cell alone saves all its bytes */
    NO_CONTRAST = 14,
};

/* Any ink but 24 bits is far from every other. */
static inline int ink_distance2(Ink a, Ink b) {
    const int red = (int)(a >> 16) - (int)(b >> 16);
    const int green = (int)(a >> 8 & 0xFF) - (int)(b >> 8 & 0xFF);
    const int blue = (int)(a & 0xFF) - (int)(b & 0xFF);
    return red * red + green * green + blue * blue + (int)((a | b) & ~0xFFFFFFU);
}

/* Reverse video makes either of the pen's colours serve. */
static inline Ink in_hand(Ink ink, Ink first, Ink second) {
    const Ink other = ink_distance2(ink, second) <= SAME_COLOR ? second : ink;
    return ink_distance2(ink, first) <= SAME_COLOR ? first : other;
}

static inline Cell plainest(Cell cell) {
    const Ink mean = (cell.fg & cell.bg) + ((cell.fg ^ cell.bg) >> 1 & 0x7F7F7F);
    return ink_distance2(cell.fg, cell.bg) <= NO_CONTRAST ? (Cell){' ', mean, mean} : cell;
}

static inline bool looks_near(Cell shown, Cell cell) {
    return shown.code == cell.code && ink_distance2(shown.bg, cell.bg) <= STALE_COLOR &&
           (cell.code == ' ' || ink_distance2(shown.fg, cell.fg) <= STALE_COLOR);
}

size_t quick_plan_row(const Cell *wanted, const Cell *best, const Cell *shown, int columns, Cell *row_out) {
    Pen pen = {INK_UNKNOWN, INK_UNKNOWN};
    size_t bytes = sizeof "\r\n" - 1;
    int gap = 0;
    for (int column = 0; column < columns; column++) {
        const bool is_text = !cell_looks_same(wanted[column], best[column]);
        Cell cell = is_text ? wanted[column] : plainest(wanted[column]);
        if (!is_text && looks_near(shown[column], cell))
            cell = shown[column];
        else if (!is_text)
            cell = (Cell){cell.code, in_hand(cell.fg, pen.fg, pen.bg), in_hand(cell.bg, pen.bg, pen.fg)};
        row_out[column] = cell;
        if (cell_looks_same(cell, shown[column])) {
            gap++;
            continue;
        }
        bytes += ansi_forward_bytes(gap) + ansi_cell_bytes(pen, cell);
        pen = (Pen){cell.code == ' ' ? pen.fg : cell.fg, cell.bg};
        gap = 0;
    }
    return bytes;
}
