/* Picks points on the surfaces that glow, in proportion to their power. Planes and clouds are never picked. */
#pragma once

#include "trace/surface.h"

/* Fills in the scene's emitters, once its world is built. False if memory ran out. */
bool emitters_gather(TraceScene *world);

typedef struct EmitterPoint {
    Hit hit; /* without a distance */
    Vec3 position;
    Vec3 normal; /* of unit length: outward on a solid, and to the front of a quad */
    Rgb radiance;
    float pdf;         /* of having been picked, for each unit of area */
    float ray_epsilon; /* see Surface */
    int sides;         /* to how many it shines: 1 or 2 */
} EmitterPoint;

/* `pick` and both numbers of `at` are in [0, 1). The scene must have emitters. */
EmitterPoint emitters_sample(const TraceScene *world, float pick, Vec2 at);

/* The same from two numbers, so that an even spread of them is even over all the emitters together. */
EmitterPoint emitters_sample_2d(const TraceScene *world, Vec2 at);

/* The same pdf, for a point that a ray has hit. */
float emitters_pdf(const TraceScene *world, const Surface *surface);
