/* Normals for smooth shading, where a file gives none or gives wrong ones. */
#pragma once

#include "base/pool.h"
#include "scene/mesh.h"

/* A triangle is smoothed with those of its own smoothing group alone. These two stand for no group. */
#define SMOOTHING_BY_ANGLE 0U /* the file does not say, so it is smoothed with those that meet it at no crease */
#define SMOOTHING_OFF UINT32_MAX

/* Gives every corner a normal, of either sign. With `has_facets`, as in a file for a 3D printer, faces that are large
 * enough to see stay flat. False if memory ran out. */
bool normals_complete(Mesh *mesh, bool has_facets, Pool *pool);
