/* Gives each cell the glyph and colours that best match its points. Nothing allocates after fitter_init. */
#pragma once

#include "base/image.h"
#include "base/pool.h"
#include "cell/ascii.h"
#include "cell/mosaic.h"
#include "cell/palette.h"

/* Neither is AUTO by the time that it reaches a fitter. */
typedef struct CellStyle {
    GlyphMode glyphs;
    ColorMode color;
} CellStyle;

typedef struct Fitter {
    CellStyle style;
    Palette palette;
    Mosaic mosaic;
    AsciiFont font;
    CellGrid best;    /* the result */
    Lab *means;       /* of each cell's points; with its moments, enough to price any other mosaic cell in its place */
    Moments *moments; /* the mosaic's group_count for each cell */
    Lab *blocks;      /* for ASCII in mono, the picture at half its size; else NULL */
} Fitter;

/* If memory runs out, the arena says so. */
void fitter_init(Fitter *fitter, CellStyle style, int columns, int rows, Arena *arena);

/* The picture has CELL_WIDTH by CELL_HEIGHT points for each cell. A cell depends only on its place and the points in
 * and near it, so nothing crawls when something else moves. */
void fitter_fit(Fitter *fitter, const Image *picture, Pool *pool);

static inline Moments *fitter_moments(const Fitter *fitter, size_t cell) {
    return fitter->moments + cell * (size_t)fitter->mosaic.group_count;
}
