/* A bake's name: a digest of all that affects its light. The camera, the fog and what moves do not. */
#pragma once

#include "bake/bake.h"

/* Raise it with any change that gives a scene other baked light, such as one to the BSDF or to the tiling. Bakes in the
 * cache then have the wrong key, and are made again. The layout of their files has a version of its own. */
enum { BAKE_ALGORITHM_VERSION = 2 };

uint64_t bake_key(const StaticScene *fixed, BakeQuality quality);

uint64_t bake_key_for_version(const StaticScene *fixed, BakeQuality quality, unsigned version);
