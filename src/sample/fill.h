/* From scattered samples to every point of one tile of the picture. */
#pragma once

#include "base/image.h"
#include "sample/region.h"

/* Passes through every sample, with no seams between regions or tiles. Each `spacing`-th point must be traced. */
void fill_interpolated(const Lattice *lattice, Point origin, int spacing, const Image *picture);

/* Each region gets the mean of its samples. */
void fill_flat(const Lattice *lattice, Point origin, const RegionTree *tree, const Image *picture);

/* Copies the traced points, and leaves the others. */
void fill_traced(const Lattice *lattice, Point origin, const Image *picture);
