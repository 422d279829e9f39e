/* Fitting for ASCII without colour, as a pen drawing: strokes along the edges of things, and sparing tone between. */
#pragma once

#include "cell/cell_pixels.h"
#include "cell/fit.h"

/* Edges are sought among blocks of 2x2 pixels, which hides the finest texture. */
enum { BLOCKS_ACROSS = CELL_WIDTH / 2, BLOCKS_DOWN = CELL_HEIGHT / 2 };

/* Fills in the cell's part of the fitter's `blocks`. */
void outline_store_blocks(const Fitter *fitter, const CellPixels *pixels);

/* The stroke for an edge that crosses the cell, or 0. The fitter's `blocks` must all be set. */
char outline_stroke(const Fitter *fitter, int column, int row);
