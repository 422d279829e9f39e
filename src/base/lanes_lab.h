/* L*a*b*, with a colour in each lane. */
#pragma once

#include "base/color.h"
#include "base/lanes_memory.h"

/* As lab_curve. */
KERNEL_INLINE Lanes lanes_lab_curve(Lanes t) {
    const Lanes third_of_bits = lanes_from_ints((LaneInts)t & INT32_MAX) * (1.0F / 3);
    Lanes inverse_root = (Lanes)(0x54A21D2A - ints_from_lanes(third_of_bits));
    const Lanes third = t * (-1.0F / 3);
    inverse_root *= lanes_madd(third * inverse_root, inverse_root * inverse_root, lanes_splat(4.0F / 3));
    inverse_root *= lanes_madd(third * inverse_root, inverse_root * inverse_root, lanes_splat(4.0F / 3));
    return lanes_select(lanes_over(t, 216.0F / 24389), t * inverse_root * inverse_root,
                        lanes_madd(t, lanes_splat(841.0F / 108), lanes_splat(4.0F / 29)));
}

KERNEL_INLINE Lanes3 lanes3_lab_from_rgb(Lanes3 color) {
    Lanes curves[3];
    for (int i = 0; i < 3; i++)
        curves[i] =
            lanes_lab_curve(lanes3_dot(color, lanes3_splat(vec3(XYZ_OF_RED[i], XYZ_OF_GREEN[i], XYZ_OF_BLUE[i]))));
    return (Lanes3){116 * curves[1] - 16, 500 * (curves[0] - curves[1]), 200 * (curves[1] - curves[2])};
}

KERNEL_INLINE Lanes lanes3_distance2(Lanes3 a, Lanes3 b) {
    const Lanes3 difference = lanes3_sub(a, b);
    return lanes3_dot(difference, difference);
}
