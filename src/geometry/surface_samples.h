/* Points spread evenly over a surface, however it is cut into triangles. */
#pragma once

#include "geometry/flat_mesh.h"

typedef struct SurfaceSample {
    Vec3 position;
    uint32_t triangle;
} SurfaceSample;

/* Each of the `count` stands for an equal share of the area or, in a mesh that has no area, of the points. They come in
 * the order of the triangles, of which there must be some. */
void surface_samples_spread(const Mesh *mesh, size_t count, SurfaceSample *samples_out);
