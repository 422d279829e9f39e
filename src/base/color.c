#include "base/color.h"

#include "base/tone_map.h"

Rgb rgb_from_lab(Lab lab) {
    const Float4 f = (lab[0] + 16) * (1.0F / 116) + (Float4){lab[1] * (1.0F / 500), 0, lab[2] * (-1.0F / 200), 0};
    const Float4 xyz = float4_select(f > 6.0F / 29, f * f * f, (f - 4.0F / 29) * (108.0F / 841));
    return RGB_OF_X * xyz[0] + RGB_OF_Y * xyz[1] + RGB_OF_Z * xyz[2];
}

/* IEC 61966-2-1. */
float linear_from_srgb(float encoded) {
    return encoded <= 0.04045F ? encoded / 12.92F : powf((encoded + 0.055F) / 1.055F, 2.4F);
}

/* t^(1/3), as lab_curve has it, but for any positive t: the curve's toe is dodged by scaling with a power of 8. */
static Float4 cube_root(Float4 t) {
    return lab_curve(t * 512) * 0.125F;
}

Rgb rgb_from_srgb8(Srgb8 color) {
    /* x^2.4 is x^2 times a gentle curve, here a least-squares polynomial in the square root of x. */
    const Float4 encoded = (Float4){color.r, color.g, color.b, 0} * (1.0F / 255);
    const Float4 x = (encoded + 0.055F) * (1 / 1.055F);
    const Float4 root = float4_sqrt(x);
    const Float4 curve =
        0.0442524F + root * (1.2598270F + root * (-0.5381215F + root * (0.3217510F + root * -0.0877672F)));
    return float4_select(encoded <= 0.04045F, encoded * (1 / 12.92F), x * x * curve);
}

Srgb8 srgb8_from_rgb(Rgb color) {
    const Float4 linear = float4_saturate(color);
    const Float4 third = cube_root(linear);
    const Float4 power = third * float4_sqrt(float4_sqrt(third)); /* 1/3 + 1/12 = 1/2.4 */
    const Float4 encoded = float4_select(linear <= 0.0031308F, linear * 12.92F, power * 1.055F - 0.055F);
    const Int4 codes = __builtin_convertvector(encoded * 255 + 0.5F, Int4);
    return (Srgb8){(uint8_t)codes[0], (uint8_t)codes[1], (uint8_t)codes[2]};
}

Rgb tone_map(Rgb radiance) {
    if (float4_max3(radiance) <= TONE_MAP_KNEE)
        return radiance;
    const Lanes3 mapped = lanes_tone_map(lanes3_from_rgb(radiance));
    return (Rgb){mapped.x[0], mapped.y[0], mapped.z[0], radiance[3]};
}
