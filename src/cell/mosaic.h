/* Sets of glyphs that cut a cell in two, and how well each cut suits a cell's points.
 *
 * A glyph with cover c(i) shows point i as bg + c(i) (fg - bg). Its squared error then depends on the points only
 * through their mean and the glyph's moment, the sum of c(i) (point(i) - mean). So any glyph can be priced with any two
 * colours in a few multiplications, and four glyphs at a time. */
#pragma once

#include "cell/glyphs.h"
#include "cell/grid.h"

enum { MOSAIC_MAX_GLYPHS = 128, MOSAIC_MAX_GROUPS = MOSAIC_MAX_GLYPHS / 4, MOSAIC_SLOTS = 1024 };

/* A sum over a glyph is a few weighted entries of the cell's summed-area table. */
typedef struct AreaTerm {
    float weight;
    int point;
} AreaTerm;

typedef struct MosaicGlyph {
    uint32_t code;
    uint32_t inverse; /* the glyph that covers the rest of the cell, or 0 */
    int term_end;     /* its terms follow those of the glyph before */
} MosaicGlyph;

/* A character, as one of a mosaic's glyphs or its inverse. */
typedef struct GlyphPlace {
    int16_t glyph; /* negative if the mosaic has no such character */
    bool inverted;
} GlyphPlace;

/* Glyph 0 is the space. The lists are padded with more spaces to whole groups of four. */
typedef struct Mosaic {
    int glyph_count, group_count;
    bool has_shades, uses_inverses;
    MosaicGlyph glyphs[MOSAIC_MAX_GLYPHS];
    Float4 cover[MOSAIC_MAX_GROUPS];          /* sum of c */
    Float4 cover2[MOSAIC_MAX_GROUPS];         /* sum of c squared */
    Float4 inverse_spread[MOSAIC_MAX_GROUPS]; /* 1 / sum of (c - its mean) squared; 0 for the space */
    Float4 lacks_inverse[MOSAIC_MAX_GROUPS];  /* 1 or 0 */
    AreaTerm terms[MOSAIC_MAX_GLYPHS * 9];
    GlyphPlace slots[MOSAIC_SLOTS]; /* a hash table, by character */
} Mosaic;

/* The moments of four glyphs. */
typedef struct Moments {
    Float4 l, a, b;
} Moments;

/* With `invertible`, only glyphs that have an inverse: mono cannot swap its colours. */
void mosaic_init(Mosaic *mosaic, GlyphMode mode, bool invertible);

/* For a single cell, whose `points` run row by row and are taken from their mean. cuts.h does whole rows. */
void mosaic_moments(const Mosaic *mosaic, const Lab points[CELL_POINTS], Moments *moments_out);

/* The squared error of one glyph in two given colours, less that of the plain mean. */
float mosaic_error(const Mosaic *mosaic, const Moments *moments, Lab mean, int glyph, Lab fg, Lab bg);

typedef struct Choice {
    GlyphPlace place;
    float error; /* as mosaic_error gives it, with any cost of swapping */
} Choice;

/* The best character in two given colours. Any but the space has `glyph_cost` counted against it. In both of these, a
 * glyph that has no inverse may be chosen as inverted at `swap_cost`: it then needs the two colours swapped. */
Choice mosaic_best_with_both(const Mosaic *mosaic, const Moments *moments, Lab mean, Lab fg, Lab bg, float glyph_cost,
                             float swap_cost);

/* The best character and second colour, when the foreground or else the background is `kept`. */
Choice mosaic_best_with_one(const Mosaic *mosaic, const Moments *moments, Lab mean, Lab kept, bool kept_is_fg,
                            float swap_cost, Lab *other_out);

GlyphPlace mosaic_find(const Mosaic *mosaic, uint32_t code);

static inline uint32_t mosaic_code(const Mosaic *mosaic, GlyphPlace place) {
    return place.inverted ? mosaic->glyphs[place.glyph].inverse : mosaic->glyphs[place.glyph].code;
}

static inline Lab moment_of(const Moments *moments, int glyph) {
    const Moments *group = &moments[glyph / 4];
    return (Lab){group->l[glyph % 4], group->a[glyph % 4], group->b[glyph % 4], 0};
}
