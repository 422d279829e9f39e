/* The numbers that paths draw, the directions made from them, and the weighing of two ways to draw one. */
#pragma once

#include "base/lanes3.h"

/* Paths with one seed and the indices 0 to 2^n - 1 cover each of their choices evenly (Burley, "Practical Hash-based
 * Owen Scrambling", 2020). */
typedef struct SobolPacket {
    LaneUints seed, index;
} SobolPacket;

KERNEL_INLINE LaneUints swap_bit_groups(LaneUints x, int width, uint32_t low_groups) {
    return (x >> width & low_groups) | (x << width & ~low_groups);
}

KERNEL_INLINE LaneUints bits_reversed(LaneUints x) {
    x = swap_bit_groups(x >> 16 | x << 16, 8, 0x00FF00FFU);
    return swap_bit_groups(swap_bit_groups(swap_bit_groups(x, 4, 0x0F0F0F0FU), 2, 0x33333333U), 1, 0x55555555U);
}

/* Each bit is flipped by a hash of those below it (Laine and Karras, with Vegdahl's constants). */
KERNEL_INLINE LaneUints owen_scramble(LaneUints x, LaneUints seed) {
    x ^= x * 0x3D20ADEAU;
    x = (x + seed) * (seed >> 16 | 1);
    x ^= x * 0x05526C56U;
    return x ^ x * 0x53A22864U;
}

/* A point of the unit square. Each choice of a path has a `dimension` of its own. */
KERNEL_INLINE Lanes2 sobol_2d(const SobolPacket *sequence, LaneInts dimension) {
    const LaneUints seed = lanes_hash(sequence->seed + (LaneUints)(dimension + 1) * 0x9E3779B9U);
    const LaneUints first = bits_reversed(owen_scramble(bits_reversed(sequence->index), seed));
    LaneUints second = first; /* times Pascal's triangle modulo 2, which is Sobol's second dimension */
    second ^= second >> 1 & 0x55555555U;
    second ^= second >> 2 & 0x33333333U;
    second ^= second >> 4 & 0x0F0F0F0FU;
    second ^= second >> 8 & 0x00FF00FFU;
    second ^= second >> 16;
    return (Lanes2){lanes_unit_from_bits(bits_reversed(owen_scramble(first, seed * 0x2C1B3C6DU))),
                    lanes_unit_from_bits(bits_reversed(owen_scramble(second, seed * 0x297A2D39U)))};
}

/* For a choice that gains nothing from being even. */
KERNEL_INLINE Lanes sobol_hashed_1d(const SobolPacket *sequence, LaneInts dimension) {
    return lanes_unit_from_bits(
        lanes_hash(lanes_hash(sequence->seed + (LaneUints)dimension * 0x7FEB352DU) + sequence->index));
}

/* Two unit vectors at right angles to the unit `axis`, and then that (Duff et al., "Building an Orthonormal Basis,
 * Revisited", 2017). */
KERNEL_INLINE LaneMatrix frame_about(Lanes3 axis) {
    const Lanes sign = lanes_sign(axis.z);
    const Lanes a = -1 / (sign + axis.z);
    const Lanes b = axis.x * axis.y * a;
    return (LaneMatrix){
        {{1 + sign * axis.x * axis.x * a, sign * b, -sign * axis.x}, {b, sign + axis.y * axis.y * a, -axis.y}, axis}};
}

/* `across` from the axis and `along` it, turned by a share of a circle. */
KERNEL_INLINE Lanes3 lanes3_about(Lanes3 axis, Lanes across, Lanes along, Lanes turn) {
    const LaneMatrix frame = frame_about(axis);
    const Lanes2 ring = lanes_on_circle(across, turn);
    return lane_matrix_vector(&frame, (Lanes3){ring.x, ring.y, along});
}

/* Its pdf is the cosine over pi. */
KERNEL_INLINE Lanes3 sample_cosine_hemisphere(Lanes3 normal, Lanes2 at) {
    return lanes3_about(normal, lanes_sqrt(at.x), lanes_sqrt(1 - at.x), at.y);
}

/* The share of a sample that goes to the way that drew it (Veach and Guibas's power heuristic, 1995). A pdf of 0 says
 * that no other way could have drawn it. */
KERNEL_INLINE Lanes power_heuristic(Lanes own_pdf, Lanes other_pdf) {
    return lanes_select(lanes_positive(own_pdf), 1 / (1 + lanes_square(other_pdf / own_pdf)), lanes_splat(1));
}

/* Russian roulette, once the weight has fallen. Returns the lanes that go on. */
KERNEL_INLINE LaneMask russian_roulette(Lanes3 *weight, const SobolPacket *sequence, LaneInts dimension) {
    const Lanes chance = lanes_min(lanes_splat(1), lanes3_largest(*weight) * 4);
    *weight = lanes3_scale(*weight, 1 / chance);
    return lanes_below(sobol_hashed_1d(sequence, dimension), chance);
}
