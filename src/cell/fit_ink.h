/* Fitting for ASCII and braille, which put a little ink on a dark ground. */
#pragma once

#include "cell/cell_pixels.h"
#include "cell/fit.h"

/* How many cells away a cell's surroundings reach. */
enum { SURROUND_COLUMNS = 4, SURROUND_ROWS = 2 };

/* The fitter's `means` must all be set. */
Cell fit_ink(const Fitter *fitter, const CellPixels *pixels);
