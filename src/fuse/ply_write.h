/* Writes a mesh as binary PLY. */
#pragma once

#include "fuse/fusion.h"

/* Its positions, triangles and any vertex colours. Comments keep the view, for when raytty opens the file. The
 * error is the system's reason alone. */
bool ply_write(int fd, const Mesh *mesh, FusedView view, Error *error);
