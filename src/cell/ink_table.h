#pragma once

#include "cell/grid.h"

enum { INK_CHARACTERS = 95 };

/* For each character from the space on, the cover of each point of a cell, row by row, as two hex digits. */
extern const char INK_TABLE[INK_CHARACTERS][2 * CELL_POINTS + 1];
