/* A weighted running mean of the samples of each pixel. The path tracer's film and the optics lab both converge on one.
 * Pixels count row by row, and different threads may work on different ones. */
#pragma once

#include "base/arena.h"
#include "base/color.h"

typedef struct Accumulator {
    int width, height;
    Rgb *sums;
    float *weights;
} Accumulator;

/* If memory runs out, the arena says so. */
static inline Accumulator accumulator_create(Arena *arena, int width, int height) {
    const size_t pixels = (size_t)width * (size_t)height;
    return (Accumulator){width, height, ARENA_ARRAY(arena, Rgb, pixels), ARENA_ARRAY(arena, float, pixels)};
}

static inline void accumulator_clear(const Accumulator *accumulator, size_t pixel) {
    accumulator->sums[pixel] = float4_splat(0);
    accumulator->weights[pixel] = 0;
}

/* `sum` is the total of samples whose weights add up to `weight`. */
static inline void accumulator_add(const Accumulator *accumulator, size_t pixel, Rgb sum, float weight) {
    accumulator->sums[pixel] += sum;
    accumulator->weights[pixel] += weight;
}

/* Black where there is no sample yet. */
static inline Rgb accumulator_mean(const Accumulator *accumulator, size_t pixel) {
    const float weight = accumulator->weights[pixel];
    return weight > 0 ? accumulator->sums[pixel] / weight : float4_splat(0);
}
