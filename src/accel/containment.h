/* Whether a point lies inside a solid that is not a mesh. */
#pragma once

#include "accel/tlas.h"

/* The first leaf of a CSG tree answers for the whole tree, in which a mesh counts as empty. The TLAS must be built. */
bool instance_contains(const Tlas *tlas, uint32_t instance, Vec3 point);
