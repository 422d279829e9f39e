/* Makes a cloud of points look like the surface that it samples. */
#pragma once

#include "base/pool.h"
#include "scene/mesh.h"

/* Gives each point a radius that closes the gaps to its neighbours, and a normal. False if memory ran out. */
bool cloud_complete(Mesh *mesh, Pool *pool);
