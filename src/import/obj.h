/* Wavefront OBJ geometry: vertices with their colours, normals and texture coordinates, and polygons. */
#pragma once

#include "scene/mesh.h"

/* Appends to an empty mesh, which the caller frees whatever happens. Errors start with path:line. */
bool obj_read(const char *path, Mesh *mesh, Error *error);
