/* Fog, which veils what the eye sees and does not change how things are lit. */
#pragma once

#include "trace/trace_scene.h"

/* Returns the light that it adds on that stretch of a ray, and dims the ray's weight. */
static inline Rgb fog_along(const TraceScene *world, float distance, Rgb *weight) {
    const Fog *fog = &world->scene->fog;
    const Sky *sky = &world->scene->sky;
    const float clear = expf(-fog->density * distance);
    const Rgb color = fog->has_color         ? fog->color
                      : sky->panorama.pixels ? world->sky_irradiance.terms[0]
                                             : sky->horizon;
    const Rgb added = *weight * color * (1 - clear);
    *weight *= clear;
    return added;
}
