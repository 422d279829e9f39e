/* The borders of regions in L*a*b*, with a region in each lane, and their variance as a whole and along chords. */
#pragma once

#include "base/lanes_lab.h"
#include "sample/kernel.h"

enum { MAX_PLACES = SIDES * MAX_REGION_SIZE, MAX_HALF_PLACES = 2 * SIDES << FINEST_SEARCH };

/* Borders, cut evenly into places. */
typedef struct Borders {
    int fineness, side_places, places;
    Lanes size;
    LaneInts step;                   /* pixels from place to place */
    Lanes3 colors[MAX_PLACES + 1];   /* the samples, and straight ramps between them; the last is the first again */
    Lanes gaps[MAX_PLACES + 1];      /* at a sample, the pixels from the one before; and else 0 */
    Lanes contrasts[MAX_PLACES + 1]; /* likewise, the squared ΔE */
} Borders;

KERNEL_INLINE Lanes3 unpacked(LaneInts packed) {
    const int32_t mask = (1 << LAB_BITS) - 1;
    const Lanes3 steps = {lanes_from_ints(packed & mask), lanes_from_ints(packed >> LAB_BITS & mask),
                          lanes_from_ints(packed >> 2 * LAB_BITS)};
    return lanes3_scale(steps, lanes_splat(1.0F / LAB_STEPS));
}

/* Leaves each place with the colour of the last sample up to it. */
KERNEL_INLINE void read_samples(Borders *borders, const PackedLab *labs, LaneInts corner,
                                const LaneInts samples[SIDES]) {
    static const int STRIDES[SIDES] = {1, TILE_SIDE, -1, -TILE_SIDE};
    Lanes3 last = borders->colors[0] = unpacked(ints_gather(labs, corner));
    LaneInts pixel = corner;
    Lanes gap = lanes_splat(0);
    for (int side = 0, place = 1; side < SIDES; side++) {
        const LaneInts stride = borders->step * STRIDES[side];
        LaneInts along = {0};
        for (int i = 1; i <= borders->side_places; i++, place++) {
            pixel += stride;
            along += borders->step;
            gap += lanes_from_ints(borders->step);
            const LaneMask is_sample =
                i == borders->side_places ? lanes_all_if(true) : ints_have(samples[side] >> along, 1);
            const Lanes3 color =
                lanes3_select(is_sample, unpacked(ints_gather(labs, ints_select(is_sample, pixel, corner))), last);
            borders->gaps[place] = lanes_where(is_sample, gap);
            borders->contrasts[place] = lanes3_distance2(color, last);
            borders->colors[place] = last = color;
            gap -= borders->gaps[place];
        }
    }
}

KERNEL_INLINE void ramp_between_samples(Borders *borders) {
    Lanes3 slope = {0};
    for (int place = borders->places; place > 1; place--) {
        const Lanes3 color = borders->colors[place];
        const LaneMask is_sample = lanes_positive(borders->gaps[place]);
        const Lanes share = lanes_from_ints(borders->step) / lanes_at_least(borders->gaps[place], 1);
        slope = lanes3_select(is_sample, lanes3_scale(lanes3_sub(color, borders->colors[place - 1]), share), slope);
        lanes3_set(&borders->colors[place - 1], ~lanes_positive(borders->gaps[place - 1]), lanes3_sub(color, slope));
    }
}

/* The colours of borders about their mean. Most of their variance lies along one axis of L*a*b*, as between the two
 * sides of an edge, so directions are compared on that axis alone. */
typedef struct Spread {
    Lanes variance;
    Lanes3 axis;
} Spread;

/* The axis is one step of the power method, from the colour that is farthest from the first. */
KERNEL_INLINE Spread spread_of(const Borders *borders) {
    Lanes3 sum = {0};
    Lanes3 farthest = {0};
    Lanes most = {0};
    for (int place = 1; place < borders->places; place++) {
        const Lanes3 color = lanes3_sub(borders->colors[place], borders->colors[0]);
        const Lanes distance2 = lanes3_dot(color, color);
        sum = lanes3_add(sum, color);
        farthest = lanes3_select(lanes_below(most, distance2), color, farthest);
        most = lanes_max(most, distance2);
    }
    const Lanes share = lanes_splat(1 / (float)borders->places);
    const Lanes3 mean = lanes3_along(borders->colors[0], sum, share);
    Spread spread = {0};
    for (int place = 0; place < borders->places; place++) {
        const Lanes3 color = lanes3_sub(borders->colors[place], mean);
        spread.variance += lanes3_dot(color, color);
        spread.axis = lanes3_along(spread.axis, color, lanes3_dot(color, farthest));
    }
    return (Spread){spread.variance * share,
                    lanes3_scale(spread.axis, lanes_rsqrt(lanes3_dot(spread.axis, spread.axis) + 1e-9F))};
}

/* Borders along that axis, at twice the places that directions are compared at, as a chord may end between two. */
typedef struct Outlines {
    int level; /* that of a region with as many pixels on its border as they have places */
    int places;
    Lanes halves[MAX_HALF_PLACES];
    Lanes variance; /* before they were resampled */
} Outlines;

KERNEL_INLINE void project(const Borders *borders, Lanes3 axis, Outlines *outlines) {
    Lanes values[MAX_PLACES + 1];
    Lanes sum = {0};
    Lanes squares = {0};
    for (int place = 0; place <= borders->places; place++) {
        values[place] = lanes3_dot(lanes3_sub(borders->colors[place], borders->colors[0]), axis);
        sum += values[place];
        squares = lanes_madd(values[place], values[place], squares);
    }
    const float share = 1 / (float)borders->places;
    outlines->variance = (squares - sum * sum * share) * share;
    outlines->level = clamp_i(borders->fineness, 1, FINEST_SEARCH) - 1;
    outlines->places = SIDES * level_size(outlines->level);
    const int halves = 2 * outlines->places;
    if (halves > borders->places) {
        const int parts = halves / SIDES >> borders->fineness;
        for (int place = 0; place < borders->places; place++)
            for (int part = 0; part < parts; part++)
                outlines->halves[place * parts + part] =
                    lanes_lerp(values[place], values[place + 1], lanes_splat((float)part / (float)parts));
        return;
    }
    for (int half = 0; half < halves; half++) { /* blurred, so that no thin line falls between the places */
        const int place = half * (borders->side_places >> (FINEST_SEARCH + 1));
        outlines->halves[half] =
            0.5F * values[place] + 0.25F * (values[place + 1] + values[(place - 1) & (borders->places - 1)]);
    }
}

typedef struct Orientation {
    LaneInts direction;
    Lanes variance; /* between the two ends of its chords */
} Orientation;

/* A coarse outline cannot tell all the directions apart, so it tries fewer. Four are tried side by side. */
KERNEL_INLINE Orientation best_orientation(const Outlines *outlines, const ChordTables *chords) {
    const int stride = 1 << (FINEST_SEARCH - 1 - outlines->level);
    Orientation best = {ints_splat(0), lanes_splat(INFINITY)};
    for (int first = 0; first < DIRECTIONS; first += 4 * stride) {
        const uint8_t(*far_ends)[SIDES << FINEST_SEARCH] = &chords->far_ends[outlines->level][first];
        Lanes sums[4] = {0};
        for (int place = 0; place < outlines->places; place++)
#pragma GCC unroll 4
            for (int i = 0; i < 4; i++) {
                const Lanes difference = outlines->halves[2 * place] - outlines->halves[far_ends[i * stride][place]];
                sums[i] = lanes_madd(difference, difference, sums[i]);
            }
        for (int i = 0; i < 4; i++) {
            best.direction =
                ints_select(lanes_below(sums[i], best.variance), ints_splat(first + i * stride), best.direction);
            best.variance = lanes_min(sums[i], best.variance);
        }
    }
    best.variance *= 0.5F / (float)outlines->places;
    return best;
}
