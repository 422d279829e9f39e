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
EnvironmentDistribution environment_distribution_create(const Sky *sky, const Noise *noise, Arena *arena);

typedef struct EnvironmentSample {
    Vec3 direction;
    float pdf; /* for each steradian */
} EnvironmentSample;

EnvironmentSample environment_sample(const EnvironmentDistribution *peaks, Vec2 at);
float environment_pdf(const EnvironmentDistribution *peaks, Vec3 direction);

/* The share of the light from a direction of that pdf that counts as a lamp's: photons and highlights carry it. */
static inline float environment_mis_weight(float pdf) {
    return square(pdf) / (square(pdf) + 0.25F);
}
