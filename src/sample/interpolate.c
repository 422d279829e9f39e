/* Diamond and square steps (Fournier, Fussell and Carpenter, 1982), from the coarse lattice down to single points, each
 * steered along any edge. They work on square roots of the light, in which a guess between two colours is about as far
 * from both in L*a*b*. Most of a picture is smooth, and there the last two steps are a plain ramp. */
#include "sample/fill.h"

enum { CELL = 4, CELLS = TILE_SIZE / CELL };

/* Summed over the channels' roots. Corners that differ by less show no edge: it is about 10 ΔE, spread over a cell. */
static const float SMOOTH_CONTRAST = 0.25F;

/* A bit at the first point of each cell of a row. */
static const uint64_t CELL_STARTS = UINT64_C(0x1111111111111111);

typedef struct TileFill {
    const Lattice *lattice;
    Point origin;
    int width, height;     /* the last column and row */
    uint64_t rough[CELLS]; /* for each row of cells, the columns of points that need every step */
    Rgb points[TILE_SIZE + 1][TILE_SIZE + 1];
} TileFill;

enum { ROW = TILE_SIZE + 1 };

static Float4 span(const Rgb *middle, ptrdiff_t step) {
    return float4_abs(middle[step] - middle[-step]);
}

/* The middle of two crossing pairs. The pair that differs less lies along any edge there, and so counts for more. With
 * `looks_round`, the four pairs beside each have a say too. */
static inline Rgb between(const Rgb *at, ptrdiff_t a, ptrdiff_t b, bool looks_round) {
    Float4 spans_a = span(at, a);
    Float4 spans_b = span(at, b);
    if (looks_round) {
        spans_a += (span(at + a + b, a) + span(at + a - b, a)) + (span(at - a + b, a) + span(at - a - b, a));
        spans_b += (span(at + a + b, b) + span(at + a - b, b)) + (span(at - a + b, b) + span(at - a - b, b));
    }
    const float evenness = 0.02F;
    const float across_a = square(square(float4_sum3(spans_a) + evenness));
    const float across_b = square(square(float4_sum3(spans_b) + evenness));
    return float4_lerp(at[a] + at[-a], at[b] + at[-b], across_a / (across_a + across_b)) * 0.5F;
}

static uint64_t comb(int first, int step) {
    return UINT64_MAX / ((UINT64_C(1) << step) - 1) << first;
}

static uint64_t columns_before(int end) {
    return end < 64 ? (UINT64_C(1) << end) - 1 : UINT64_MAX;
}

static const uint64_t *traced_in(const TileFill *fill, int y) {
    return &fill->lattice->traced[lattice_word(fill->lattice, fill->origin.x, fill->origin.y + y)];
}

static Rgb sample_at(const TileFill *fill, int x, int y) {
    return float4_sqrt(fill->lattice->colors[lattice_index(fill->lattice, fill->origin.x + x, fill->origin.y + y)]);
}

/* Sets those of the columns that are traced, and returns the others. */
static uint64_t take_samples(TileFill *fill, int y, uint64_t columns) {
    const uint64_t traced = *traced_in(fill, y);
    for (uint64_t bits = columns & traced; bits; bits &= bits - 1)
        fill->points[y][__builtin_ctzll(bits)] = sample_at(fill, __builtin_ctzll(bits), y);
    return columns & ~traced;
}

static uint64_t columns_to_step(const TileFill *fill, int y, int first, int half) {
    return comb(first, 2 * half) &
           (half < CELL ? fill->rough[min_i(y, fill->height - 1) / CELL] : columns_before(fill->width));
}

static bool is_inland(const TileFill *fill, int x, int y, int margin) {
    return (x >= margin) & (x <= fill->width - margin) & (y >= margin) & (y <= fill->height - margin);
}

static void step_centers(TileFill *fill, int half) {
    for (int y = half; y < fill->height; y += 2 * half)
        for (uint64_t bits = take_samples(fill, y, columns_to_step(fill, y, half, half)); bits; bits &= bits - 1) {
            const int x = __builtin_ctzll(bits);
            fill->points[y][x] =
                between(&fill->points[y][x], half * (ROW + 1), half * (ROW - 1), is_inland(fill, x, y, 3 * half));
        }
}

static bool is_traced(const TileFill *fill, int x, int y) {
    return traced_in(fill, y)[x / 64] >> x % 64 & 1;
}

/* A point on the tile's border looks only along it, so the next tile comes to the same value. */
static void step_sides(TileFill *fill, int half) {
    for (int y = 0, first = half; y <= fill->height; y += half, first = half - first) {
        Rgb *row = fill->points[y];
        const bool is_border = y == 0 || y == fill->height;
        for (uint64_t bits = take_samples(fill, y, columns_to_step(fill, y, first, half) & ~UINT64_C(1)); bits;
             bits &= bits - 1) {
            const int x = __builtin_ctzll(bits);
            row[x] = is_border ? (row[x - half] + row[x + half]) * 0.5F
                               : between(&row[x], half, half * ROW, is_inland(fill, x, y, 2 * half));
        }
        for (int x = 0; first == 0 && x <= fill->width; x += fill->width)
            row[x] = is_traced(fill, x, y) ? sample_at(fill, x, y) : (row[x - half * ROW] + row[x + half * ROW]) * 0.5F;
    }
}

/* The cells of a row that have an edge between their corners, or a sample that is not one of those. */
static uint64_t find_rough(const TileFill *fill, int top) {
    uint64_t samples = (*traced_in(fill, top) | *traced_in(fill, top + CELL)) & ~CELL_STARTS;
    uint64_t on_sides = 0;
    for (int y = top + 1; y < top + CELL; y++) {
        samples |= *traced_in(fill, y);
        on_sides |= *traced_in(fill, y) >> CELL | traced_in(fill, y)[1] << (64 - CELL);
    }
    uint64_t rough = (samples | samples >> 1 | samples >> 2 | samples >> 3 | on_sides) & CELL_STARTS;
    for (int x = 0; x < fill->width; x += CELL) {
        const Rgb *middle = &fill->points[top + CELL / 2][x + CELL / 2];
        const Float4 contrast = span(middle, CELL / 2 * (ROW + 1)) + span(middle, CELL / 2 * (ROW - 1));
        rough |= (uint64_t)(float4_sum3(contrast) > 2 * SMOOTH_CONTRAST) << x;
    }
    return rough & columns_before(fill->width);
}

static inline void draw_ramp(const Rgb *corner, Rgb *out, size_t stride, bool as_light) {
    const Rgb down_left = (corner[CELL * ROW] - corner[0]) * (1.0F / CELL);
    const Rgb down_right = (corner[CELL * ROW + CELL] - corner[CELL]) * (1.0F / CELL);
    Rgb left = corner[0];
    Rgb across = (corner[CELL] - left) * (1.0F / CELL);
    const Rgb twist = (down_right - down_left) * (1.0F / CELL);
    for (size_t y = 0; y < CELL; y++, left += down_left, across += twist) {
        Rgb root = left;
        for (size_t x = 0; x < CELL; x++, root += across)
            out[y * stride + x] = as_light ? root * root : root;
    }
}

/* The steps in a rough cell read the cells round it. So do the picture's last, partial cells, which go the long way. */
static void prepare_cells(TileFill *fill, int width, int height) {
    const int rows = fill->height / CELL;
    uint64_t rough[CELLS + 2] = {0};
    for (int row = 0; row < rows; row++) {
        const uint64_t whole = (row + 1) * CELL <= height ? columns_before(width / CELL * CELL) : 0;
        rough[row + 1] = find_rough(fill, row * CELL) | (CELL_STARTS & ~whole & columns_before(fill->width));
        fill->rough[row] = rough[row + 1] * ((1U << CELL) - 1);
    }
    for (int row = 0; row < rows; row++) {
        const uint64_t near = rough[row] | rough[row + 1] | rough[row + 2];
        for (uint64_t bits = (near | near << CELL | near >> CELL) & ~rough[row + 1] & columns_before(fill->width); bits;
             bits &= bits - 1) {
            Rgb *corner = &fill->points[row * CELL][__builtin_ctzll(bits)];
            draw_ramp(corner, corner, ROW, false);
        }
    }
    Rgb *bottom = fill->points[fill->height];
    for (int x = 0; x < fill->width; x++)
        bottom[x] = float4_lerp(bottom[x - x % CELL], bottom[x - x % CELL + CELL], (float)(x % CELL) / CELL);
}

static void write_cells(const TileFill *fill, int width, int height, const Image *picture) {
    for (int top = 0; top < height; top += CELL) {
        const uint64_t rough = fill->rough[top / CELL] & columns_before(width);
        Rgb *out = image_row(picture, fill->origin.y + top) + fill->origin.x;
        for (uint64_t bits = CELL_STARTS & ~rough & columns_before(width); bits; bits &= bits - 1)
            draw_ramp(&fill->points[top][__builtin_ctzll(bits)], out + __builtin_ctzll(bits), picture->stride, true);
        for (int y = top; y < min_i(top + CELL, height); y++, out += picture->stride)
            for (uint64_t bits = rough; bits; bits &= bits - 1)
                out[__builtin_ctzll(bits)] =
                    fill->points[y][__builtin_ctzll(bits)] * fill->points[y][__builtin_ctzll(bits)];
    }
}

void fill_interpolated(const Lattice *lattice, Point origin, int spacing, const Image *picture) {
    const int width = min_i(TILE_SIZE, picture->width - origin.x);
    const int height = min_i(TILE_SIZE, picture->height - origin.y);
    TileFill fill;
    fill.lattice = lattice;
    fill.origin = origin;
    fill.width = (width + spacing - 1) / spacing * spacing;
    fill.height = (height + spacing - 1) / spacing * spacing;
    for (int y = 0; y <= fill.height; y += spacing)
        for (int x = 0; x <= fill.width; x += spacing)
            fill.points[y][x] = sample_at(&fill, x, y);
    for (int row = 0; row < CELLS; row++)
        fill.rough[row] = columns_before(fill.width);
    for (int half = spacing / 2; half > 0; half /= 2) {
        if (2 * half == CELL)
            prepare_cells(&fill, width, height);
        step_centers(&fill, half);
        step_sides(&fill, half);
    }
    write_cells(&fill, width, height, picture);
}
