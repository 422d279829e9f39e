/* Colour spaces: linear sRGB for light, 8-bit sRGB for terminals and files, CIE 1976 L*a*b* (D65) for differences. */
#pragma once

#include "base/float4.h"

/* Linear red, green and blue; 1 is the display's white. The fourth lane is alpha in textures, and else unused. */
typedef Float4 Rgb;

/* L* from 0 to 100, a* and b*. The fourth lane is 0. */
typedef Float4 Lab;

typedef struct Srgb8 {
    uint8_t r, g, b;
} Srgb8;

static inline Rgb rgb(float r, float g, float b) {
    return (Rgb){r, g, b, 0};
}

static inline Rgb rgb_grey(float level) {
    return rgb(level, level, level);
}

static inline float rgb_luminance(Rgb color) {
    return float4_dot3(color, rgb(0.2126729F, 0.7151522F, 0.0721750F));
}

/* CIE's f(t): a cube root with a linear toe. The root is a bit trick and two Newton steps, good to 2e-5. */
static inline Float4 lab_curve(Float4 t) {
    const Float4 third_of_bits = __builtin_convertvector((Int4)t & INT32_MAX, Float4) * (1.0F / 3);
    Float4 inverse_root = (Float4)(0x54A21D2A - __builtin_convertvector(third_of_bits, Int4));
    const Float4 third = t * (1.0F / 3);
    inverse_root *= 4.0F / 3 - (third * inverse_root) * (inverse_root * inverse_root);
    inverse_root *= 4.0F / 3 - (third * inverse_root) * (inverse_root * inverse_root);
    return float4_select(t > 216.0F / 24389, t * inverse_root * inverse_root, t * (841.0F / 108) + 4.0F / 29);
}

/* X, Y and Z of each primary, as shares of the white point's. */
#define XYZ_OF_RED ((Float4){0.4339499F, 0.2126729F, 0.0177566F, 0})
#define XYZ_OF_GREEN ((Float4){0.3762098F, 0.7151522F, 0.1094680F, 0})
#define XYZ_OF_BLUE ((Float4){0.1898403F, 0.0721750F, 0.8727754F, 0})

/* The other way. */
#define RGB_OF_X ((Rgb){3.0799545F, -0.9212583F, 0.0528874F, 0})
#define RGB_OF_Y ((Rgb){-1.5371385F, 1.8760108F, -0.2040259F, 0})
#define RGB_OF_Z ((Rgb){-0.5428160F, 0.0452475F, 1.1511385F, 0})

static inline Lab lab_from_rgb(Rgb color) {
    const Float4 f = lab_curve(XYZ_OF_RED * color[0] + XYZ_OF_GREEN * color[1] + XYZ_OF_BLUE * color[2]);
    return ((Lab){f[1], f[0], f[1], f[3]} - (Lab){f[3], f[1], f[2], f[3]}) * (Lab){116, 500, 200, 0};
}

/* Four at once, in little more than the time of two. */
static inline void lab_from_rgb4(const Rgb colors[4], Lab labs_out[4]) {
    Float4 planes[4] = {colors[0], colors[1], colors[2], colors[3]};
    float4_transpose(planes);
    const Float4 x = lab_curve(planes[0] * XYZ_OF_RED[0] + planes[1] * XYZ_OF_GREEN[0] + planes[2] * XYZ_OF_BLUE[0]);
    const Float4 y = lab_curve(planes[0] * XYZ_OF_RED[1] + planes[1] * XYZ_OF_GREEN[1] + planes[2] * XYZ_OF_BLUE[1]);
    const Float4 z = lab_curve(planes[0] * XYZ_OF_RED[2] + planes[1] * XYZ_OF_GREEN[2] + planes[2] * XYZ_OF_BLUE[2]);
    labs_out[0] = 116 * y - 16;
    labs_out[1] = 500 * (x - y);
    labs_out[2] = 200 * (y - z);
    labs_out[3] = float4_splat(0);
    float4_transpose(labs_out);
}

/* The square of CIE76 ΔE. */
static inline float lab_distance2(Lab a, Lab b) {
    return float4_dot3(a - b, a - b);
}

/* May lie outside the gamut. */
Rgb rgb_from_lab(Lab lab);

float linear_from_srgb(float encoded);
Rgb rgb_from_srgb8(Srgb8 color);

/* Clips to the gamut, and rounds to the nearest code. */
Srgb8 srgb8_from_rgb(Rgb color);

/* Brings radiance into the display's range. Colours up to 0.8 pass unchanged; brighter ones roll off toward white. */
Rgb tone_map(Rgb radiance);
