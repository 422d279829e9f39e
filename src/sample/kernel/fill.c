/* From a tile's samples to all its pixels: first the borders of the regions, and then what is inside each. It works on
 * square roots of the light, in which a guess between two colours is about as far from both in L*a*b*. */
#include "base/kernel_set.h"
#include "base/lanes_memory.h"
#include "sample/kernel.h"

FillTile WITH_SET(fill_tile, KERNEL_SET);

/* Here a vector is a few pixels of a row, each with its four channels. */
enum { RUN = LANE_COUNT / 4 };

/* Of 255. With less, the region's direction would hardly show. */
enum { LEAST_COHERENCE = 32 };

/* The share of a pixel's light that comes from its four neighbours, when edges are softened. */
static const float SOFTNESS = 0.2F;

/* The fourth channel is transparency. Its complement fades as the colours do, so that is what has its root taken. */
#define ROOT_SIGNS ((Float4){1, 1, 1, -1})
#define ROOT_OFFSETS ((Float4){0, 0, 0, 1})

enum { CANVAS_STRIDE = TILE_SIZE + 4 };

typedef struct Canvas {
    alignas(CACHE_LINE) Rgb roots[TILE_SIDE * CANVAS_STRIDE];
} Canvas;

KERNEL_INLINE Lanes run_splat(Rgb color) {
#if LANE_COUNT == 16
    return _mm512_broadcast_f32x4(color);
#elif LANE_COUNT == 8
    return _mm256_set_m128(color, color);
#else
    return color;
#endif
}

KERNEL_INLINE Lanes run_load(const Rgb *pixels) {
    return lanes_load((const float *)pixels);
}

KERNEL_INLINE void run_store(Rgb *pixels_out, Lanes run) {
    lanes_store((float *)pixels_out, run);
}

/* The column of each lane, for a run that starts at `x`. */
KERNEL_INLINE Lanes run_columns(int x) {
    return lanes_from_ints(lanes_index() >> 2) + (float)x;
}

KERNEL_INLINE Lanes run_lerp(Lanes a, Lanes b, Lanes share) {
    return lanes_madd(b - a, share, a);
}

KERNEL_INLINE Rgb *canvas_at(Canvas *canvas, int x, int y) {
    return &canvas->roots[y * CANVAS_STRIDE + x];
}

KERNEL_INLINE Rgb *corner_of(Canvas *canvas, const Region *region) {
    return canvas_at(canvas, region->corner.x, region->corner.y);
}

/* All but its right and bottom sides, for a region with no samples but its corners. */
KERNEL_INLINE void draw_ramp(Rgb *corner, int size) {
    const float step = 1 / (float)size;
    const Lanes corners[4] = {run_splat(corner[0]), run_splat(corner[size]), run_splat(corner[size * CANVAS_STRIDE]),
                              run_splat(corner[size * CANVAS_STRIDE + size])};
    for (int x = 0; x < size; x += RUN) {
        const Lanes top = run_lerp(corners[0], corners[1], run_columns(x) * step);
        const Lanes fall = (run_lerp(corners[2], corners[3], run_columns(x) * step) - top) * step;
        Lanes run = top;
        for (int y = 0; y < size; y++, run += fall)
            run_store(&corner[y * CANVAS_STRIDE + x], run);
    }
}

KERNEL_INLINE void draw_side(Rgb *start, ptrdiff_t stride, uint32_t samples, int size) {
    const uint64_t all = samples | UINT64_C(1) << size;
    for (int at = 1; at < size; at++) {
        const int before = 63 - __builtin_clzll(all & ((UINT64_C(2) << at) - 1));
        const int after = before + 1 + __builtin_ctzll(all >> before >> 1);
        start[at * stride] =
            float4_lerp(start[before * stride], start[after * stride], (float)(at - before) / (float)(after - before));
    }
}

KERNEL_INLINE void draw_top_and_left(Rgb *corner, const Region *region, int size) {
    draw_side(corner, 1, region->samples[0], size);
    draw_side(corner + size * CANVAS_STRIDE, -CANVAS_STRIDE, region->samples[3], size);
}

KERNEL_INLINE bool is_ramp(const Region *region) {
    return (region->samples[0] | region->samples[1] | region->samples[2] | region->samples[3]) == 1;
}

/* Each region draws its top and left, and leaves the other sides to its neighbours unless it has none. */
static void draw_borders(const SampleTile *tile, Canvas *canvas) {
    for (const Region *region = tile->regions; region < tile->regions + tile->region_count; region++) {
        Rgb *corner = corner_of(canvas, region);
        const int size = level_size(region->level);
        if (size == 2)
            draw_top_and_left(corner, region, 2);
        else if (is_ramp(region) && !region->has_inner_samples)
            draw_ramp(corner, size);
        else
            draw_top_and_left(corner, region, size);
        if (region->corner.x + size >= tile->width || region->corner.y + size >= tile->height) {
            draw_side(corner + size, CANVAS_STRIDE, region->samples[1], size);
            draw_side(corner + size * CANVAS_STRIDE + size, -1, region->samples[2], size);
        }
    }
}

/* A mix of the ramp across and the ramp down, in which the one whose ends are nearer counts for more. */
KERNEL_INLINE void draw_patch(Rgb *corner, int size) {
    const float step = 1 / (float)size;
    for (int x = 0; x < size; x += RUN) {
        const Lanes top = run_load(&corner[x]);
        const Lanes bottom = run_load(&corner[size * CANVAS_STRIDE + x]);
        const Lanes across = run_columns(x) * step;
        for (int y = 1; y < size; y++) {
            Rgb *row = &corner[y * CANVAS_STRIDE];
            const float down = (float)y * step;
            const Lanes share = across * (1 - across) / (across * (1 - across) + down * (1 - down));
            run_store(&row[x], run_lerp(run_lerp(run_splat(row[0]), run_splat(row[size]), across),
                                        run_lerp(top, bottom, lanes_splat(down)), share));
        }
    }
}

/* At each pixel and halfway to the next. */
KERNEL_INLINE void read_border(const Rgb *corner, int size, Rgb halves_out[2 * SIDES * MAX_REGION_SIZE]) {
    static const int STRIDES[SIDES] = {1, CANVAS_STRIDE, -1, -CANVAS_STRIDE};
    Rgb color = *corner;
    for (int side = 0; side < SIDES; side++)
        for (int i = 0; i < size; i++) {
            corner += STRIDES[side];
            *halves_out++ = color;
            *halves_out++ = (color + *corner) * 0.5F;
            color = *corner;
        }
}

KERNEL_INLINE Lanes run_gather(const Rgb *colors, const uint8_t indices[RUN]) {
    const void *at[LANE_COUNT];
    for (int i = 0; i < RUN; i++)
        at[4 * i] = &colors[indices[i]];
    return every_fourth_row(at, 0, 4);
}

/* Each of a run's numbers, four times. */
KERNEL_INLINE Lanes run_spread(const float numbers[RUN]) {
#if LANE_COUNT == 16
    return _mm512_permutexvar_ps((__m512i)(lanes_index() >> 2), _mm512_castps128_ps512(_mm_loadu_ps(numbers)));
#elif LANE_COUNT == 8
    return _mm256_set_m128(float4_splat(numbers[1]), float4_splat(numbers[0]));
#else
    return lanes_splat(numbers[0]);
#endif
}

/* Blends in the colours from the two ends of each pixel's chord. */
KERNEL_INLINE void draw_edges(Rgb *corner, int level, const Region *region, const ChordTables *chords) {
    const int size = level_size(level);
    Rgb border[2 * SIDES * MAX_REGION_SIZE];
    read_border(corner, size, border);
    const Lanes weight = lanes_splat((float)region->coherence * (1.0F / 255));
    const ChordGroup *groups = chords->through_pixels[level] + region->direction * chord_groups_in(level);
    for (int y = 1; y < size; y++, groups += size / CHORD_GROUP)
        for (int x = 0; x < size; x += RUN) {
            const ChordGroup *group = &groups[x / CHORD_GROUP];
            const int first = x % CHORD_GROUP;
            const Lanes along = run_lerp(run_gather(border, &group->ends[0][first]),
                                         run_gather(border, &group->ends[1][first]), run_spread(&group->shares[first]));
            Rgb *pixels = &corner[y * CANVAS_STRIDE + x];
            run_store(pixels, run_lerp(run_load(pixels), along, weight));
        }
}

KERNEL_INLINE void draw_centre(Rgb *corner, const Region *region, const ChordTables *chords) {
    Rgb border[2 * SIDES * MAX_REGION_SIZE];
    read_border(corner, 2, border);
    const ChordGroup *group = &chords->through_pixels[0][region->direction];
    const Rgb mean = ((border[2] + border[6]) + (border[10] + border[14])) * 0.25F;
    corner[CANVAS_STRIDE + 1] = float4_lerp(mean, (border[group->ends[0][1]] + border[group->ends[1][1]]) * 0.5F,
                                            (float)region->coherence * (1.0F / 255));
}

enum { MAX_INNER_SAMPLES = (MAX_REGION_SIZE - 1) * (MAX_REGION_SIZE - 1) };

typedef struct InnerSample {
    Rgb root;
    int x, y;
} InnerSample;

/* Shepard's inverse-distance weights, in which what the border alone suggests counts as a sample on the border. */
static void draw_with_inner_samples(const SampleTile *tile, Rgb *corner, const Region *region) {
    const int size = level_size(region->level);
    InnerSample samples[MAX_INNER_SAMPLES];
    size_t count = 0;
    for (int y = 1; y < size; y++)
        for (int x = 1; x < size; x++)
            if (tile_bits_have(&tile->traced, region->corner.x + x, region->corner.y + y))
                samples[count++] = (InnerSample){corner[y * CANVAS_STRIDE + x], x, y};
    draw_patch(corner, size);
    for (size_t i = 0; i < count; i++)
        samples[i].root -= corner[samples[i].y * CANVAS_STRIDE + samples[i].x];
    for (int y = 1; y < size; y++)
        for (int x = 1; x < size; x++) {
            float total = 1 / square((float)min_i(min_i(x, size - x), min_i(y, size - y)));
            Rgb change = {0};
            for (const InnerSample *sample = samples; sample < samples + count; sample++) {
                const float weight = 1 / (square((float)(x - sample->x)) + square((float)(y - sample->y)) + 1e-9F);
                change += sample->root * weight;
                total += weight;
            }
            corner[y * CANVAS_STRIDE + x] += change / total;
        }
}

KERNEL_INLINE void draw_inside(Rgb *corner, int level, const Region *region, const ChordTables *chords) {
    if (!is_ramp(region))
        draw_patch(corner, level_size(level));
    if (region->coherence > LEAST_COHERENCE)
        draw_edges(corner, level, region, chords);
}

/* The small regions are many, and get loops of known lengths. */
static void draw_insides(const SampleTile *tile, Canvas *canvas, const ChordTables *chords) {
    for (const Region *region = tile->regions; region < tile->regions + tile->region_count; region++) {
        Rgb *corner = corner_of(canvas, region);
        if (region->has_inner_samples && region->level > 0)
            draw_with_inner_samples(tile, corner, region);
        else if (region->level > 2)
            draw_inside(corner, region->level, region, chords);
        else if (region->level == 2)
            draw_inside(corner, 2, region, chords);
        else if (region->level == 1)
            draw_inside(corner, 1, region, chords);
        else if (!region->has_inner_samples)
            draw_centre(corner, region, chords);
    }
}

/* The sum of the pixels to the left and to the right of each of a run's. */
KERNEL_INLINE Lanes run_sides(Lanes before, Lanes own, Lanes after) {
#if LANE_COUNT == 16
    return (Lanes)_mm512_alignr_epi32((__m512i)own, (__m512i)before, 12) +
           (Lanes)_mm512_alignr_epi32((__m512i)after, (__m512i)own, 4);
#elif LANE_COUNT == 8
    return _mm256_permute2f128_ps(before, own, 0x21) + _mm256_permute2f128_ps(own, after, 0x21);
#else
    (void)own;
    return before + after;
#endif
}

/* A picture is too large for the caches, and going round them is three times as fast. */
KERNEL_INLINE void run_stream(Rgb *pixels_out, Lanes run) {
#if defined(KERNEL_USES_AVX) || defined(KERNEL_USES_SSE)
    INTRINSIC(stream)((float *)pixels_out, run);
#else
    run_store(pixels_out, run);
#endif
}

KERNEL_INLINE void finish_streaming(void) {
#if defined(KERNEL_USES_AVX) || defined(KERNEL_USES_SSE)
    _mm_sfence();
#endif
}

KERNEL_INLINE Lanes light_at(const Rgb *roots) {
    return lanes_square(run_load(roots));
}

/* One ray a pixel leaves steps in an edge. Giving each pixel a little of its neighbours' light brings it nearer to the
 * mean over its area. A tile has no pixels to its left or above it, and repeats its own there. */
KERNEL_INLINE void write_row(const Rgb *roots, const Rgb *above, int width, float softness, Rgb *row_out) {
    const int streamed = (uintptr_t)row_out % CACHE_LINE == 0 ? width / 4 * 4 : 0;
    Lanes before = lanes_square(run_splat(roots[0]));
    Lanes own = light_at(roots);
    for (int x = 0; x < width; x += RUN) {
        const Lanes after = light_at(&roots[x + RUN]);
        const Lanes round = run_sides(before, own, after) + (light_at(&above[x]) + light_at(&roots[x + CANVAS_STRIDE]));
        const Lanes light = lanes_madd(lanes_madd(own, lanes_splat(-4), round), lanes_splat(softness / 4), own);
        const Lanes run = lanes_madd(light, run_splat(ROOT_SIGNS), run_splat(ROOT_OFFSETS));
        if (x < streamed) {
            run_stream(&row_out[x], run);
        } else {
            Rgb pixels[RUN];
            run_store(pixels, run);
            for (int i = 0; i < min_i(RUN, width - x); i++)
                row_out[x + i] = pixels[i];
        }
        before = own;
        own = after;
    }
}

void WITH_SET(fill_tile, KERNEL_SET)(const SampleTile *tile, const Rgb *colors, const ChordTables *chords, bool softens,
                                     const Image *picture) {
    Canvas canvas;
    for (int y = 0; y <= tile->height; y++) /* a run reads past the last column, where stray bits could be slow */
        memset(canvas_at(&canvas, TILE_SIDE, y), 0, (CANVAS_STRIDE - TILE_SIDE) * sizeof(Rgb));
    for (const TileSample *sample = tile->samples; sample < tile->samples + tile->sample_count; sample++)
        *canvas_at(&canvas, sample->at.x, sample->at.y) =
            float4_sqrt(float4_max(colors[sample->index] * ROOT_SIGNS + ROOT_OFFSETS, float4_splat(0)));
    draw_borders(tile, &canvas);
    draw_insides(tile, &canvas, chords);
    for (int y = 0; y < tile->height; y++)
        write_row(canvas_at(&canvas, 0, y), canvas_at(&canvas, 0, max_i(y - 1, 0)), tile->width, softens ? SOFTNESS : 0,
                  image_row(picture, tile->origin.y + y) + tile->origin.x);
    finish_streaming();
}
