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

/* Direction `index` of `count`, spread evenly over the sphere along a golden-angle spiral. */
static inline Vec3 even_direction(int index, int count) {
    const float y = 1 - (2 * (float)index + 1) / (float)count;
    const float angle = 2 * PI * unit_from_bits((uint32_t)index * 0x9E3779B9U);
    const float radius = sqrtf(1 - y * y);
    return vec3(radius * cosf(angle), y, radius * sinf(angle));
}
