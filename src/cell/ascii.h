/* Picks a character for a cell: by ink where it is even, and by shape where an edge or a line crosses it. */
#pragma once

#include "cell/ink_table.h"

enum { ASCII_MAX_RAMP = 16, ASCII_BANDS = 4 };

/* A cell blurred to 4x4, less its mean, and scaled to length 1. */
typedef struct ShapeVector {
    Float4 bands[ASCII_BANDS];
} ShapeVector;

typedef struct AsciiGlyph {
    char character;
    float ink; /* as a share of the heaviest character's in the ramp */
    ShapeVector shape;
} AsciiGlyph;

typedef struct AsciiFont {
    int ramp_count, edge_count;
    AsciiGlyph ramp[ASCII_MAX_RAMP]; /* lightest first */
    AsciiGlyph edges[INK_CHARACTERS];
    float cover[INK_CHARACTERS]; /* the share of a cell that each character inks */
} AsciiFont;

void ascii_font_init(AsciiFont *font);

/* `levels` is the ink that each point calls for, from 0 to 1, a row of the cell in each vector. */
char ascii_pick(const AsciiFont *font, const Float4 levels[CELL_HEIGHT]);
