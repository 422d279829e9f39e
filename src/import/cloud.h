/* Makes a cloud of points look like the surface that it samples. */
#pragma once

#include "base/pool.h"
#include "base/progress.h"
#include "scene/mesh.h"

enum { LARGE_CLOUD_POINTS = 1 << 18 };

/* Gives each point a radius that closes the gaps to its neighbours, and a normal. A cloud of more than
 * LARGE_CLOUD_POINTS is also put in k-d order. False if cancelled or out of memory; the mesh can then only be freed. */
bool cloud_complete(Mesh *mesh, Pool *pool, Progress *progress);
