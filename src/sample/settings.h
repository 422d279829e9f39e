/* How a picture is to be sampled, and from what. */
#pragma once

#include "base/color.h"
#include "base/kernel_kind.h"
#include "base/quality.h"
#include "base/vec.h"

enum { SOURCE_BATCH = 256 };

/* Where colours come from. Many threads call `trace` at once, each with at most SOURCE_BATCH points. The first point
 * of the picture spans (0, 0) to (1, 1). `footprint` is the width that each ray stands for, in points. */
typedef struct Source {
    void (*trace)(const void *context, const Vec2 *points, size_t count, float footprint, Rgb *colors_out);
    const void *context;
    Quality quality;
    KernelKind kernel; /* for the sampler's own work, whose rounding differs a little from one to the next */
} Source;

/* A pixel of the picture. */
typedef struct Point {
    uint16_t x, y;
} Point;

static inline Vec2 pixel_center(Point point) {
    return (Vec2){(float)point.x + 0.5F, (float)point.y + 0.5F};
}

typedef enum SamplerKind {
    SAMPLER_ADAPTIVE,
    SAMPLER_GRID,
    SAMPLER_UNIFORM,
    SAMPLER_FULL,
    SAMPLER_KIND_COUNT
} SamplerKind;
typedef enum Pattern { PATTERN_GRID, PATTERN_CIRCLE, PATTERN_RANDOM, PATTERN_COUNT } Pattern;
typedef enum Fill { FILL_INTERPOLATED, FILL_FLAT, FILL_COUNT } Fill;

enum { MIN_REGION_RAYS = 4, MAX_REGION_RAYS = 64, MAX_SAMPLES = 4096 };

/* All zero is the default. */
typedef struct Sampling {
    SamplerKind kind;
    Pattern pattern;
    Fill fill;
    int region_rays; /* 0 leaves it to the budget */
    float threshold; /* in ΔE, for a region of 32 points; 0 leaves it to the budget */
    int samples;     /* a point: at once for SAMPLER_FULL, where 0 means 1, and else when the picture settles */
} Sampling;

typedef struct Budget {
    size_t rays;
    double deadline_s; /* by clock_now_s, or HUGE_VAL, which alone gives the same picture each time */
} Budget;

/* What a picture cost, and the values that the sampler chose for its two controls. */
typedef struct SampleReport {
    size_t rays, regions;
    int region_rays;
    float threshold;
    double choosing_s; /* of the time that it took, what went on choosing where to trace */
} SampleReport;
