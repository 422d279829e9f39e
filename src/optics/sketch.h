/* The objects themselves, drawn over their light. */
#pragma once

#include "optics/optical_system.h"
#include "optics/stroke.h"

#define NO_OPTIC SIZE_MAX

typedef struct Selection {
    size_t optic; /* or NO_OPTIC */
    size_t point; /* one more than the index of one of its points; 0 for all of it */
} Selection;

/* The picture must be a canvas. With `only_selection`, nothing else is drawn. */
void sketch_draw(const Setup *setup, const OpticalSystem *optics, Selection selection, bool only_selection,
                 const Mapping *mapping, const Image *picture);

/* What is at a place, found by casting rays from it: the nearest lamp within reach, else the nearest outline, else the
 * smallest solid round it. A point of the optic that is selected already comes before all. */
Selection sketch_pick(const Setup *setup, const OpticalSystem *optics, Selection present, Xy place, double marker);
