/* The numbers that a path draws. Paths with one seed and the indices 0 to 2^n - 1 cover each of their first choices
 * evenly (Burley, "Practical Hash-based Owen Scrambling", 2020). */
#pragma once

#include "base/random.h"

enum { SOBOL_STRATIFIED_PAIRS = 6 };

typedef struct SobolSequence {
    uint32_t seed, index, drawn;
} SobolSequence;

static inline uint32_t bits_reversed(uint32_t x) {
    x = __builtin_bswap32(x);
    x = (x >> 4 & 0x0F0F0F0FU) | (x & 0x0F0F0F0FU) << 4;
    x = (x >> 2 & 0x33333333U) | (x & 0x33333333U) << 2;
    return (x >> 1 & 0x55555555U) | (x & 0x55555555U) << 1;
}

/* Each bit is flipped by a hash of those below it (Laine and Karras, with Vegdahl's constants). */
static inline uint32_t owen_scramble(uint32_t x, uint32_t seed) {
    x ^= x * 0x3D20ADEAU;
    x = (x + seed) * (seed >> 16 | 1);
    x ^= x * 0x05526C56U;
    return x ^ x * 0x53A22864U;
}

static inline Vec2 sobol_next_2d(SobolSequence *sequence) {
    const uint32_t seed = hash_mix(sequence->seed + ++sequence->drawn * 0x9E3779B9U);
    if (sequence->drawn > SOBOL_STRATIFIED_PAIRS) {
        const uint32_t bits = hash_mix(seed + sequence->index * 0x7FEB352DU);
        return (Vec2){unit_from_bits(bits), unit_from_bits(hash_mix(bits + 1))};
    }
    const uint32_t first = bits_reversed(owen_scramble(bits_reversed(sequence->index), seed));
    uint32_t second = first; /* times Pascal's triangle modulo 2, which is Sobol's second dimension */
    second ^= second >> 1 & 0x55555555U;
    second ^= second >> 2 & 0x33333333U;
    second ^= second >> 4 & 0x0F0F0F0FU;
    second ^= second >> 8 & 0x00FF00FFU;
    second ^= second >> 16;
    return (Vec2){unit_from_bits(bits_reversed(owen_scramble(first, seed * 0x2C1B3C6DU))),
                  unit_from_bits(bits_reversed(owen_scramble(second, seed * 0x297A2D39U)))};
}

/* For a choice that gains nothing from being even. */
static inline float sobol_hashed_1d(SobolSequence *sequence, uint32_t purpose) {
    return unit_from_bits(hash_pair(sequence->seed + sequence->drawn * 0x9E3779B9U + purpose, sequence->index));
}
