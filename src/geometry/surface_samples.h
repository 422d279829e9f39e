/* Points spread evenly over a model's surface, however it is cut into triangles. */
#pragma once

#include "geometry/vec3d.h"

typedef struct SampledPoint {
    Vec3 position;
    Vec3 normal; /* as the face is wound; a cloud's may have either sign */
} SampledPoint;

typedef struct SurfaceSampling {
    double origin[3]; /* from which the positions count */
    SampledPoint *samples;
    size_t count; /* how many are wanted, and then how many there are: all or none */
    bool are_points;
} SurfaceSampling;

/* Each sample stands for an equal share of the faces' area at time 0 or, if there is none, of the points. False if
 * memory ran out. */
bool surface_sample(const Scene *scene, const Contents *contents, SurfaceSampling *sampling);
