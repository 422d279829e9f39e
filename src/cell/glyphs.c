#include "cell/glyphs.h"

#include "base/scalar.h"

const char *const GLYPH_NAMES[] = {"auto", "blocks", "half", "sextant", "octant", "braille", "ascii", "seamless", NULL};

enum { FIRST_SEXTANT = 0x1FB00, FIRST_OCTANT = 0x1CD00 };

static const uint32_t QUADRANTS[16] = {' ',    0x2598, 0x259D, 0x2580, 0x2596, 0x258C, 0x259E, 0x259B,
                                       0x2597, 0x259A, 0x2590, 0x259C, 0x2584, 0x2599, 0x259F, FULL_BLOCK};

/* The character for a pattern that Unicode had before the set came, or 0. */
static uint32_t older_sextant(unsigned pattern) {
    return pattern % 21 == 0 ? QUADRANTS[pattern / 21 * 5] : 0; /* 21 is the left column */
}

static uint32_t older_octant(unsigned pattern) {
    static const uint32_t OTHERS[][2] = {{0x01, 0x1CEA8}, {0x02, 0x1CEAB}, {0x03, 0x1FB82}, {0x14, 0x1FBE6},
                                         {0x28, 0x1FBE7}, {0x3F, 0x1FB85}, {0x40, 0x1CEA3}, {0x80, 0x1CEA0},
                                         {0xC0, 0x2582},  {0xFC, 0x2586}};
    if ((pattern & 0x33) == (pattern >> 2 & 0x33)) /* its rows are alike in pairs */
        return QUADRANTS[(pattern & 3) | (pattern >> 4 & 12)];
    for (size_t i = 0; i < COUNT_OF(OTHERS); i++)
        if (OTHERS[i][0] == pattern)
            return OTHERS[i][1];
    return 0;
}

/* Both sets are in the order of their patterns, and leave out those that were there before. */
uint32_t glyph_of_parts(unsigned pattern, int rows) {
    if (rows == 2)
        return QUADRANTS[pattern];
    uint32_t (*const older)(unsigned) = rows == 3 ? older_sextant : older_octant;
    if (older(pattern))
        return older(pattern);
    uint32_t code = rows == 3 ? FIRST_SEXTANT : FIRST_OCTANT;
    for (unsigned earlier = 0; earlier < pattern; earlier++)
        code += !older(earlier);
    return code;
}

/* Braille numbers three dots down the left, three down the right, and then the bottom row. */
uint32_t glyph_of_dots(unsigned pattern) {
    static const unsigned DOT_OF_PART[8] = {0, 3, 1, 4, 2, 5, 6, 7};
    uint32_t code = BRAILLE_BLANK;
    for (int part = 0; part < 8; part++)
        code |= (pattern >> part & 1) << DOT_OF_PART[part];
    return pattern ? code : ' ';
}

uint32_t glyphs_newest_code(GlyphMode mode) {
    static const uint32_t CODES[GLYPH_MODE_COUNT] = {
        [GLYPHS_BLOCKS] = 0x259A,       [GLYPHS_HALF] = 0x2584,    [GLYPHS_SEXTANT] = FIRST_SEXTANT,
        [GLYPHS_OCTANT] = FIRST_OCTANT, [GLYPHS_BRAILLE] = 0x28FF, [GLYPHS_ASCII] = '@',
        [GLYPHS_SEAMLESS] = 0x259D};
    return CODES[mode];
}
