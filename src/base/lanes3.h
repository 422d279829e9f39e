/* Directions and colours, with one in each lane. A colour is a Lanes3 too, with red, green and blue for x, y and z. */
#pragma once

#include "base/color.h"
#include "base/lanes_math.h"

KERNEL_INLINE Lanes3 lanes3_all(Lanes a) {
    return (Lanes3){a, a, a};
}

KERNEL_INLINE Lanes3 lanes3_grey(float level) {
    return lanes3_all(lanes_splat(level));
}

KERNEL_INLINE Lanes3 lanes3_from_rgb(Rgb color) {
    return lanes3_splat(vec3(color[0], color[1], color[2]));
}

KERNEL_INLINE Vec3 lanes3_lane(Lanes3 v, int lane) {
    return vec3(v.x[lane], v.y[lane], v.z[lane]);
}

KERNEL_INLINE Rgb lanes3_lane_rgb(Lanes3 color, int lane) {
    return rgb(color.x[lane], color.y[lane], color.z[lane]);
}

KERNEL_INLINE Lanes3 lanes3_add(Lanes3 a, Lanes3 b) {
    return (Lanes3){a.x + b.x, a.y + b.y, a.z + b.z};
}

KERNEL_INLINE Lanes3 lanes3_mul(Lanes3 a, Lanes3 b) {
    return (Lanes3){a.x * b.x, a.y * b.y, a.z * b.z};
}

/* a + b * c. */
KERNEL_INLINE Lanes3 lanes3_add_product(Lanes3 a, Lanes3 b, Lanes3 c) {
    return (Lanes3){lanes_madd(b.x, c.x, a.x), lanes_madd(b.y, c.y, a.y), lanes_madd(b.z, c.z, a.z)};
}

KERNEL_INLINE Lanes3 lanes3_negate(Lanes3 v) {
    return (Lanes3){-v.x, -v.y, -v.z};
}

KERNEL_INLINE Lanes3 lanes3_times_sign(Lanes3 v, Lanes sign) {
    return (Lanes3){lanes_times_sign(v.x, sign), lanes_times_sign(v.y, sign), lanes_times_sign(v.z, sign)};
}

KERNEL_INLINE Lanes3 lanes3_lerp(Lanes3 a, Lanes3 b, Lanes t) {
    return lanes3_along(a, lanes3_sub(b, a), t);
}

/* The sum of three things, each times its part of `weights`. */
KERNEL_INLINE Lanes3 lanes3_blend(const Lanes3 things[3], Lanes3 weights) {
    return lanes3_along(lanes3_along(lanes3_scale(things[0], weights.x), things[1], weights.y), things[2], weights.z);
}

KERNEL_INLINE Lanes3 lanes3_select(LaneMask mask, Lanes3 yes, Lanes3 no) {
    return (Lanes3){lanes_select(mask, yes.x, no.x), lanes_select(mask, yes.y, no.y), lanes_select(mask, yes.z, no.z)};
}

KERNEL_INLINE Lanes3 lanes3_where(LaneMask mask, Lanes3 v) {
    return lanes3_select(mask, v, lanes3_grey(0));
}

/* These three change only the lanes of the mask. */
KERNEL_INLINE void lanes_set(Lanes *target, LaneMask mask, Lanes value) {
    *target = lanes_select(mask, value, *target);
}

KERNEL_INLINE void lanes3_set(Lanes3 *target, LaneMask mask, Lanes3 value) {
    *target = lanes3_select(mask, value, *target);
}

KERNEL_INLINE void lanes3_accumulate(Lanes3 *sum, LaneMask mask, Lanes3 value) {
    lanes3_set(sum, mask, lanes3_add(*sum, value));
}

KERNEL_INLINE Lanes3 lanes3_abs(Lanes3 v) {
    return (Lanes3){lanes_abs(v.x), lanes_abs(v.y), lanes_abs(v.z)};
}

KERNEL_INLINE Lanes3 lanes3_min(Lanes3 a, Lanes3 b) {
    return (Lanes3){lanes_min(a.x, b.x), lanes_min(a.y, b.y), lanes_min(a.z, b.z)};
}

KERNEL_INLINE Lanes3 lanes3_max(Lanes3 a, Lanes3 b) {
    return (Lanes3){lanes_max(a.x, b.x), lanes_max(a.y, b.y), lanes_max(a.z, b.z)};
}

KERNEL_INLINE Lanes3 lanes3_sqrt(Lanes3 v) {
    return (Lanes3){lanes_sqrt(v.x), lanes_sqrt(v.y), lanes_sqrt(v.z)};
}

KERNEL_INLINE Lanes lanes3_largest(Lanes3 v) {
    return lanes_max(v.x, lanes_max(v.y, v.z));
}

KERNEL_INLINE Lanes lanes3_max_abs(Lanes3 v) {
    return lanes3_largest(lanes3_abs(v));
}

KERNEL_INLINE Lanes lanes3_sum(Lanes3 v) {
    return v.x + v.y + v.z;
}

KERNEL_INLINE LaneMask lanes3_nonzero(Lanes3 color) {
    return lanes_positive(lanes3_largest(color));
}

KERNEL_INLINE Lanes lanes3_luminance(Lanes3 color) {
    return lanes3_dot(color, lanes3_splat(vec3(XYZ_OF_RED[1], XYZ_OF_GREEN[1], XYZ_OF_BLUE[1])));
}

KERNEL_INLINE Lanes lanes3_length(Lanes3 v) {
    return lanes_sqrt(lanes3_dot(v, v));
}

/* The zero vector stays zero. */
KERNEL_INLINE Lanes3 lanes3_normalize(Lanes3 v) {
    return lanes3_scale(v, lanes_rsqrt(lanes_at_least(lanes3_dot(v, v), 1e-37F)));
}

KERNEL_INLINE Lanes3 lanes3_reflect(Lanes3 direction, Lanes3 normal) {
    return lanes3_along(direction, normal, -2 * lanes3_dot(direction, normal));
}

/* The part of `v` at right angles to a unit vector. */
KERNEL_INLINE Lanes3 lanes3_reject(Lanes3 v, Lanes3 normal) {
    return lanes3_along(v, normal, -lanes3_dot(v, normal));
}

/* Which coordinate is the largest, as vec3_longest_axis has it. In the other lanes it is z. */
typedef struct LongestAxis {
    LaneMask is_x, is_y;
} LongestAxis;

KERNEL_INLINE LongestAxis lanes3_longest_axis(Lanes3 v) {
    const Lanes3 size = lanes3_abs(v);
    const LaneMask is_x = lanes_at_most(lanes_max(size.y, size.z), size.x);
    return (LongestAxis){is_x, ~is_x & lanes_at_most(size.z, size.y)};
}

KERNEL_INLINE Lanes lanes_by_axis(LongestAxis axis, Lanes if_x, Lanes if_y, Lanes if_z) {
    return lanes_select(axis.is_x, if_x, lanes_select(axis.is_y, if_y, if_z));
}

/* A linear map, as where the three unit vectors go. */
typedef struct LaneMatrix {
    Lanes3 columns[3];
} LaneMatrix;

KERNEL_INLINE Lanes3 lane_matrix_vector(const LaneMatrix *map, Lanes3 v) {
    return lanes3_blend(map->columns, v);
}

/* As affine_covector. */
KERNEL_INLINE Lanes3 lane_matrix_covector(const LaneMatrix *inverse, Lanes3 v) {
    const Lanes3 *columns = inverse->columns;
    return (Lanes3){lanes3_dot(columns[0], v), lanes3_dot(columns[1], v), lanes3_dot(columns[2], v)};
}
