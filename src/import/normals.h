/* Normals for smooth shading, where a file gives none or gives wrong ones. */
#pragma once

#include "base/pool.h"
#include "scene/mesh.h"

/* Gives every corner a normal, of either sign. False if memory ran out. */
bool normals_complete(Mesh *mesh, Pool *pool);
