/* The geometry at a hit. */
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

/* For a point of the unit cylinder. */
static inline bool on_cap(Vec3 p) {
    return p.y * p.y > p.x * p.x + p.z * p.z;
}

/* Starts to fetch what surface_at will read of meshes, so that a batch's cache misses overlap. */
void surfaces_prefetch(const TraceScene *world, const RayBatch *batch);

/* The ray's direction is of unit length. */
void surface_at(const TraceScene *world, const Ray *ray, Hit hit, Surface *surface_out);

/* Where a ray starts that leaves on the side that the last one came from (1), or on the other (-1). */
static inline Vec3 surface_exit(const Surface *surface, float side) {
    return vec3_along(surface->position, surface->normal, side * surface->ray_epsilon);
}

/* From the hit to each edge of its triangle, and from that edge to the corner that faces it. */
void surface_edge_distances(const Surface *surface, float distances_out[3], float heights_out[3]);

/* Flat coordinates on a surface, for patterns and images. */
typedef struct Uv {
    Vec2 at;                     /* in units of length; on a mesh with texture coordinates, those */
    Vec3 gradient_u, gradient_v; /* how they change with position in the world */
    Vec2 origin, size;           /* of the rectangle that a stretched image covers */
} Uv;

Uv surface_uv(const Surface *surface);
