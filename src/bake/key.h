/* A bake's name: a digest of all that affects its light. The camera, the fog and what moves do not. */
#pragma once

#include "bake/bake.h"

uint64_t bake_key(const StaticScene *fixed, BakeQuality quality);
