/* The baseline that subdivision has to beat: a smaller picture, scaled up bilinearly in linear light. */
#pragma once

#include "base/image.h"
#include "base/pool.h"
#include "sample/region.h"
#include "sample/settings.h"

/* Sizes `small`, whose pixels must have room for the whole picture, to at most `rays` points, and traces it. */
void uniform_trace(Image *small, int width, int height, size_t rays, Source source, Pool *pool);

/* Scales it up, for one tile of the picture. */
void uniform_fill(const Image *small, Point origin, const Image *picture);
