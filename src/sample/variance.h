/* How unlike one colour, or one smooth ramp, a region looks. */
#pragma once

#include "sample/pattern.h"

typedef struct RegionVariance {
    float variance; /* in ΔE² */
    Offset outlier; /* the sample that is farthest from the ramp between the corners */
    float outlier_distance2;
} RegionVariance;

/* The variance in L*a*b*, in ΔE², of every traced point in the region or on its border, whoever traced it. So when a
 * neighbour finds a thin line at the shared edge, this region sees it too, and the line is followed across the picture.
 * With interpolated fill, the part that a ramp between the corners explains counts for little. */
RegionVariance region_variance(const Lattice *lattice, Region region, Fill fill);
