/* The surface of a distance field, as a mesh whose triangles share their vertices. */
#pragma once

#include "fuse/tsdf.h"
#include "scene/mesh.h"

/* Only voxels with at least that weight count. The mesh has positions, triangles and, if the field has, colours; it may
 * be empty. It does not depend on the pool. Free it even if this fails. */
bool marching_cubes(const Tsdf *tsdf, float least_weight, Pool *pool, Mesh *mesh_out, Error *error);
