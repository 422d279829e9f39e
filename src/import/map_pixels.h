/* Puts an image's channels where a material looks for them. */
#pragma once

#include "import/maps.h"

static inline size_t pixels_count(const Pixels *pixels) {
    return (size_t)pixels->width * (size_t)pixels->height;
}

void pixels_adapt(Pixels *pixels, MapUse use);

/* Takes the metal, or the holes, from a second image. The colour image itself, with no alpha to speak of, is opaque and
 * not a grey mask. */
void pixels_merge(Pixels *pixels, MapUse use, const Pixels *second, bool is_same_file);
