/* Affine maps of space. */
#pragma once

#include "base/vec.h"

/* Where the three unit vectors and the origin go. */
typedef struct Affine {
    Vec3 x, y, z, origin;
} Affine;

static inline Vec3 affine_vector(const Affine *map, Vec3 v) {
    return vec3_along(vec3_along(vec3_scale(map->x, v.x), map->y, v.y), map->z, v.z);
}

static inline Vec3 affine_point(const Affine *map, Vec3 p) {
    return vec3_add(affine_vector(map, p), map->origin);
}

/* Applies the transpose. Given a map's inverse, this carries normals and gradients through the map. */
static inline Vec3 affine_covector(const Affine *inverse, Vec3 v) {
    return vec3(vec3_dot(inverse->x, v), vec3_dot(inverse->y, v), vec3_dot(inverse->z, v));
}

static inline Vec3 affine_row(const Affine *map, int axis) {
    return vec3(vec3_axis(map->x, axis), vec3_axis(map->y, axis), vec3_axis(map->z, axis));
}

Affine affine_identity(void);
Affine affine_scaling(Vec3 factors, Vec3 then_offset);

/* Turns about `turn` by its length in radians, counter-clockwise as seen from its tip. */
Affine affine_rotation(Vec3 turn);

/* The turn of a unit quaternion: w, x, y, z. */
Affine affine_of_quaternion(const float q[4]);

/* Applies `inner` first. */
Affine affine_compose(Affine outer, Affine inner);

/* False if the map is flat, or too extreme for floats. */
bool affine_invert(const Affine *map, Affine *inverse_out);
