/* Where a new region is sampled. Every pattern has the region's four corners. */
#pragma once

#include "sample/region.h"
#include "sample/settings.h"

enum { PATTERN_MAX_POINTS = 2 * MAX_REGION_RAYS };

/* A pattern, laid out for one level of region, without the corners. */
typedef struct Stencil {
    int count;
    int random_count; /* to be topped up by stencil_random_offset */
    Offset offsets[PATTERN_MAX_POINTS];
} Stencil;

/* With the corners, at least `rays` pixels, if the region has so many. */
Stencil stencil_create(Pattern pattern, int rays, int level);

/* A pixel inside a region. It depends on the region's place on the screen alone, so it is the same in each frame. */
Offset stencil_random_offset(Point corner, int level, int index);
