#include "base/affine.h"

Affine affine_identity(void) {
    return affine_scaling(vec3_splat(1), vec3_splat(0));
}

Affine affine_scaling(Vec3 factors, Vec3 then_offset) {
    return (Affine){{factors.x, 0, 0}, {0, factors.y, 0}, {0, 0, factors.z}, then_offset};
}

/* Rodrigues' formula. */
static Vec3 rotate(Vec3 v, Vec3 axis, float angle) {
    const Vec3 on_axis = vec3_scale(axis, vec3_dot(axis, v));
    return vec3_along(vec3_along(on_axis, vec3_sub(v, on_axis), cosf(angle)), vec3_cross(axis, v), sinf(angle));
}

Affine affine_rotation(Vec3 turn) {
    const float angle = vec3_length(turn);
    const Vec3 axis = vec3_normalize(turn);
    return (Affine){.x = rotate(vec3(1, 0, 0), axis, angle),
                    .y = rotate(vec3(0, 1, 0), axis, angle),
                    .z = rotate(vec3(0, 0, 1), axis, angle)};
}

Affine affine_of_quaternion(const float q[4]) {
    const float w = q[0];
    const float x = q[1];
    const float y = q[2];
    const float z = q[3];
    return (Affine){.x = {1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)},
                    .y = {2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)},
                    .z = {2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)}};
}

Affine affine_compose(Affine outer, Affine inner) {
    return (Affine){affine_vector(&outer, inner.x), affine_vector(&outer, inner.y), affine_vector(&outer, inner.z),
                    affine_point(&outer, inner.origin)};
}

bool affine_invert(const Affine *map, Affine *inverse_out) {
    /* Columns are brought near length 1 first, or the determinant of a tiny or huge map would leave float range. */
    const Vec3 shrink = {1 / vec3_max_abs(map->x), 1 / vec3_max_abs(map->y), 1 / vec3_max_abs(map->z)};
    const Vec3 x = vec3_scale(map->x, shrink.x);
    const Vec3 y = vec3_scale(map->y, shrink.y);
    const Vec3 z = vec3_scale(map->z, shrink.z);
    const float determinant = vec3_dot(x, vec3_cross(y, z));
    const Vec3 row0 = vec3_scale(vec3_cross(y, z), shrink.x / determinant);
    const Vec3 row1 = vec3_scale(vec3_cross(z, x), shrink.y / determinant);
    const Vec3 row2 = vec3_scale(vec3_cross(x, y), shrink.z / determinant);
    Affine inverse = {.x = {row0.x, row1.x, row2.x}, .y = {row0.y, row1.y, row2.y}, .z = {row0.z, row1.z, row2.z}};
    inverse.origin = vec3_scale(affine_vector(&inverse, map->origin), -1);
    *inverse_out = inverse;
    return isfinite(inverse.origin.x + inverse.origin.y + inverse.origin.z);
}
