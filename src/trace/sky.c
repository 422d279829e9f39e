#include "trace/sky.h"

static Rgb panorama_radiance(const Image *image, Vec3 direction) {
    const float x = (0.5F + atan2f(direction.x, -direction.z) / (2 * PI)) * (float)image->width - 0.5F;
    const float y = acosf(clamp_f(direction.y, -1, 1)) / PI * (float)image->height - 0.5F;
    const int column = clamp_i(floor_to_int(x), -1, image->width);
    const int row = floor_to_int(y);
    const int left = (column + image->width) % image->width;
    const int right = (column + 1) % image->width;
    const Rgb *upper = image_row(image, clamp_i(row, 0, image->height - 1));
    const Rgb *lower = image_row(image, clamp_i(row + 1, 0, image->height - 1));
    const float across = x - (float)column;
    return float4_lerp(float4_lerp(upper[left], upper[right], across), float4_lerp(lower[left], lower[right], across),
                       y - (float)row);
}

/* A layer of noise on a shallow dome, white at its edges and grey where it is thick. */
static Rgb with_clouds(const Sky *sky, const Noise *noise, Vec3 direction, float spread, Rgb clear) {
    const float reach = 2.2F / (direction.y + 0.12F);
    const Vec3 point = {direction.x * reach + 3, 0.5F, direction.z * reach};
    const float depth = noise_fractal(noise, point, spread * reach * reach * 0.5F, 5) + (sky->clouds - 0.5F) * 1.2F;
    if (depth <= 0)
        return clear;
    const Rgb white = rgb_grey(float4_max3(sky->horizon) * 1.25F);
    const Rgb cloud = float4_lerp(white, (white + sky->zenith) * 0.42F, smoothstep(0.2F, 0.8F, depth));
    return float4_lerp(clear, cloud, smoothstep(0, 0.3F, depth) * smoothstep(0.01F, 0.2F, direction.y));
}

/* Squares with soft edges: one toward the studio's key light, and dimmer ones beside, behind, and low in front, where
 * metal that faces the camera finds it. */
static float softbox_cover(Vec3 direction) {
    static const Vec3 TOWARD[] = {{-0.48F, 0.712F, 0.512F},
                                  {0.8F, 0.52F, 0.3F},
                                  {0.1F, 0.7F, -0.707F},
                                  {0.1F, 0.26F, 0.96F},
                                  {-0.96F, 0.26F, -0.1F}};
    for (size_t i = 0; i < COUNT_OF(TOWARD); i++) {
        if (vec3_dot(direction, TOWARD[i]) < 0.89F)
            continue;
        const Vec3 across = vec3_normalize(vec3(TOWARD[i].z, 0, -TOWARD[i].x));
        const float along = vec3_dot(direction, vec3_cross(across, TOWARD[i]));
        return smoothstep(0.36F, 0.3F, fabsf(vec3_dot(direction, across))) * smoothstep(0.27F, 0.21F, fabsf(along)) *
               (i == 0  ? 1
                : i < 3 ? 0.5F
                        : 0.25F);
    }
    return 0;
}

Rgb sky_radiance(const Sky *sky, const Noise *noise, Vec3 direction, float spread) {
    if (sky->panorama.pixels)
        return panorama_radiance(&sky->panorama, direction) * sky->zenith;
    const float nearness = square(square(1 - min_f(fabsf(direction.y), 1))); /* to the horizon */
    if (direction.y <= 0)
        return float4_lerp(sky->ground, sky->horizon, nearness);
    const Rgb clear = float4_lerp(sky->zenith, sky->horizon, nearness);
    if (sky->softboxes[0] > 0)
        return clear + sky->softboxes * softbox_cover(direction);
    return sky->clouds > 0 ? with_clouds(sky, noise, direction, spread, clear) : clear;
}

static inline void harmonics(Vec3 d, float basis_out[9]) {
    basis_out[0] = 1;
    basis_out[1] = d.x;
    basis_out[2] = d.y;
    basis_out[3] = d.z;
    basis_out[4] = d.x * d.y;
    basis_out[5] = d.y * d.z;
    basis_out[6] = d.x * d.z;
    basis_out[7] = 3 * d.y * d.y - 1;
    basis_out[8] = d.x * d.x - d.z * d.z;
}

/* Sums over a grid of longitude and latitude: a panorama's own, so that a small sun in it is not missed. */
SkyIrradiance sky_irradiance_create(const Sky *sky, const Noise *noise) {
    /* Each harmonic's mean square, inverted, times what the cosine lobe leaves of its band: 1, 2/3 or 1/4. */
    static const float GAINS[9] = {1, 2, 2, 2, 3.75F, 3.75F, 3.75F, 0.3125F, 0.9375F};
    const int columns = clamp_i(sky->panorama.width, 48, 1024);
    const int rows = clamp_i(sky->panorama.height, 48, 512);
    const Rgb reference = sky_radiance(sky, noise, vec3(1, 0, 0), 0); /* summing differences keeps a plain sky exact */
    SkyIrradiance light = {{reference}};
    for (int row = 0; row < rows; row++) {
        const float polar = PI * ((float)row + 0.5F) / (float)rows;
        const float weight = sinf(polar) * sinf(PI / (float)(2 * rows)) / (float)columns;
        SkyIrradiance sum = {0};
        for (int column = 0; column < columns; column++) {
            const float azimuth = 2 * PI * (((float)column + 0.5F) / (float)columns - 0.5F);
            const Vec3 direction = {sinf(polar) * sinf(azimuth), cosf(polar), -sinf(polar) * cosf(azimuth)};
            const Rgb radiance = sky_radiance(sky, noise, direction, 0) - reference;
            float basis[9];
            harmonics(direction, basis);
            for (int i = 0; i < 9; i++)
                sum.terms[i] += radiance * basis[i];
        }
        for (int i = 0; i < 9; i++)
            light.terms[i] += sum.terms[i] * (weight * GAINS[i]);
    }
    return light;
}

Rgb sky_irradiance_at(const SkyIrradiance *light, Vec3 normal) {
    float basis[9];
    harmonics(normal, basis);
    Rgb sum = light->terms[0];
#pragma GCC unroll 8
    for (int i = 1; i < 9; i++)
        sum += light->terms[i] * basis[i];
    return float4_max(sum, rgb_grey(0));
}
