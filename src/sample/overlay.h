/* Shows the sampler's work over one tile of the picture. */
#pragma once

#include "base/image.h"
#include "sample/tile.h"

void overlay_regions(const SampleTile *tile, const Image *picture);
void overlay_samples(const SampleTile *tile, const Image *picture);

/* For the uniform sampler, whose samples are the points of `small`. */
void overlay_even_samples(const Image *small, Point origin, const Image *picture);
