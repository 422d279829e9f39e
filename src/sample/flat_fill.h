/* The plainest way from samples to pixels, which shows the regions. */
#pragma once

#include "base/image.h"
#include "sample/tile.h"

/* Each region of the tile gets the mean of its samples. `colors` is by TileSample's index. */
void fill_flat(const SampleTile *tile, const Rgb *colors, const Image *picture);
