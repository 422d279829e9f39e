/* The colour seen through each of a batch of pixels. Safe to call from many threads; allocates nothing. */
#pragma once

#include "base/quality.h"
#include "trace/camera_rays.h"
#include "trace/light_store.h"

/* A scene, seen through a lens. */
typedef struct TraceContext {
    const TraceScene *world;
    CameraRays camera;
    bool tone_mapped;        /* and exposed; ray by ray, so that a bright edge averages to a smooth one */
    const LightStore *store; /* NULL for direct light */
    float unbaked_share;     /* of direct light, while the store is blended in */
    Quality quality;
    bool hides_sky; /* where the eye sees the sky, the picture is black and transparent instead */
} TraceContext;

/* What a Quality comes to. */
typedef struct TraceLimits {
    float least_weight;   /* a reflected or refracted ray that would count for less is not traced */
    float least_shadowed; /* less light than this is not worth a shadow ray, and is left out */
    int lens_samples;     /* for each pixel, where there is depth of field */
} TraceLimits;

/* The final weight is under a third of an 8-bit step, and still enough for the first reflection inside a glass slab
 * (0.0015). The final light is a sixth of the darkest step. */
static inline TraceLimits trace_limits(Quality quality) {
    return quality == QUALITY_FINAL ? (TraceLimits){1e-3F, 5e-5F, 16} : (TraceLimits){0.015F, 1e-3F, 4};
}

enum { TRACER_MAX_PIXELS = 256 }; /* that are traced together; more fill the waves of mirrored rays no better */

/* `footprint` is the width that each ray stands for, in pixels. Pixels that are near in the list should be near in the
 * picture. The fourth lane of a colour is its transparency. */
void tracer_trace(const TraceContext *context, const Vec2 *pixels, size_t count, float footprint, Rgb *colors_out);

/* Neither negative nor NaN, and small enough to add up. */
static inline Rgb radiance_bounded(Rgb radiance) {
    return float4_min(float4_max(radiance, rgb_grey(0)), rgb_grey(MAX_RADIANCE));
}
