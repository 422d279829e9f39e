/* Picks points on the surfaces that glow, in proportion to their power. Planes and clouds are never picked. */
#pragma once

#include "trace/surface.h"

/* Fills in the stage's emitters, once its world is built. False if memory ran out. */
bool emitters_gather(Stage *stage);

typedef struct Glow {
    Hit hit; /* without a distance */
    Vec3 position;
    Vec3 normal; /* of unit length: outward on a solid, and to the front of a quad */
    Rgb radiance;
    float density;   /* of having been picked, for each unit of area */
    float clearance; /* see Surface */
    int sides;       /* to how many it shines: 1 or 2 */
} Glow;

/* `pick` and both numbers of `at` are in [0, 1). The stage must have emitters. */
Glow emitters_pick(const Stage *stage, float pick, Vec2 at);

/* The same from two numbers, so that an even spread of them is even over all the emitters together. */
Glow emitters_pick_evenly(const Stage *stage, Vec2 at);

/* The same density, for a point that a ray has hit. */
float emitters_density(const Stage *stage, const Surface *surface);
