#include "trace/noise.h"

#include "base/random.h"

static int8_t lattice_value(uint32_t x, uint32_t y, uint32_t z) {
    const uint32_t index = (z * NOISE_PERIOD + y % NOISE_PERIOD) * NOISE_PERIOD + x % NOISE_PERIOD;
    return (int8_t)((int)(hash_mix(index + 1) % 255) - 127);
}

void noise_init(Noise *noise) {
    for (uint32_t z = 0; z < NOISE_PERIOD; z++)
        for (uint32_t y = 0; y < NOISE_PERIOD; y++)
            for (uint32_t x = 0; x < NOISE_PERIOD; x++)
                for (uint32_t corner = 0; corner < 4; corner++)
                    noise->squares[z][y][x][corner] = lattice_value(x + corner % 2, y + corner / 2, z);
}

static Float4 load_square(const int8_t corners[4]) {
    return __builtin_convertvector(((Int4){corners[0], corners[1], corners[2], corners[3]}), Float4);
}

static float value_noise(const Noise *noise, Float4 point) {
    Int4 cell = __builtin_convertvector(point, Int4);
    cell += point < __builtin_convertvector(cell, Float4); /* true is -1, which makes it a floor */
    const Float4 t = point - __builtin_convertvector(cell, Float4);
    const Float4 ease = t * t * (3 - 2 * t);
    cell &= NOISE_PERIOD - 1;
    const Float4 square =
        float4_lerp(load_square(noise->squares[cell[2]][cell[1]][cell[0]]),
                    load_square(noise->squares[(cell[2] + 1) % NOISE_PERIOD][cell[1]][cell[0]]), ease[2]);
    return lerp(lerp(square[0], square[1], ease[0]), lerp(square[2], square[3], ease[0]), ease[1]);
}

float noise_fractal(const Noise *noise, Vec3 point, float footprint, int octaves) {
    const float lacunarity = 2.13F; /* not whole, so that the octaves' lattices and periods do not line up */
    if (!(vec3_max_abs(point) < 1e6F))
        return 0;
    Float4 p = {point.x, point.y, point.z, 0};
    float sum = 0;
    float amplitude = 0.7F / 127;
    for (int octave = 0; octave < octaves && footprint < 1; octave++) {
        sum += amplitude * min_f(1, 1.6F * (1 - footprint)) * value_noise(noise, p);
        p = p * lacunarity + (Float4){5.3F, 1.7F, 9.1F, 0};
        footprint *= lacunarity;
        amplitude *= 0.55F;
    }
    return sum;
}
