#include "trace/kernel/textures.h"

static inline Lanes signed_byte(LaneInts words, int index) {
    return lanes_from_ints((ints_byte(words, index) ^ 128) - 128);
}

static inline Lanes across_square(LaneInts corners, Lanes x, Lanes y) {
    return lanes_lerp(lanes_lerp(signed_byte(corners, 0), signed_byte(corners, 1), x),
                      lanes_lerp(signed_byte(corners, 2), signed_byte(corners, 3), x), y);
}

static inline Lanes eased(Lanes t) {
    return t * t * (3 - 2 * t);
}

static inline LaneInts wrapped(Lanes cell) {
    return ints_from_lanes(cell) & (NOISE_PERIOD - 1);
}

static inline Lanes value_noise(const Noise *noise, Lanes3 point) {
    const Lanes3 cell = {lanes_floor(point.x), lanes_floor(point.y), lanes_floor(point.z)};
    const Lanes3 ease = {eased(point.x - cell.x), eased(point.y - cell.y), eased(point.z - cell.z)};
    const LaneInts index = (wrapped(cell.y) * NOISE_PERIOD + wrapped(cell.x)) * (NOISE_PERIOD + 1) + wrapped(cell.z);
    const LaneRecords cubes = lane_records(noise->squares, sizeof noise->squares[0][0][0], index);
    const Lanes3 squares = records_float4(&cubes, 0).xyz;
    return lanes_lerp(across_square((LaneInts)squares.x, ease.x, ease.y),
                      across_square((LaneInts)squares.y, ease.x, ease.y), ease.z);
}

Lanes noise_fractal(const Noise *noise, const Lanes3 *point, Lanes footprint, int octaves, LaneMask mask) {
    const float lacunarity = 2.13F; /* not whole, so that the octaves' lattices and periods do not line up */
    Lanes3 p = *point;
    Lanes sum = {0};
    float amplitude = 0.7F / 127;
    mask &= lanes_under(lanes3_max_abs(p), 1e6F);
    for (int octave = 0; octave < octaves; octave++) {
        mask &= lanes_under(footprint, 1);
        if (!lanes_any(mask))
            break;
        const Lanes fade = lanes_min(lanes_splat(1), 1.6F * (1 - footprint));
        sum += lanes_where(mask, amplitude * fade * value_noise(noise, p));
        p = lanes3_along(lanes3_splat(vec3(5.3F, 1.7F, 9.1F)), p, lanes_splat(lacunarity));
        footprint *= lacunarity;
        amplitude *= 0.55F;
    }
    return sum;
}
