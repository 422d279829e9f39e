/* The grid, and the places that things snap to. */
#pragma once

#include "optics/sketch.h"

/* The scene's own spacing if it has one, or else 0.1. For a view of that width it is made coarser or finer by steps of
 * 1, 2 and 5, until its lines can be told apart. */
double grid_spacing(const Setup *setup, double view_width);

typedef struct Snapping {
    double spacing;
    double reach; /* within which a focus, or for the end of a ruler another thing's centre, comes before the grid */
} Snapping;

/* Where the selection's centre or point should go, if it is dragged to `place`. */
Xy snap_place(const Setup *setup, const OpticalSystem *optics, Selection moved, Xy place, Snapping snapping);

Xy grid_nearest_point(Xy place, double spacing);

/* The next line of the grid from a coordinate, upward (1) or downward (-1). */
double grid_next_line(double coordinate, double spacing, int direction);

/* The selection's point or, without one, its centre. */
Xy selection_anchor(const Optic *optic, Selection selection);
