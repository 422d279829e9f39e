/* The sets of characters that a picture can be made of. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum GlyphMode {
    GLYPHS_AUTO,
    GLYPHS_BLOCKS,
    GLYPHS_HALF,
    GLYPHS_SEXTANT,
    GLYPHS_OCTANT,
    GLYPHS_BRAILLE,
    GLYPHS_ASCII,
    GLYPHS_SEAMLESS, /* the blocks that look right where a font's glyphs stop short of the cell's lower edge */
    GLYPH_MODE_COUNT,
} GlyphMode;

/* By GlyphMode, then NULL. */
extern const char *const GLYPH_NAMES[];

enum { FULL_BLOCK = 0x2588, LIGHT_SHADE = 0x2591, DARK_SHADE = 0x2593, BRAILLE_BLANK = 0x2800 };

/* A mosaic fills a cell with two colours. The others put a little ink on a ground. */
static inline bool glyphs_are_mosaic(GlyphMode mode) {
    return mode != GLYPHS_BRAILLE && mode != GLYPHS_ASCII;
}

/* A pattern has a bit for each part of the cell: upper left, upper right, and so on down 2, 3 or 4 rows. */
uint32_t glyph_of_parts(unsigned pattern, int rows);
uint32_t glyph_of_dots(unsigned pattern);

/* One of the set's characters that came into Unicode last: what has that has the rest. */
uint32_t glyphs_newest_code(GlyphMode mode);
