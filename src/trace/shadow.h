/* How much of a light gets past the things in its way. */
#pragma once

#include "trace/trace_scene.h"

/* Start it by setting `count` to 0. */
typedef struct Shadows {
    size_t count;
    Ray rays[RAY_BATCH_SIZE];
    Rgb lights[RAY_BATCH_SIZE];
    float widths[RAY_BATCH_SIZE]; /* which filter the textures of nets */
    bool has_caustics[RAY_BATCH_SIZE];
} Shadows;

/* Light goes straight through panes and nets. It does so through solid glass too, unless `has_caustics` says that what
 * such glass bends is counted elsewhere. Returns the ray's index. */
static inline size_t shadows_add(Shadows *shadows, Ray ray, Rgb light, float width, bool has_caustics) {
    shadows->rays[shadows->count] = ray;
    shadows->lights[shadows->count] = light;
    shadows->widths[shadows->count] = width;
    shadows->has_caustics[shadows->count] = has_caustics;
    return shadows->count++;
}

/* Sets of the rays have a bit for each. */
static inline uint64_t shadows_all(const Shadows *shadows) {
    return shadows->count ? UINT64_MAX >> (64 - shadows->count) : 0;
}

/* Darkens the rays that are surely blocked, and returns those that met something that passes light. */
uint64_t shadows_block(const TraceScene *world, Shadows *shadows);

/* Takes those through all that is in their way. */
void shadows_filter(const TraceScene *world, Shadows *shadows, uint64_t translucent);

/* Leaves in `lights` what arrives. */
static inline void shadows_cast(const TraceScene *world, Shadows *shadows) {
    shadows_filter(world, shadows, shadows_block(world, shadows));
}
