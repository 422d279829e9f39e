/* The path tracer (Kajiya, "The Rendering Equation", 1986). At each hit it samples the lights and also scatters, and
 * weighs the two. Paths go in waves, so that the kernel gets batches. Any thread may call it; it allocates nothing. */
#pragma once

#include "trace/photon.h"
#include "trace/tracer.h"

enum { MAX_SCATTERINGS = 48 }; /* of a path or a photon */

typedef struct Transport {
    const TraceScene *world;
    const LightStore *store; /* if there is one, a path looks its matte light up there, and does not scatter for it */
    bool leaves_caustics;    /* to photons, so that no path is counted twice */
    const CausticGrid *caustics; /* what those photons have brought, unless the store has it; may be NULL */
    bool shadows_pass_glass;     /* unbent, as under direct light; it stands in for caustics in a preview */
} Transport;

/* Paths with one seed and the indices 0 to 2^n - 1 cover each of their choices evenly. */
typedef struct CameraSample {
    Vec2 pixel;
    uint32_t seed, index;
} CameraSample;

typedef struct CameraPaths {
    const TraceContext *context;
    const CameraSample *samples;
    float jitter;    /* the side of the square about each pixel's place that its paths go through */
    float footprint; /* see tracer_trace */
    Transport transport;
} CameraPaths;

/* For the light that reaches a matte surface, but for the share that sampling the lights there accounts for. */
typedef struct SurfaceSample {
    Vec3 origin;
    uint32_t seed;
    Vec3 normal;
    uint32_t index;
} SurfaceSample;

/* What the eye saw along a path. */
typedef enum PathEnd {
    PATH_END_SURFACE,
    PATH_END_SOURCE,  /* a lamp or the sky, at once */
    PATH_END_NOTHING, /* the sky, which is hidden */
} PathEnd;

static inline PathEnd path_end(Rgb radiance) {
    return radiance[3] >= PATH_END_NOTHING ? PATH_END_NOTHING : radiance[3] > 0 ? PATH_END_SOURCE : PATH_END_SURFACE;
}

/* As tracer_trace, with a few paths for each pixel. It is a preview, in which light goes straight through glass. */
void paths_trace(const TraceContext *context, const Vec2 *pixels, size_t count, float footprint, Rgb *colors_out);
