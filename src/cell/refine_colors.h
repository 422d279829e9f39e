/* A colour is chosen for the first cell that needs it, and then serves others. This moves it to suit them all. */
#pragma once

#include "cell/trellis.h"

/* Changes only the 24-bit inks of the row's written cells, and never so that they take more bytes. */
void refine_row_colors(const RowTask *task, Cell *row);
