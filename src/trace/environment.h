/* Picks directions toward what is much brighter than the rest of the sky: a panorama's sun and lamps. Scattered rays
 * find the rest well enough (Karlik et al., "MIS Compensation", 2019). */
#pragma once

#include "trace/sky.h"

typedef struct EnvironmentDistribution {
    int columns, rows; /* of longitude and latitude; 0 if the sky has no peaks */
    float *cdf;        /* for each row, `columns` + 1 running sums of the excess */
    float *row_cdf;    /* the same over the rows, times their cells' solid angles */
    float excess;      /* in all: luminance times solid angle */
} EnvironmentDistribution;

/* If memory runs out, the arena says so. */
EnvironmentDistribution environment_distribution_create(SkySource source, Arena *arena);

typedef struct SkySample {
    Vec3 direction;
    Rgb light;        /* what a white surface that faces it shows, over the pdf */
    float pdf;        /* for each steradian */
    float lamp_share; /* of the light, that counts as a lamp's: photons and highlights carry it */
} SkySample;
