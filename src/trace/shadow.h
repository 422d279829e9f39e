/* How much of a light gets past the things in its way. */
#pragma once

#include "trace/stage.h"

/* Follows a ray straight through glass and nets, and returns the share that is left. `width` filters their textures. */
Rgb shadow_transmittance(const Stage *stage, Ray ray, float width);

/* The same, for a ray of which the kernel's `any` has said that it meets `blocker`. */
static inline Rgb shadow_behind(const Stage *stage, Hit blocker, const Ray *ray, float width) {
    if (blocker.instance == NO_INSTANCE)
        return rgb_grey(1);
    const bool passes = material_passes_light(stage_material_at(stage, blocker.instance, blocker.triangle));
    return passes ? shadow_transmittance(stage, *ray, width) : rgb_grey(0);
}
