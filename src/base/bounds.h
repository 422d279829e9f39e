/* Axis-aligned boxes. */
#pragma once

#include "base/affine.h"
#include "base/shape.h"

typedef struct Bounds {
    Vec3 min, max;
} Bounds;

static inline Bounds bounds_empty(void) {
    return (Bounds){vec3_splat(INFINITY), vec3_splat(-INFINITY)};
}

static inline Bounds bounds_with_point(Bounds box, Vec3 point) {
    return (Bounds){vec3_min(box.min, point), vec3_max(box.max, point)};
}

static inline Bounds bounds_union(Bounds a, Bounds b) {
    return (Bounds){vec3_min(a.min, b.min), vec3_max(a.max, b.max)};
}

static inline Vec3 bounds_size(Bounds box) {
    return vec3_sub(box.max, box.min);
}

static inline Vec3 bounds_center(Bounds box) {
    return vec3_lerp(box.min, box.max, 0.5F);
}

static inline Bounds bounds_expanded(Bounds box, float margin) {
    return (Bounds){vec3_sub(box.min, vec3_splat(margin)), vec3_add(box.max, vec3_splat(margin))};
}

static inline bool bounds_contain(Bounds box, Vec3 p) {
    return p.x >= box.min.x && p.y >= box.min.y && p.z >= box.min.z && p.x <= box.max.x && p.y <= box.max.y &&
           p.z <= box.max.z;
}

/* Of a unit shape that has an end. */
static inline Bounds bounds_of_shape(Shape shape) {
    return shape == SHAPE_QUAD ? (Bounds){{0, 0, 0}, {1, 1, 0}} : (Bounds){vec3_splat(-1), vec3_splat(1)};
}

/* The box round a mapped box (Arvo, Graphics Gems, 1990). */
static inline Bounds bounds_transformed(Bounds box, const Affine *map) {
    const Affine spread = {.x = vec3_abs(map->x), .y = vec3_abs(map->y), .z = vec3_abs(map->z)};
    const Vec3 reach = affine_vector(&spread, vec3_scale(bounds_size(box), 0.5F));
    const Vec3 center = affine_point(map, bounds_center(box));
    return (Bounds){vec3_sub(center, reach), vec3_add(center, reach)};
}
