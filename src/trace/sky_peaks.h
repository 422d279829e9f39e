/* Picks directions toward what is much brighter than the rest of the sky: a panorama's sun and lamps. Scattered rays
 * find the rest well enough (Karlik et al., "MIS Compensation", 2019). */
#pragma once

#include "trace/sky.h"

typedef struct SkyPeaks {
    int columns, rows; /* of longitude and latitude; 0 if the sky has no peaks */
    float *below;      /* for each row, `columns` + 1 running sums of the excess */
    float *rows_below; /* the same over the rows, times their cells' solid angles */
    float excess;      /* in all: luminance times solid angle */
} SkyPeaks;

/* If memory runs out, the arena says so. */
SkyPeaks sky_peaks_find(const Sky *sky, const Noise *noise, Arena *arena);

typedef struct SkyPick {
    Vec3 direction;
    float density; /* for each steradian */
} SkyPick;

SkyPick sky_peaks_pick(const SkyPeaks *peaks, Vec2 at);
float sky_peaks_density(const SkyPeaks *peaks, Vec3 direction);

/* The share of the light from a direction of that density that counts as a lamp's: photons and highlights carry it. */
static inline float sky_peak_share(float density) {
    return square(density) / (square(density) + 0.25F);
}
