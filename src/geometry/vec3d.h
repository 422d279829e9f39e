/* Points in a file's own coordinates. Surveys put millimetres millions of metres from zero, which floats cannot hold.
 */
#pragma once

#include "scene/world_transform.h"

typedef struct Vec3d {
    double x, y, z;
} Vec3d;

static inline Vec3d vec3d_of(Vec3 v) {
    return (Vec3d){(double)v.x, (double)v.y, (double)v.z};
}

static inline Vec3d vec3d_of_array(const double v[3]) {
    return (Vec3d){v[0], v[1], v[2]};
}

static inline Vec3 vec3d_rounded(Vec3d v) {
    return vec3((float)v.x, (float)v.y, (float)v.z);
}

static inline Vec3d vec3d_along(Vec3d from, Vec3d step, double count) {
    return (Vec3d){from.x + step.x * count, from.y + step.y * count, from.z + step.z * count};
}

static inline Vec3d vec3d_add(Vec3d a, Vec3d b) {
    return vec3d_along(a, b, 1);
}

static inline Vec3d vec3d_sub(Vec3d a, Vec3d b) {
    return vec3d_along(a, b, -1);
}

static inline double vec3d_dot(Vec3d a, Vec3d b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec3d vec3d_cross(Vec3d a, Vec3d b) {
    return (Vec3d){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double vec3d_length(Vec3d v) {
    return sqrt(vec3d_dot(v, v));
}

static inline double vec3d_axis(Vec3d v, int axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

/* The map's linear part alone. */
static inline Vec3d vec3d_mapped(const Affine *map, Vec3d v) {
    const Vec3d along_x = vec3d_along((Vec3d){0}, vec3d_of(map->x), v.x);
    return vec3d_along(vec3d_along(along_x, vec3d_of(map->y), v.y), vec3d_of(map->z), v.z);
}

static inline Vec3d vec3d_placed(const WorldTransform *transform, Vec3d local) {
    return vec3d_add(vec3d_mapped(&transform->map, local), vec3d_of_array(transform->origin));
}

static inline void mesh_corners_precise(const Mesh *mesh, size_t triangle, Vec3d corners_out[3]) {
    for (int i = 0; i < 3; i++)
        corners_out[i] = vec3d_of(mesh->positions.items[mesh->triangles.items[triangle].vertex[i]]);
}

/* Along the normal, and twice as long as the area. */
static inline Vec3d mesh_cross_precise(const Mesh *mesh, size_t triangle) {
    Vec3d corners[3];
    mesh_corners_precise(mesh, triangle, corners);
    return vec3d_cross(vec3d_sub(corners[1], corners[0]), vec3d_sub(corners[2], corners[0]));
}
