/* L*a*b* and sRGB as color.h has them, with a colour in each lane. The conversions fuse no multiplication, so they give
 * the same bits with every instruction set. */
#pragma once

#include "base/color.h"
#include "base/lanes_memory.h"

/* Of a positive number, by a bit trick and two Newton steps. */
KERNEL_INLINE Lanes lanes_cube_root(Lanes t) {
    const Lanes third_of_bits = lanes_from_ints((LaneInts)t & INT32_MAX) * (1.0F / 3);
    Lanes inverse_root = (Lanes)(0x54A21D2A - ints_from_lanes(third_of_bits));
    const Lanes third = t * (1.0F / 3);
    inverse_root *= 4.0F / 3 - (third * inverse_root) * (inverse_root * inverse_root);
    inverse_root *= 4.0F / 3 - (third * inverse_root) * (inverse_root * inverse_root);
    return t * inverse_root * inverse_root;
}

/* CIE's f of X, Y and Z. L*a*b* is linear in these, so sums of colours can be converted afterward. */
KERNEL_INLINE Lanes3 lanes3_lab_curves(Lanes3 color) {
    Lanes curves[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        const Lanes t = color.x * XYZ_OF_RED[i] + color.y * XYZ_OF_GREEN[i] + color.z * XYZ_OF_BLUE[i];
        curves[i] = lanes_select(lanes_over(t, 216.0F / 24389), lanes_cube_root(t), t * (841.0F / 108) + 4.0F / 29);
    }
    return (Lanes3){curves[0], curves[1], curves[2]};
}

/* Between two colours, from the difference of their curves. */
KERNEL_INLINE Lanes3 lanes3_lab_difference(Lanes3 curves) {
    return (Lanes3){116 * curves.y, 500 * (curves.x - curves.y), 200 * (curves.y - curves.z)};
}

KERNEL_INLINE Lanes3 lanes3_lab_from_curves(Lanes3 curves) {
    const Lanes3 lab = lanes3_lab_difference(curves);
    return (Lanes3){lab.x - 16, lab.y, lab.z};
}

KERNEL_INLINE Lanes3 lanes3_lab_from_rgb(Lanes3 color) {
    return lanes3_lab_from_curves(lanes3_lab_curves(color));
}

KERNEL_INLINE Lanes lanes_inverse_lab_curve(Lanes f) {
    return lanes_select(lanes_over(f, 6.0F / 29), f * f * f, (f - 4.0F / 29) * (108.0F / 841));
}

KERNEL_INLINE Lanes3 lanes3_rgb_from_lab(Lanes3 lab) {
    const Lanes f = (lab.x + 16) * (1.0F / 116);
    const Lanes x = lanes_inverse_lab_curve(f + lab.y * (1.0F / 500));
    const Lanes y = lanes_inverse_lab_curve(f);
    const Lanes z = lanes_inverse_lab_curve(f - lab.z * (1.0F / 200));
    return (Lanes3){x * RGB_OF_X[0] + y * RGB_OF_Y[0] + z * RGB_OF_Z[0],
                    x * RGB_OF_X[1] + y * RGB_OF_Y[1] + z * RGB_OF_Z[1],
                    x * RGB_OF_X[2] + y * RGB_OF_Y[2] + z * RGB_OF_Z[2]};
}

/* Clips one channel, and rounds it to the nearest code. */
KERNEL_INLINE LaneInts lanes_srgb8(Lanes light) {
    const Lanes linear = lanes_saturate(light);
    const Lanes third = lanes_cube_root(lanes_at_least(linear, 0.003F));
    const Lanes power = third * lanes_sqrt(lanes_sqrt(third)); /* 1/3 + 1/12 = 1/2.4 */
    return ints_from_lanes(
        lanes_select(lanes_over(linear, 0.0031308F), power * 1.055F - 0.055F, linear * 12.92F) * 255 + 0.5F);
}

KERNEL_INLINE Lanes lanes3_distance2(Lanes3 a, Lanes3 b) {
    const Lanes3 difference = lanes3_sub(a, b);
    return lanes3_dot(difference, difference);
}
