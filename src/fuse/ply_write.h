/* Writes a mesh as binary PLY. */
#pragma once

#include "import/model.h"

/* Its positions, triangles and any vertex colours. A comment names the up axis, for when raytty opens the file. The
 * error is the system's reason alone. */
bool ply_write(int fd, const Mesh *mesh, UpAxis up, Error *error);
