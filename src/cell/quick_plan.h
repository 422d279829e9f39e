/* Decides what to send for one row of 24-bit cells, when bytes are plentiful and time is not. It is ten times as quick
 * as the trellis, since it keeps each cell's best glyph and only asks whether a colour in hand is near enough. */
#pragma once

#include "cell/grid.h"

/* Fills in the row as it is to be. A cell that is not the `best` fit is text, and is sent exactly. Returns a bound on
 * the bytes that ansi_write_changes will take for the row. */
size_t quick_plan_row(const Cell *wanted, const Cell *best, const Cell *shown, int columns, Cell *row_out);
