#include "cell/mosaic.h"

#include "base/random.h"

enum { LOWER_HALF = 12, UPPER_EIGHTH = 0x2594, LOWER_EIGHTHS = 0x2580, LEFT_EIGHTHS = 0x2590 };

/* One row and one column more, left at zero. */
typedef struct Cover {
    float at[CELL_HEIGHT + 1][CELL_WIDTH + 1];
} Cover;

/* The corners are shares of the cell's width and height. */
static void cover_rectangle(Cover *cover, float left, float top, float right, float bottom) {
    for (int y = 0; y < CELL_HEIGHT; y++)
        for (int x = 0; x < CELL_WIDTH; x++)
            cover->at[y][x] += saturate(min_f(right * CELL_WIDTH, (float)x + 1) - max_f(left * CELL_WIDTH, (float)x)) *
                               saturate(min_f(bottom * CELL_HEIGHT, (float)y + 1) - max_f(top * CELL_HEIGHT, (float)y));
}

/* The character's slot, or the empty one where it would go. */
static size_t slot_of(const Mosaic *mosaic, uint32_t code) {
    size_t slot = hash_mix(code) % MOSAIC_SLOTS;
    while (mosaic->slots[slot].glyph >= 0 && mosaic_code(mosaic, mosaic->slots[slot]) != code)
        slot = (slot + 1) % MOSAIC_SLOTS;
    return slot;
}

GlyphPlace mosaic_find(const Mosaic *mosaic, uint32_t code) {
    return mosaic->slots[slot_of(mosaic, code)];
}

static void add_glyph(Mosaic *mosaic, uint32_t code, uint32_t inverse, const Cover *cover) {
    const int index = mosaic->glyph_count++;
    int term = index > 0 ? mosaic->glyphs[index - 1].term_end : 0;
    float sum = 0;
    float squares = 0;
    for (int point = 0; point < CELL_POINTS; point++) {
        const int x = point % CELL_WIDTH;
        const int y = point / CELL_WIDTH;
        sum += cover->at[y][x];
        squares += square(cover->at[y][x]);
        const float weight = cover->at[y][x] - cover->at[y][x + 1] - cover->at[y + 1][x] + cover->at[y + 1][x + 1];
        if (fabsf(weight) > 1e-4F)
            mosaic->terms[term++] = (AreaTerm){weight, point};
    }
    mosaic->glyphs[index] = (MosaicGlyph){code, inverse, term};
    mosaic->slots[slot_of(mosaic, code)] = (GlyphPlace){(int16_t)index, false};
    if (inverse)
        mosaic->slots[slot_of(mosaic, inverse)] = (GlyphPlace){(int16_t)index, true};
    mosaic->lacks_inverse[index / 4][index % 4] = inverse ? 0 : 1;
    mosaic->cover[index / 4][index % 4] = sum;
    mosaic->cover2[index / 4][index % 4] = squares;
    mosaic->inverse_spread[index / 4][index % 4] = sum > 0 ? 1 / (squares - sum * sum / CELL_POINTS) : 0;
}

static Cover cover_of_parts(unsigned pattern, int rows) {
    Cover cover = {0};
    for (int part = 0; part < 2 * rows; part++) {
        const float left = (float)(part & 1) / 2;
        const float row = (float)(part >> 1);
        if (pattern >> part & 1)
            cover_rectangle(&cover, left, row / (float)rows, left + 0.5F, (row + 1) / (float)rows);
    }
    return cover;
}

static void add_parts(Mosaic *mosaic, unsigned pattern, int rows) {
    const Cover cover = cover_of_parts(pattern, rows);
    const uint32_t inverse = mosaic->uses_inverses ? glyph_of_parts(pattern ^ ((1U << 2 * rows) - 1), rows) : 0;
    add_glyph(mosaic, glyph_of_parts(pattern, rows), inverse, &cover);
}

/* The first and last eighth from the left are half a point wide, and would tie with the quarters. */
static void add_eighths(Mosaic *mosaic, bool invertible) {
    for (unsigned eighths = 1; eighths < 8; eighths++) {
        Cover lower = {0};
        Cover left = {0};
        cover_rectangle(&lower, 0, 1 - (float)eighths / 8, 1, 1);
        cover_rectangle(&left, 0, 0, (float)eighths / 8, 1);
        if (eighths == 7 || (eighths != 4 && !invertible))
            add_glyph(mosaic, LOWER_EIGHTHS + eighths, eighths == 7 ? UPPER_EIGHTH : 0, &lower);
        if (eighths > 1 && eighths < 7 && eighths != 4 && !invertible)
            add_glyph(mosaic, LEFT_EIGHTHS - eighths, 0, &left);
    }
}

/* Where a glyph stops short of the lower edge, a line of the background shows under it. So these have no ink there or,
 * for the sake of upright edges, only on half of it. None may be sent as its inverse. */
static void add_seamless(Mosaic *mosaic) {
    static const unsigned PATTERNS[] = {1, 2, 3, 5};
    for (size_t i = 0; i < COUNT_OF(PATTERNS); i++)
        add_parts(mosaic, PATTERNS[i], 2);
    Cover upper = {0};
    cover_rectangle(&upper, 0, 0, 1, 1.0F / 8);
    add_glyph(mosaic, UPPER_EIGHTH, 0, &upper);
}

void mosaic_init(Mosaic *mosaic, GlyphMode mode, bool invertible) {
    if (mode == GLYPHS_SEAMLESS && invertible)
        mode = GLYPHS_BLOCKS;
    *mosaic = (Mosaic){.has_shades = mode != GLYPHS_HALF, .uses_inverses = mode != GLYPHS_SEAMLESS};
    for (size_t slot = 0; slot < MOSAIC_SLOTS; slot++)
        mosaic->slots[slot].glyph = -1;
    /* The patterns without the last part; their inverses are the rest. */
    const int rows = mode == GLYPHS_OCTANT ? 4 : mode == GLYPHS_SEXTANT ? 3 : 2;
    for (unsigned pattern = 0; pattern < (mode == GLYPHS_HALF || mode == GLYPHS_SEAMLESS ? 1 : 1U << (2 * rows - 1));
         pattern++)
        add_parts(mosaic, pattern, rows);
    if (mode == GLYPHS_HALF)
        add_parts(mosaic, LOWER_HALF, 2);
    if (mode == GLYPHS_SEAMLESS)
        add_seamless(mosaic);
    if (mode == GLYPHS_BLOCKS)
        add_eighths(mosaic, invertible);
    while (mosaic->glyph_count % 4 != 0)
        add_parts(mosaic, 0, 2);
    mosaic->group_count = mosaic->glyph_count / 4;
}

void mosaic_moments(const Mosaic *mosaic, const Lab points[CELL_POINTS], Moments *moments_out) {
    Lab table[CELL_POINTS];
    Lab columns[CELL_WIDTH] = {0};
    for (int first = 0; first < CELL_POINTS; first += CELL_WIDTH) {
        Lab sum = {0};
#pragma GCC unroll 4
        for (int x = 0; x < CELL_WIDTH; x++)
            table[first + x] = sum += columns[x] += points[first + x];
    }
    const AreaTerm *term = mosaic->terms;
    for (int group = 0; group < mosaic->group_count; group++) {
        Lab sums[4];
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            Lab sum = {0};
            for (; term < mosaic->terms + mosaic->glyphs[4 * group + i].term_end; term++)
                sum += table[term->point] * term->weight;
            sums[i] = sum;
        }
        float4_transpose(sums);
        moments_out[group] = (Moments){sums[0], sums[1], sums[2]};
    }
}

/* The least of many errors, lane by lane, and whose each is: twice its group, and 1 more for an inverse. */
typedef struct ArgMin {
    Float4 errors;
    Int4 owners;
} ArgMin;

static ArgMin least_of(ArgMin least, Float4 errors, int group, bool inverted) {
    const Int4 better = errors < least.errors;
    return (ArgMin){float4_min(errors, least.errors), (better & (2 * group + inverted)) | (~better & least.owners)};
}

static Choice least_choice(ArgMin least) {
    int lane = 0;
    for (int i = 1; i < 4; i++)
        lane = least.errors[i] < least.errors[lane] ? i : lane;
    return (Choice){{(int16_t)(least.owners[lane] / 2 * 4 + lane), least.owners[lane] % 2}, least.errors[lane]};
}

Choice mosaic_best_with_both(const Mosaic *mosaic, const Moments *moments, Lab mean, Lab fg, Lab bg, float glyph_cost,
                             float swap_cost) {
    const Lab contrast = fg - bg;
    const float contrast2 = float4_dot3(contrast, contrast);
    const float all_bg = CELL_POINTS * lab_distance2(bg, mean);
    const float all_fg = CELL_POINTS * lab_distance2(fg, mean);
    const float bg_slope = 2 * float4_dot3(bg - mean, contrast);
    const float fg_slope = -2 * float4_dot3(fg - mean, contrast);
    ArgMin least = {float4_splat(INFINITY), {0}};
    for (int group = 0; group < mosaic->group_count; group++) {
        const Moments *m = &moments[group];
        const Float4 agreement = 2 * (m->l * contrast[0] + m->a * contrast[1] + m->b * contrast[2]);
        const Float4 spread = mosaic->cover2[group] * contrast2;
        least = least_of(least, all_bg + mosaic->cover[group] * bg_slope + spread - agreement, group, false);
        least = least_of(least,
                         all_fg + mosaic->cover[group] * fg_slope + spread + agreement +
                             mosaic->lacks_inverse[group] * swap_cost,
                         group, true);
    }
    const Choice choice = least_choice(least);
    return choice.error + glyph_cost < all_bg ? choice : (Choice){{0, false}, all_bg};
}

/* The colour that may change covers either the glyph or the rest of the cell. Which of those needs the inverse glyph
 * depends on which colour is kept. */
Choice mosaic_best_with_one(const Mosaic *mosaic, const Moments *moments, Lab mean, Lab kept, bool kept_is_fg,
                            float swap_cost, Lab *other_out) {
    const Lab k = kept - mean;
    const float all_kept = CELL_POINTS * float4_dot3(k, k);
    ArgMin least = {float4_splat(INFINITY), {0}};
    for (int group = 0; group < mosaic->group_count; group++) {
        const Moments *m = &moments[group];
        const Float4 size2 = m->l * m->l + m->a * m->a + m->b * m->b;
        const Float4 along = 2 * (m->l * k[0] + m->a * k[1] + m->b * k[2]);
        const Float4 on = mosaic->cover[group];
        const Float4 off = (float)CELL_POINTS - on;
        const Float4 free_on =
            (size2 - on * along + on * on * (all_kept / CELL_POINTS)) / (mosaic->cover2[group] + 1e-9F);
        const Float4 free_off =
            (size2 + off * along + off * off * (all_kept / CELL_POINTS)) / (off - on + mosaic->cover2[group]);
        least = least_of(least, all_kept - (kept_is_fg ? free_off : free_on), group, false);
        least = least_of(least, all_kept - (kept_is_fg ? free_on : free_off) + mosaic->lacks_inverse[group] * swap_cost,
                         group, true);
    }
    const Choice choice = least_choice(least);
    const int glyph = choice.place.glyph;
    const float on = mosaic->cover[glyph / 4][glyph % 4];
    const float on2 = mosaic->cover2[glyph / 4][glyph % 4];
    const Lab moment = moment_of(moments, glyph);
    *other_out = kept + (choice.place.inverted == kept_is_fg
                             ? (moment - k * on) / (on2 + 1e-9F)
                             : (-moment - k * (CELL_POINTS - on)) / (CELL_POINTS - 2 * on + on2));
    return choice;
}

float mosaic_error(const Mosaic *mosaic, const Moments *moments, Lab mean, int glyph, Lab fg, Lab bg) {
    const Lab offset = bg - mean;
    const Lab contrast = fg - bg;
    const float cover = mosaic->cover[glyph / 4][glyph % 4];
    const float cover2 = mosaic->cover2[glyph / 4][glyph % 4];
    return float4_sum3(offset * offset * (float)CELL_POINTS +
                       contrast * (offset * (2 * cover) + contrast * cover2 - moment_of(moments, glyph) * 2));
}
