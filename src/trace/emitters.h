/* The surfaces that glow, from which points are picked in proportion to their power. Planes and clouds are not
 * among them, and light things only where rays run into them. */
#pragma once

#include "trace/trace_scene.h"

/* Fills in the scene's emitters, once its instances are made. False if memory ran out. */
bool emitters_gather(TraceScene *world);

typedef struct EmitterPoint {
    Vec3 position;
    Vec3 normal; /* of unit length: outward on a solid, and to the front of a quad */
    Rgb radiance;
    float pdf;         /* of having been picked, for each unit of area */
    float ray_epsilon; /* see Surface */
    bool is_two_sided;
} EmitterPoint;
