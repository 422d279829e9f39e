/* The path tracer (Kajiya, "The Rendering Equation", 1986). At each hit it samples the lights and also scatters, and
 * weighs the two. Paths go in waves, so that the kernel gets batches. Any thread may call it; it allocates nothing. */
#pragma once

#include "trace/dice.h"
#include "trace/light_store.h"
#include "trace/tracer.h"

typedef struct Transport {
    const Stage *stage;
    const LightStore *store; /* if there is one, a path looks its diffuse light up there, and does not scatter for it */
    bool leaves_caustics;    /* to photons, so that no path is counted twice */
} Transport;

/* What a path has met since the eye, or since its last diffuse bounce. */
typedef enum Route {
    ROUTE_FROM_EYE,     /* sharp mirrors and glass at most */
    ROUTE_FROM_DIFFUSE, /* nothing */
    ROUTE_CAUSTIC,      /* only what makes caustics */
    ROUTE_BLURRED,
} Route;

typedef struct Walker {
    Rgb weight;
    Ray ray;
    Dice dice;
    Route route;
    float density;       /* see Scatter */
    float travelled;     /* straight on, since that was drawn */
    float width, spread; /* of the ray's cone */
    uint8_t bounces;
    bool in_glass;
    bool saw_source; /* its first ray ended on a lamp or the sky */
    Rgb radiance;    /* the result */
} Walker;

/* At most RAY_BATCH_SIZE. */
void paths_follow(const Transport *transport, Walker *walkers, size_t count);

static inline Walker walker_from_eye(const Lens *lens, Vec2 point, float footprint, Dice dice) {
    return (Walker){.weight = rgb_grey(1),
                    .ray = {lens->position, lens_direction(lens, point), RAY_ENDLESS},
                    .dice = dice,
                    .spread = lens->step.y * footprint};
}

/* For the light that reaches a diffuse surface, but for the share that sampling the lights there accounts for. */
Walker walker_from_surface(Vec3 origin, Vec3 normal, Dice dice);

/* As tracer_trace, with a few paths for each point. */
void paths_trace(const Shot *shot, const Vec2 *points, size_t count, float footprint, Rgb *colors_out);
