#pragma once

#include "cell/grid.h"

enum { INK_CHARACTERS = 95, FONT_ROWS = 16 };

/* For each character from the space on, the cover of each pixel of a cell, row by row, as two hex digits. */
extern const char INK_TABLE[INK_CHARACTERS][2 * CELL_POINTS + 1];

/* The same characters at 8x16, a byte for each row. The highest bit is the leftmost pixel. */
extern const unsigned char FONT_BITMAPS[INK_CHARACTERS][FONT_ROWS + 1];
