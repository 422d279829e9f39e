#include "sample/fill.h"

#include <string.h>

typedef struct Patch {
    const Lattice *lattice;
    Point origin;
    int width, height; /* the last column and row */
    Rgb points[TILE_SIZE + 1][TILE_SIZE + 1];
} Patch;

/* The middle of two crossing pairs. The pair that differs less lies along any edge there, and so counts for more. */
static Rgb between(Rgb a1, Rgb a2, Rgb b1, Rgb b2) {
    const float evenness = 0.004F;
    const float across_a = float4_sum3(float4_abs(a1 - a2)) + evenness;
    const float across_b = float4_sum3(float4_abs(b1 - b2)) + evenness;
    return float4_lerp(a1 + a2, b1 + b2, across_a / (across_a + across_b)) * 0.5F;
}

/* Puts samples in place of guesses, at `first` and each `step`-th point after it. */
static void restore_samples(Patch *patch, int y, int first, int step) {
    const Lattice *lattice = patch->lattice;
    const uint64_t *words = &lattice->traced[lattice_word(lattice, patch->origin.x, patch->origin.y + y)];
    const Rgb *samples = &lattice->colors[lattice_index(lattice, patch->origin.x, patch->origin.y + y)];
    const uint64_t comb = UINT64_MAX / ((UINT64_C(1) << step) - 1) << first;
    for (uint64_t bits = words[0] & comb; bits; bits &= bits - 1)
        patch->points[y][__builtin_ctzll(bits)] = samples[__builtin_ctzll(bits)];
    if (first == 0 && words[1] & 1)
        patch->points[y][TILE_SIZE] = samples[TILE_SIZE];
}

static void fill_centers(Patch *patch, int half) {
    for (int y = half; y < patch->height; y += 2 * half) {
        const Rgb *above = patch->points[y - half];
        const Rgb *below = patch->points[y + half];
        for (int x = half; x < patch->width; x += 2 * half)
            patch->points[y][x] = between(above[x - half], below[x + half], above[x + half], below[x - half]);
        restore_samples(patch, y, half, 2 * half);
    }
}

/* A point on the tile's border looks only along it, so the next tile comes to the same value. */
static void fill_sides(Patch *patch, int half) {
    for (int y = 0, first = half; y <= patch->height; y += half, first = half - first) {
        Rgb *row = patch->points[y];
        if (y == 0 || y == patch->height) {
            for (int x = half; x < patch->width; x += 2 * half)
                row[x] = (row[x - half] + row[x + half]) * 0.5F;
        } else {
            const Rgb *above = patch->points[y - half];
            const Rgb *below = patch->points[y + half];
            for (int x = first ? half : 2 * half; x < patch->width; x += 2 * half)
                row[x] = between(row[x - half], row[x + half], above[x], below[x]);
            for (int x = 0; first == 0 && x <= patch->width; x += patch->width)
                row[x] = (above[x] + below[x]) * 0.5F;
        }
        restore_samples(patch, y, first, 2 * half);
    }
}

/* Diamond and square steps (Fournier, Fussell and Carpenter, 1982), from the coarse lattice down to single points. */
void fill_interpolated(const Lattice *lattice, Point origin, int spacing, const Image *picture) {
    const int width = min_i(TILE_SIZE, picture->width - origin.x);
    const int height = min_i(TILE_SIZE, picture->height - origin.y);
    Patch patch;
    patch.lattice = lattice;
    patch.origin = origin;
    patch.width = (width + spacing - 1) / spacing * spacing;
    patch.height = (height + spacing - 1) / spacing * spacing;
    for (int y = 0; y <= patch.height; y += spacing)
        restore_samples(&patch, y, 0, spacing);
    for (int half = spacing / 2; half > 0; half /= 2) {
        fill_centers(&patch, half);
        fill_sides(&patch, half);
    }
    for (int y = 0; y < height; y++)
        memcpy(image_row(picture, origin.y + y) + origin.x, patch.points[y], (size_t)width * sizeof(Rgb));
}

static Rgb mean_color(const Lattice *lattice, Region region) {
    Rgb sum = rgb_grey(0);
    float count = 0;
    for (int y = region.y; y <= region.y + region.height; y++)
        for (uint64_t bits = lattice_row(lattice, region.x, y, region.width + 1); bits; bits &= bits - 1, count++)
            sum += lattice->colors[lattice_index(lattice, region.x + __builtin_ctzll(bits), y)];
    return sum / count;
}

void fill_flat(const Lattice *lattice, Point origin, const RegionTree *tree, const Image *picture) {
    for (unsigned square = 0; square < TILE_SQUARES; square += squares_at_level(tree->levels[square])) {
        const int level = tree->levels[square];
        if (level == LEVEL_OUTSIDE)
            continue;
        const Region region = region_of(origin, square, level == LEVEL_DONE ? 0 : level);
        const Rgb mean = mean_color(lattice, region);
        for (int y = region.y; y < min_i(region.y + region.height, picture->height); y++)
            for (int x = region.x; x < min_i(region.x + region.width, picture->width); x++) {
                const bool own_color = level == LEVEL_DONE && lattice_has(lattice, x, y);
                image_row(picture, y)[x] = own_color ? lattice->colors[lattice_index(lattice, x, y)] : mean;
            }
    }
}

void fill_traced(const Lattice *lattice, Point origin, const Image *picture) {
    for (int y = origin.y; y < min_i(origin.y + TILE_SIZE, picture->height); y++)
        for (int x = origin.x; x < min_i(origin.x + TILE_SIZE, picture->width); x++)
            if (lattice_has(lattice, x, y))
                image_row(picture, y)[x] = lattice->colors[lattice_index(lattice, x, y)];
}
