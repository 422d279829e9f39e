/* A material's colour at a hit, averaged over the ray's footprint, so that one ray shows a fine pattern as its mean. */
#pragma once

#include "trace/surface.h"

/* `width` is that of the ray's cone at the hit. Returns albedo times opacity, with opacity in the fourth lane. */
Rgb texture_color(const Stage *stage, const Surface *surface, Vec3 direction, float width);
