/* What a textbook says of a lens, a curved mirror or a prism, for rays near the axis at OPTICS_D_LINE_NM. A solid that
 * lies within a larger one is judged against that one's index. */
#pragma once

#include "optics/optical_system.h"

typedef struct Foci {
    size_t count;               /* 2 for a lens, 1 for a mirror, and 0 for what does not focus */
    double focal_length;        /* from the principal plane; negative if it spreads light */
    Xy points[2];               /* for light that goes along its angle, and for light that goes against it */
    double back_focal_distance; /* from the last surface to the first of those */
} Foci;

/* `index` is the optic's in the set-up. */
Foci foci_of(const Setup *setup, const OpticalSystem *optics, size_t index);

/* In degrees, between the two sides that meet at a prism's apex. NaN if no ray gets through both. */
double prism_least_deviation(const Setup *setup, const OpticalSystem *optics, size_t index);
