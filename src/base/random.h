/* Repeatable random numbers: hashes of a position, and a stream made from them. */
#pragma once

#include "base/vec.h"

#include <stdint.h>

/* MurmurHash3's finalizer. */
static inline uint32_t hash_mix(uint32_t x) {
    x = (x ^ (x >> 16)) * 0x85EBCA6BU;
    x = (x ^ (x >> 13)) * 0xC2B2AE35U;
    return x ^ (x >> 16);
}

static inline uint32_t hash_pair(uint32_t a, uint32_t b) {
    return hash_mix(hash_mix(a + 0x9E3779B9U) + b);
}

/* In [0, 1). */
static inline float unit_from_bits(uint32_t bits) {
    return (float)(bits >> 8) * 0x1p-24F;
}

typedef struct Random {
    uint32_t seed, drawn;
} Random;

static inline uint32_t random_bits(Random *random) {
    return hash_pair(random->seed, random->drawn++);
}

static inline float random_between(Random *random, float low, float high) {
    return lerp(low, high, unit_from_bits(random_bits(random)));
}

/* Point `index` of a sequence of which any run lies evenly in the unit square: Roberts's R2, shifted by the seed. */
static inline Vec2 r2_sequence(uint32_t index, uint32_t seed) {
    return (Vec2){unit_from_bits(index * 0xC13FA9A9U + seed), unit_from_bits(index * 0x91E10DA5U + hash_mix(seed))};
}

/* Maps the unit square to the unit sphere, keeping areas in proportion. */
static inline Vec3 sample_uniform_sphere(Vec2 at) {
    const float y = 1 - 2 * at.x;
    const float radius = sqrtf(max_f(0, 1 - y * y));
    return vec3(radius * cosf(2 * PI * at.y), y, radius * sinf(2 * PI * at.y));
}
