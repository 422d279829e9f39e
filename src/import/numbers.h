/* From the numbers of a file, which may be anything, to geometry and colour. */
#pragma once

#include "base/affine.h"
#include "base/color.h"

/* Exporters write NaN for the normals and texture coordinates of degenerate faces. */
static inline float finite_or_zero(double number) {
    return fabs(number) <= 1e18 ? (float)number : 0;
}

static inline Vec3 vec3_of_numbers(const double numbers[3]) {
    return vec3(finite_or_zero(numbers[0]), finite_or_zero(numbers[1]), finite_or_zero(numbers[2]));
}

/* The first three rows of a 4x4 matrix. */
static inline Affine affine_of_rows(const double n[12]) {
    Vec3 columns[4];
    for (int i = 0; i < 4; i++)
        columns[i] = vec3(finite_or_zero(n[i]), finite_or_zero(n[4 + i]), finite_or_zero(n[8 + i]));
    return (Affine){columns[0], columns[1], columns[2], columns[3]};
}

static inline Vec2 vec2_of_numbers(const double numbers[2]) {
    return (Vec2){finite_or_zero(numbers[0]), finite_or_zero(numbers[1])};
}

/* Three numbers from a file as a colour, from 0 to `most`. */
static inline Rgb color_of_numbers(const double numbers[3], double most) {
    Rgb color = rgb_grey(0);
    for (int i = 0; i < 3; i++)
        color[i] = (float)fmin(fmax(numbers[i], 0), most);
    return color;
}
