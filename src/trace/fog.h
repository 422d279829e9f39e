/* Fog, which veils what the eye sees and does not change how things are lit. */
#pragma once

#include "trace/stage.h"

/* Returns the light that it adds on that stretch of a ray, and dims the ray's weight. */
static inline Rgb fog_along(const Stage *stage, float distance, Rgb *weight) {
    const Fog *fog = &stage->scene->fog;
    const Sky *sky = &stage->scene->sky;
    const float clear = expf(-fog->density * distance);
    const Rgb color = fog->has_color ? fog->color : sky->panorama.pixels ? stage->sky_light.terms[0] : sky->horizon;
    const Rgb added = *weight * color * (1 - clear);
    *weight *= clear;
    return added;
}
