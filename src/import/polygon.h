/* Cuts polygons into triangles. */
#pragma once

#include "base/shape.h"
#include "base/vec.h"

enum { POLYGON_MAX_CORNERS = 16384 };

/* Writes count - 2 triangles, which index the corners and keep their winding. The polygon may be concave and a little
 * warped. One that crosses itself still gives that many triangles. False if memory ran out. */
bool polygon_triangulate(const Vec3 *corners, size_t count, Triangle *triangles_out);
