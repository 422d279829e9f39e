/* Motion compensation. When the camera turns, most of a row is already on the screen, a few cells to one side, and the
 * terminal can slide it there for a few bytes. */
#pragma once

#include "cell/fit.h"

/* The slides that bring a row of `shown` nearest to the picture, if any are worth their bytes. */
RowSlides slides_for_row(const Fitter *fitter, const CellGrid *shown, int row, float byte_price);
