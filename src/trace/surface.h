/* The geometry at one hit, for code that goes ray by ray. It is one lane of a SurfacePacket. */
#pragma once

#include "trace/trace_scene.h"

typedef struct Surface {
    const Instance *instance;
    const BvhInstance *placed;
    const Material *material;
    Hit hit;
    Vec3 position;
    Vec3 local;          /* the same on the unit shape or the mesh */
    Vec3 normal;         /* the true one; both are of unit length, on the side that the ray came from */
    Vec3 shading_normal; /* smoothed across a mesh */
    Vec3 shadow_origin;  /* where rays toward lights start */
    float ray_epsilon;   /* how far off the surface a new ray must start, so as not to hit it again */
    float curvature;     /* 1 / radius, roughly; it spreads reflected rays */
    bool from_inside;    /* of a solid shape, or from behind a flat one; a mesh's winding is not trusted */
    bool on_back;        /* the same, but by the winding of a mesh too, which at least tells its two sides apart */
} Surface;

/* The ray's direction is of unit length. */
void surface_at(const TraceScene *world, const Ray *ray, Hit hit, Surface *surface_out);

/* Where a ray starts that leaves on the side that the last one came from (1), or on the other (-1). */
static inline Vec3 surface_exit(const Surface *surface, float side) {
    return vec3_along(surface->position, surface->normal, side * surface->ray_epsilon);
}
