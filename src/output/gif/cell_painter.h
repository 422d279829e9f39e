/* Draws a grid of cells as a terminal would, at 8x16 pixels each. */
#pragma once

#include "cell/ink_table.h"
#include "cell/palette.h"
#include "output/bitmap.h"

enum { PAINTED_WIDTH = 8, PAINTED_HEIGHT = FONT_ROWS };

typedef struct GlyphShape {
    uint32_t code;
    uint8_t rows[PAINTED_HEIGHT]; /* the highest bit is the leftmost pixel */
} GlyphShape;

typedef struct CellPainter {
    GlyphShape shapes[1024]; /* in the order of their codes */
    size_t count;
} CellPainter;

void cell_painter_init(CellPainter *painter);

/* The terminal's own colours are light grey on black or, with `has_alpha`, on nothing. */
void cell_painter_paint(const CellPainter *painter, const CellGrid *grid, const Palette *palette, bool has_alpha,
                        const Bitmap *bitmap);
