/* Turns an outline into a closed solid. */
#pragma once

#include "import/lettering/outline.h"

typedef struct Facet {
    Vec3 corners[3]; /* counter-clockwise from outside */
} Facet;

typedef ARRAY_OF(Facet) FacetList;

/* Appends the surface of the solid that reaches from z = -1 to 1. It has no faces inside, however the contours
 * overlap, and facets that meet have the very same corners. Lengths are about 1. False if memory ran out. */
bool extrude(const Outline *outline, FacetList *facets);
