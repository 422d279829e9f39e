/* Motion compensation. When the camera turns, most of a row is already on the screen, a few cells to one side, and the
 * terminal can shift it there for a few bytes. */
#pragma once

#include "cell/fit.h"

/* The shifts that bring a row of `shown` nearest to the picture, if any are worth their bytes. */
RowShifts motion_search_row(const Fitter *fitter, const CellGrid *shown, int row, float lambda);
