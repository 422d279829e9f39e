/* From the tiling's binary trees to the store's shallow grids. */
#pragma once

#include "bake/tiling.h"

/* A store with the sites' present light. The tiling must be surveyed. NULL if memory ran out. */
LightStore *layout_store(const Tiling *tiling);

/* Brings its light up to date. False if memory ran out. */
bool layout_light(const Tiling *tiling, LightStore *store);
