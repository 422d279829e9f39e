/* Between vectors and memory that is not laid out as they are: gathers, records and queues. */
#pragma once

#include "base/affine.h"
#include "base/lanes3.h"

typedef struct Lanes4 {
    Lanes3 xyz;
    Lanes w;
} Lanes4;

/* For each lane, one of an array of four-byte things. */
KERNEL_INLINE LaneInts ints_gather(const void *array, LaneInts indices) {
#if LANE_COUNT == 16
    return (LaneInts)_mm512_mask_i32gather_epi32(_mm512_setzero_si512(), 0xFFFF, (__m512i)indices, array, 4);
#elif LANE_COUNT == 8
    return (LaneInts)_mm256_i32gather_epi32(array, (__m256i)indices, 4);
#else
    int32_t values[LANE_COUNT];
    for (int lane = 0; lane < LANE_COUNT; lane++)
        memcpy(&values[lane], (const char *)array + 4 * (size_t)indices[lane], 4);
    return (LaneInts){values[0], values[1], values[2], values[3]};
#endif
}

KERNEL_INLINE Lanes lanes_gather(const float *array, LaneInts indices) {
    return (Lanes)ints_gather(array, indices);
}

/* A record in memory for each lane. Loading a few neighbouring numbers from each and transposing them is several times
 * as fast as gathering them one by one. */
typedef struct LaneRecords {
    const void *at[LANE_COUNT];
    bool is_uniform; /* then only the first is set */
} LaneRecords;

KERNEL_INLINE void lane_records_set(LaneRecords *records, const void *array, size_t item_size, LaneInts indices) {
    records->is_uniform = !lanes_any(~ints_equal(indices, indices[0]));
    records->at[0] = (const char *)array + item_size * (uint32_t)indices[0];
    if (records->is_uniform)
        return;
    uint32_t items[LANE_COUNT];
    memcpy(items, &indices, sizeof items);
    for (int lane = 1; lane < LANE_COUNT; lane++)
        records->at[lane] = (const char *)array + item_size * items[lane];
}

KERNEL_INLINE LaneRecords lane_records(const void *array, size_t item_size, LaneInts indices) {
    LaneRecords records;
    lane_records_set(&records, array, item_size, indices);
    return records;
}

/* The first `count` of the four are read, and no byte beyond them. */
KERNEL_INLINE Float4 record_row(const void *record, size_t offset, int count) {
    const char *start = (const char *)record + offset;
#ifdef KERNEL_USES_AVX
    if (count == 3)
        return _mm_maskload_ps((const float *)start, _mm_set_epi32(0, -1, -1, -1));
#endif
    Float4 row = {0};
    if (count == 4) {
        memcpy(&row, start, sizeof row);
        return row;
    }
    float numbers[3] = {0};
    memcpy(numbers, start, (size_t)count * sizeof(float));
    return (Float4){numbers[0], numbers[1], numbers[2], 0};
}

/* Transposes each group of four lanes. */
KERNEL_INLINE Lanes4 lanes_transpose(Lanes a, Lanes b, Lanes c, Lanes d) {
#ifdef KERNEL_USES_AVX
    const Lanes low[2] = {INTRINSIC(unpacklo)(a, c), INTRINSIC(unpacklo)(b, d)};
    const Lanes high[2] = {INTRINSIC(unpackhi)(a, c), INTRINSIC(unpackhi)(b, d)};
    return (Lanes4){{INTRINSIC(unpacklo)(low[0], low[1]), INTRINSIC(unpackhi)(low[0], low[1]),
                     INTRINSIC(unpacklo)(high[0], high[1])},
                    INTRINSIC(unpackhi)(high[0], high[1])};
#else
    Float4 rows[4] = {a, b, c, d};
    float4_transpose(rows);
    return (Lanes4){{rows[0], rows[1], rows[2]}, rows[3]};
#endif
}

/* The rows of every fourth record, side by side. */
KERNEL_INLINE Lanes every_fourth_row(const void *const *at, size_t offset, int count) {
#if LANE_COUNT == 16
    Lanes rows = _mm512_broadcast_f32x4(record_row(at[0], offset, count));
    rows = _mm512_mask_broadcast_f32x4(rows, 0x00F0, record_row(at[4], offset, count));
    rows = _mm512_mask_broadcast_f32x4(rows, 0x0F00, record_row(at[8], offset, count));
    return _mm512_mask_broadcast_f32x4(rows, 0xF000, record_row(at[12], offset, count));
#elif LANE_COUNT == 8
    return _mm256_set_m128(record_row(at[4], offset, count), record_row(at[0], offset, count));
#else
    return record_row(at[0], offset, count);
#endif
}

KERNEL_INLINE Lanes4 records_load(const LaneRecords *records, size_t offset, int count) {
    const void *const *at = records->at;
    if (records->is_uniform) {
        float row[4] = {0};
        memcpy(row, (const char *)at[0] + offset, (size_t)count * sizeof(float));
        return (Lanes4){lanes3_splat(vec3(row[0], row[1], row[2])), lanes_splat(row[3])};
    }
    return lanes_transpose(every_fourth_row(at, offset, count), every_fourth_row(at + 1, offset, count),
                           every_fourth_row(at + 2, offset, count), every_fourth_row(at + 3, offset, count));
}

/* Four floats of each record, from `offset` bytes into it. */
KERNEL_INLINE Lanes4 records_float4(const LaneRecords *records, size_t offset) {
    return records_load(records, offset, 4);
}

KERNEL_INLINE Lanes3 records_vec3(const LaneRecords *records, size_t offset) {
    return records_load(records, offset, 3).xyz;
}

/* The linear part of an Affine. */
KERNEL_INLINE LaneMatrix records_matrix(const LaneRecords *records, size_t offset) {
    return (LaneMatrix){{records_float4(records, offset + offsetof(Affine, x)).xyz,
                         records_float4(records, offset + offsetof(Affine, y)).xyz,
                         records_float4(records, offset + offsetof(Affine, z)).xyz}};
}

/* For each lane, one of an array of Float4. */
KERNEL_INLINE Lanes4 lanes4_gather(const Float4 *array, LaneInts indices) {
    LaneRecords records;
    records.is_uniform = false;
    for (int lane = 0; lane < LANE_COUNT; lane++)
        records.at[lane] = &array[(uint32_t)indices[lane]];
    return records_float4(&records, 0);
}

/* The records from `first` on of an array of `count`. Lanes past its end repeat the last one. */
KERNEL_INLINE LaneRecords lane_records_from(const void *array, size_t item_size, size_t first, size_t count) {
    LaneRecords records;
    records.is_uniform = false;
    for (size_t lane = 0; lane < LANE_COUNT; lane++)
        records.at[lane] = (const char *)array + item_size * min_size(first + lane, count - 1);
    return records;
}

/* The first `count` of an array of things of four floats each, or as many as there are lanes. */
KERNEL_INLINE Lanes4 lanes4_load(const void *rows, size_t count) {
    const LaneRecords records = count >= LANE_COUNT ? lane_records_from(rows, sizeof(Float4), 0, LANE_COUNT)
                                                    : lane_records_from(rows, sizeof(Float4), 0, count);
    return records_float4(&records, 0);
}

/* The same for points. */
KERNEL_INLINE Lanes2 lanes2_load(const Vec2 *points, size_t count) {
    Vec2 padded[LANE_COUNT];
    for (size_t lane = 0; count < LANE_COUNT && lane < LANE_COUNT; lane++)
        padded[lane] = points[min_size(lane, count - 1)];
    const float *numbers = (const float *)(count < LANE_COUNT ? padded : points);
    const Lanes low = lanes_load(numbers);
    const Lanes high = lanes_load(numbers + LANE_COUNT);
#if LANE_COUNT == 16
    return (Lanes2){_mm512_permutex2var_ps(low, (__m512i)(2 * lanes_index()), high),
                    _mm512_permutex2var_ps(low, (__m512i)(2 * lanes_index() + 1), high)};
#elif LANE_COUNT == 8
    return (Lanes2){{low[0], low[2], low[4], low[6], high[0], high[2], high[4], high[6]},
                    {low[1], low[3], low[5], low[7], high[1], high[3], high[5], high[7]}};
#else
    return (Lanes2){{low[0], low[2], high[0], high[2]}, {low[1], low[3], high[1], high[3]}};
#endif
}

/* The four numbers of each lane together. */
typedef struct LaneRows {
    Float4 rows[LANE_COUNT];
} LaneRows;

KERNEL_INLINE LaneRows lanes4_to_rows(Lanes4 v) {
    const Lanes4 turned = lanes_transpose(v.xyz.x, v.xyz.y, v.xyz.z, v.w);
    LaneRows rows;
    memcpy(&rows, &turned, sizeof rows);
    return rows;
}

KERNEL_INLINE Float4 lane_row(const LaneRows *rows, size_t lane) {
    return rows->rows[lane % 4 * (LANE_COUNT / 4) + lane / 4];
}

/* Adds each lane of the mask to its place in `sums`. Several may have the same place. */
KERNEL_INLINE void lanes4_scatter_add(Float4 *sums, LaneInts places, LaneMask mask, Lanes4 values) {
    const LaneRows rows = lanes4_to_rows(values);
    if (!lanes_any(~mask)) {
#pragma GCC unroll 16
        for (size_t lane = 0; lane < LANE_COUNT; lane++)
            sums[places[lane]] += lane_row(&rows, lane);
        return;
    }
    for (unsigned bits = lanes_bits(mask); bits; bits &= bits - 1)
        sums[places[__builtin_ctz(bits)]] += lane_row(&rows, (size_t)__builtin_ctz(bits));
}

/* Writes the first `count` lanes, or all of them. */
KERNEL_INLINE void lanes4_store(Float4 *rows_out, size_t count, Lanes4 values) {
    const LaneRows rows = lanes4_to_rows(values);
#pragma GCC unroll 16
    for (size_t lane = 0; lane < LANE_COUNT; lane++)
        if (lane < count)
            rows_out[lane] = lane_row(&rows, lane);
}
