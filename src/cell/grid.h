/* The character-cell framebuffer. */
#pragma once

#include "base/arena.h"
#include "base/color.h"
#include "base/text.h"

/* A cell covers this many points of the picture. */
enum { CELL_WIDTH = 4, CELL_HEIGHT = 8, CELL_POINTS = CELL_WIDTH * CELL_HEIGHT };

enum { GRID_MAX_SIDE = 1024 };

/* A colour as a terminal takes it: 0xRRGGBB, INK_INDEXED with a palette entry, or INK_DEFAULT. */
typedef uint32_t Ink;

enum { INK_INDEXED = 1 << 24, INK_DEFAULT = 2 << 24, INK_UNKNOWN = 3 << 24 };

static inline Ink ink_from_srgb8(Srgb8 color) {
    return (Ink)color.r << 16 | (Ink)color.g << 8 | color.b;
}

static inline Ink ink_indexed(unsigned entry) {
    return INK_INDEXED | entry;
}

static inline bool ink_is_indexed(Ink ink) {
    return (ink & ~0xFFU) == INK_INDEXED;
}

typedef struct Cell {
    uint32_t code; /* a code point, anything else that character.h describes, or CELL_UNKNOWN */
    Ink fg, bg;
} Cell;

enum { CELL_UNKNOWN = 0 };

static inline bool cell_looks_same(Cell a, Cell b) {
    return a.code == b.code && a.bg == b.bg && (a.fg == b.fg || a.code == ' ');
}

typedef struct Size {
    int columns, rows;
} Size;

typedef struct CellGrid {
    int columns, rows;
    Cell *cells;
} CellGrid;

static inline size_t grid_area(const CellGrid *grid) {
    return (size_t)grid->columns * (size_t)grid->rows;
}

static inline Cell *grid_row(const CellGrid *grid, int row) {
    return grid->cells + (size_t)row * (size_t)grid->columns;
}

/* Every cell unknown. If memory runs out, the arena says so. */
CellGrid grid_create(Arena *arena, int columns, int rows);
void grid_forget(const CellGrid *grid);
void grid_copy(const CellGrid *from, const CellGrid *to);

/* From `column` on, a row moves left by `count` cells, or right if that is negative. What it uncovers is unknown. */
typedef struct RowShift {
    int column, count;
} RowShift;

enum { MAX_ROW_SHIFTS = 24 };

typedef struct RowShifts {
    int count;
    RowShift items[MAX_ROW_SHIFTS]; /* from left to right */
} RowShifts;

void grid_shift(const CellGrid *grid, int row, RowShift shift);

/* Both have one size. Where the overlay is CELL_UNKNOWN, the grid stays as it is. */
void grid_lay_over(const CellGrid *overlay, const CellGrid *grid);

/* Writes text in the style's colours, clipped to the grid, and returns the column after it. */
int grid_print_span(const CellGrid *grid, int column, int row, Cell style, Span text);

static inline int grid_print(const CellGrid *grid, int column, int row, Cell style, const char *text) {
    return grid_print_span(grid, column, row, style, span_of(text));
}
