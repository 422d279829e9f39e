/* The path tracer (Kajiya, "The Rendering Equation", 1986). At each hit it samples the lights and also scatters, and
 * weighs the two. Paths go in waves, so that the kernel gets batches. Any thread may call it; it allocates nothing. */
#pragma once

#include "trace/light_store.h"
#include "trace/sobol.h"
#include "trace/tracer.h"

typedef struct Transport {
    const TraceScene *world;
    const LightStore *store; /* if there is one, a path looks its diffuse light up there, and does not scatter for it */
    bool leaves_caustics;    /* to photons, so that no path is counted twice */
} Transport;

/* What a path has met since the eye, or since its last diffuse bounce. */
typedef enum PathKind {
    PATH_FROM_CAMERA,  /* sharp mirrors and glass at most */
    PATH_FROM_DIFFUSE, /* nothing */
    PATH_CAUSTIC,      /* only what makes caustics */
    PATH_BLURRED,
} PathKind;

typedef struct PathState {
    Rgb weight;
    Ray ray;
    SobolSequence sequence;
    PathKind kind;
    float pdf;           /* see Scatter */
    float travelled;     /* straight on, since that was drawn */
    float width, spread; /* of the ray's cone */
    uint8_t bounces;
    bool in_glass;
    bool saw_source; /* its first ray ended on a lamp or the sky */
    Rgb radiance;    /* the result */
} PathState;

/* At most RAY_BATCH_SIZE. */
void paths_follow(const Transport *transport, PathState *paths, size_t count);

static inline PathState path_from_camera(const CameraRays *camera, Vec2 point, float footprint,
                                         SobolSequence sequence) {
    return (PathState){.weight = rgb_grey(1),
                       .ray = {camera->position, camera_ray_direction(camera, point), RAY_T_MAX},
                       .sequence = sequence,
                       .spread = camera->step.y * footprint};
}

/* For the light that reaches a diffuse surface, but for the share that sampling the lights there accounts for. */
PathState path_from_surface(Vec3 origin, Vec3 normal, SobolSequence sequence);

/* As tracer_trace, with a few paths for each point. */
void paths_trace(const TraceContext *context, const Vec2 *points, size_t count, float footprint, Rgb *colors_out);
