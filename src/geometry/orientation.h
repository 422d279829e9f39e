/* Which way each face of a mesh ought to be wound. A shell is a set of faces that hang together by manifold edges. An
 * open shell goes the way of most of its area. A closed one faces outward, unless it is a cavity in another. */
#pragma once

#include "geometry/half_edges.h"

/* Marks the faces that are wound the other way, and gives the volume of the closed shells. False if memory ran out. */
bool orientation_find(const Mesh *mesh, const uint32_t *twins, bool *flipped_out, double *volume_out);
