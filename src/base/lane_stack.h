/* A stack that takes some lanes of a packet and gives back full packets, so that vectors stay full as rays die and
 * branch. A packet is any struct whose members are all vectors. Each member has a column of the storage. */
#pragma once

#include "base/lanes_math.h"

/* A little over the capacity, for a whole vector to be written at the top. It also keeps the columns out of each
 * other's cache sets. */
#define LANE_STACK_COLUMN(capacity) ((size_t)(capacity) + 16)

/* How many floats of storage a stack of that many lanes needs. */
#define LANE_STACK_FLOATS(Packet, capacity) (sizeof(Packet) / sizeof(Lanes) * LANE_STACK_COLUMN(capacity))

typedef struct LaneStack {
    float *storage;
    size_t capacity, count;
} LaneStack;

/* The indices of the mask's lanes, at the front. */
KERNEL_INLINE LaneInts lanes_of_mask(LaneMask mask) {
#if LANE_COUNT == 16
    return (LaneInts)_mm512_maskz_compress_epi32((__mmask16)mask, (__m512i)lanes_index());
#else
    uint32_t digits = 0;
    int shift = 0;
    for (unsigned bits = lanes_bits(mask); bits; bits &= bits - 1, shift += 4)
        digits |= (uint32_t)__builtin_ctz(bits) << shift;
    return (LaneInts)((digits + (LaneUints){0}) >> (LaneUints)(4 * lanes_index())) & (LANE_COUNT - 1);
#endif
}

KERNEL_INLINE Lanes lanes_permute(const float *lanes, LaneInts order) {
#if LANE_COUNT == 16
    return _mm512_permutexvar_ps((__m512i)order, lanes_load(lanes));
#elif LANE_COUNT == 8
    return _mm256_permutevar8x32_ps(lanes_load(lanes), (__m256i)order);
#else
    float values[LANE_COUNT];
    memcpy(values, lanes, sizeof values);
    return (Lanes){values[order[0]], values[order[1]], values[order[2]], values[order[3]]};
#endif
}

/* A full stack takes nothing. */
KERNEL_INLINE void lane_stack_push(LaneStack *stack, const void *packet, size_t packet_size, LaneMask mask) {
    const size_t count = (size_t)__builtin_popcount(lanes_bits(mask));
    if (count == 0 || stack->count + count > stack->capacity)
        return;
    const LaneInts order = lanes_of_mask(mask);
    float *top = stack->storage + stack->count;
    const size_t column = LANE_STACK_COLUMN(stack->capacity);
    stack->count += count;
#pragma GCC unroll 32
    for (size_t member = 0; member < packet_size / sizeof(Lanes); member++)
        lanes_store(top + member * column, lanes_permute((const float *)packet + member * LANE_COUNT, order));
}

/* Moves up to `most` lanes from the top into an array of packets, and returns how many. Spare lanes are zero. */
KERNEL_INLINE size_t lane_stack_pop(LaneStack *stack, size_t most, void *packets_out, size_t packet_size) {
    const size_t count = min_size(stack->count, most);
    const size_t column = LANE_STACK_COLUMN(stack->capacity);
    stack->count -= count;
    const float *bottom = stack->storage + stack->count;
    float *out = packets_out;
    for (size_t first = 0; first < count; first += LANE_COUNT) {
        const LaneMask used = lanes_leading(count - first);
#pragma GCC unroll 32
        for (size_t member = 0; member < packet_size / sizeof(Lanes); member++, out += LANE_COUNT)
            lanes_store(out, lanes_where(used, lanes_load(bottom + member * column + first)));
    }
    return count;
}
