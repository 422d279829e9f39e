/* No multiplication is fused here, as not every instruction set can do that. */
#include "cell/cuts.h"
#include "base/kernel_set.h"
#include "base/lanes_lab.h"

FindCuts WITH_SET(find_cuts, KERNEL_SET);

/* Each entry is the sum of the pixels above it and to its left, itself included, as lanes3_lab_curves gives them.
 * Returns the mean of all. */
KERNEL_INLINE Lanes3 sum_areas(const LaneRecords *cells, size_t row_bytes, Lanes3 table_out[CELL_POINTS]) {
    Lanes3 columns[CELL_WIDTH] = {0};
    for (size_t y = 0; y < CELL_HEIGHT; y++) {
        Lanes3 sum = {0};
        for (size_t lane = 0; lane < LANE_COUNT; lane++) /* the cells that come next */
            __builtin_prefetch((const char *)cells->at[lane] + y * row_bytes + LANE_COUNT * CELL_WIDTH * sizeof(Rgb));
#pragma GCC unroll 4
        for (size_t x = 0; x < CELL_WIDTH; x++) {
            const Lanes3 color = records_float4(cells, y * row_bytes + x * sizeof(Rgb)).xyz;
            columns[x] = lanes3_add(columns[x], lanes3_lab_curves(color));
            table_out[y * CELL_WIDTH + x] = sum = lanes3_add(sum, columns[x]);
        }
    }
    return lanes3_scale(table_out[CELL_POINTS - 1], lanes_splat(1.0F / CELL_POINTS));
}

KERNEL_INLINE Lanes3 moment_of_glyph(const Mosaic *mosaic, int glyph, const Lanes3 table[CELL_POINTS], Lanes3 mean) {
    Lanes3 sum = lanes3_scale(mean, lanes_splat(-mosaic->cover[glyph / 4][glyph % 4]));
    for (int term = glyph > 0 ? mosaic->glyphs[glyph - 1].term_end : 0; term < mosaic->glyphs[glyph].term_end; term++)
        sum = lanes3_add(sum, lanes3_scale(table[mosaic->terms[term].point], lanes_splat(mosaic->terms[term].weight)));
    return lanes3_lab_difference(sum);
}

KERNEL_INLINE void store_group(Moments *first_out, size_t stride, size_t count, const Lanes3 moments[4]) {
    const LaneRows l = lanes4_to_rows((Lanes4){{moments[0].x, moments[1].x, moments[2].x}, moments[3].x});
    const LaneRows a = lanes4_to_rows((Lanes4){{moments[0].y, moments[1].y, moments[2].y}, moments[3].y});
    const LaneRows b = lanes4_to_rows((Lanes4){{moments[0].z, moments[1].z, moments[2].z}, moments[3].z});
    for (size_t lane = 0; lane < count; lane++)
        first_out[lane * stride] = (Moments){lane_row(&l, lane), lane_row(&a, lane), lane_row(&b, lane)};
}

typedef struct BestGlyphs {
    LaneInts glyph;
    Lanes gain, cover;
    Lanes3 contrast; /* the foreground less the background */
} BestGlyphs;

KERNEL_INLINE void try_glyph(BestGlyphs *best, const Mosaic *mosaic, int glyph, Lanes3 moment) {
    const Lanes3 contrast = lanes3_scale(moment, lanes_splat(mosaic->inverse_spread[glyph / 4][glyph % 4]));
    const Lanes gain = lanes3_sum(lanes3_mul(moment, contrast));
    const LaneMask is_better = lanes_below(best->gain, gain);
    best->glyph = ints_select(is_better, ints_splat(glyph), best->glyph);
    lanes_set(&best->gain, is_better, gain);
    lanes_set(&best->cover, is_better, lanes_splat(mosaic->cover[glyph / 4][glyph % 4]));
    lanes3_set(&best->contrast, is_better, contrast);
}

KERNEL_INLINE void store_inks(Ink *inks_out, Lanes3 lab) {
    const Lanes3 color = lanes3_rgb_from_lab(lab);
    const LaneInts inks = lanes_srgb8(color.x) << 16 | lanes_srgb8(color.y) << 8 | lanes_srgb8(color.z);
    memcpy(inks_out, &inks, sizeof inks);
}

void WITH_SET(find_cuts, KERNEL_SET)(const Mosaic *mosaic, const Image *picture, float least_gain, CutBatch *batch) {
    const Rgb *pixels = image_row(picture, batch->row * CELL_HEIGHT) + batch->column * CELL_WIDTH;
    const size_t groups = (size_t)mosaic->group_count;
    for (size_t first = 0; first < batch->count; first += LANE_COUNT) {
        const size_t count = min_size(LANE_COUNT, batch->count - first);
        const LaneRecords cells = lane_records_from(pixels, CELL_WIDTH * sizeof(Rgb), first, batch->count);
        Lanes3 table[CELL_POINTS];
        const Lanes3 mean_curves = sum_areas(&cells, picture->stride * sizeof(Rgb), table);
        BestGlyphs best = {.gain = lanes_splat(least_gain)};
        for (size_t group = 0; group < groups; group++) {
            Lanes3 moments[4];
            for (int i = 0; i < 4; i++) {
                moments[i] = moment_of_glyph(mosaic, 4 * (int)group + i, table, mean_curves);
                try_glyph(&best, mosaic, 4 * (int)group + i, moments[i]);
            }
            store_group(batch->moments + first * groups + group, groups, count, moments);
        }
        const Lanes3 mean = lanes3_lab_from_curves(mean_curves);
        const Lanes3 bg = lanes3_sub(mean, lanes3_scale(best.contrast, best.cover * (1.0F / CELL_POINTS)));
        const Lanes3 fg = lanes3_add(bg, best.contrast);
        lanes4_store(batch->means + first, count, (Lanes4){mean, lanes_splat(0)});
        lanes4_store(batch->fgs + first, count, (Lanes4){fg, lanes_splat(0)});
        lanes4_store(batch->bgs + first, count, (Lanes4){bg, lanes_splat(0)});
        lanes_store(batch->gains + first, lanes_where(~ints_equal(best.glyph, 0), best.gain));
        memcpy(batch->glyphs + first, &best.glyph, sizeof best.glyph);
        store_inks(batch->fg_inks + first, fg);
        store_inks(batch->bg_inks + first, bg);
    }
}
