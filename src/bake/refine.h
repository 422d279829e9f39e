/* Decides which tiles to halve: those that are large or curved, and those across which the light changes in L*a*b*. */
#pragma once

#include "bake/tiling.h"

/* The mean luminance of the lit sites, by which light is judged: the exposure would depend on the camera. */
float refine_level(const Tiling *tiling);

void refine_find_dark(Tiling *tiling, float level);

/* Both split the worst first, and stop at about `most_sites`. They are false if cancelled or out of memory.
 * With a level of 0, everything counts as dark, and is left coarse. */
bool refine_by_shape(Tiling *tiling, float level, size_t most_sites, BakeLoop *loop);

/* Halves each tile once at most, since the new sites have yet to be lit. */
bool refine_by_light(Tiling *tiling, float level, size_t most_sites, BakeLoop *loop);
