/* Where a region is sampled. Every pattern has the region's four corners, which the fill needs. */
#pragma once

#include "sample/region.h"

enum { PATTERN_MAX_POINTS = 2 * MAX_REGION_RAYS };

typedef struct Offset {
    uint8_t x, y;
} Offset;

/* A pattern, laid out for one level of region. */
typedef struct Stencil {
    int count;
    int random_count; /* to be topped up by stencil_random_offset */
    Offset offsets[PATTERN_MAX_POINTS];
} Stencil;

/* At least `rays` points, if the region has so many. */
Stencil stencil_create(Pattern pattern, int rays, int level);

/* A point inside the region. It depends on the region's place on the screen alone, so it is the same in each frame. */
Offset stencil_random_offset(Region region, int index);
