/* Where hits are in a surface's flat coordinates, and how much of them each covers. The footprint is the ellipse that a
 * ray's cone cuts from the surface (Akenine-Möller et al., "Improved Shader and Texture Level of Detail Using Ray
 * Cones", 2021). */
#pragma once

#include "trace/kernel/surfaces.h"

typedef struct UvPacket {
    Lanes2 at;                     /* in units of length; on a mesh with texture coordinates, those */
    Lanes3 gradient_u, gradient_v; /* how they change with position in the world */
    Lanes2 origin, size;           /* of the rectangle that a stretched image covers */
} UvPacket;

typedef struct Footprint {
    UvPacket uv;
    Lanes2 long_axis, short_axis; /* the ellipse's diameters, as steps in u and v */
} Footprint;

/* `width` is that of the cones at the hits. Only the lanes of `mask` are found. */
#define footprint_find WITH_SET(footprint_find, KERNEL_SET)
void footprint_find(const TraceScene *world, const SurfacePacket *surfaces, Lanes width, LaneMask mask, int uv_set,
                    Footprint *footprint_out);

/* The sides of the box round the ellipse. */
KERNEL_INLINE Lanes2 footprint_box(const Footprint *footprint) {
    const Lanes2 a = footprint->long_axis;
    const Lanes2 b = footprint->short_axis;
    return (Lanes2){lanes_sqrt(a.x * a.x + b.x * b.x + 1e-30F), lanes_sqrt(a.y * a.y + b.y * b.y + 1e-30F)};
}

/* The cosine of the rays' slant, but not below 1/50, or the footprint at a silhouette would be the whole object. */
KERNEL_INLINE Lanes surfaces_facing(const SurfacePacket *surfaces) {
    return lanes_at_least(-lanes3_dot(surfaces->direction, surfaces->normal), 0.02F);
}
