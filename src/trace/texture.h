/* A material at a hit, averaged over the ray's footprint, so that one ray shows a fine pattern as its mean. */
#pragma once

#include "trace/surface.h"

typedef struct MaterialParams {
    Rgb color; /* albedo times opacity, with opacity in the fourth lane */
    Rgb emit;  /* times opacity too */
    float metal, roughness;
    float transmission; /* 0 for all but glass */
} MaterialParams;

/* `width` is that of the ray's cone at the hit. */
MaterialParams material_params_at(const TraceScene *world, const Surface *surface, Vec3 direction, float width);
