/* The colour seen through each of a batch of picture points. Safe to call from many threads; allocates nothing. */
#pragma once

#include "trace/camera_rays.h"
#include "trace/light_store.h"

/* A scene, seen through a lens. */
typedef struct TraceContext {
    const TraceScene *world;
    CameraRays camera;
    bool tone_mapped;        /* and exposed; ray by ray, so that a bright edge averages to a smooth one */
    const LightStore *store; /* NULL for direct light */
    float unbaked_share;     /* of direct light, while the store is blended in */
    bool is_preview;         /* leaves out faint echoes, for a picture whose sparse samples are a far greater error */
} TraceContext;

/* At most RAY_BATCH_SIZE points. `footprint` is the width that each ray stands for, in points. */
void tracer_trace(const TraceContext *context, const Vec2 *points, size_t count, float footprint, Rgb *colors_out);

/* Neither negative nor NaN, and small enough to add up. */
static inline Rgb radiance_bounded(Rgb radiance) {
    return float4_min(float4_max(radiance, rgb_grey(0)), rgb_grey(1e15F));
}

static inline Rgb display_color(const TraceContext *context, Rgb radiance) {
    return context->tone_mapped ? tone_map(radiance * context->world->exposure) : radiance;
}
