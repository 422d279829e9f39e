#include "sample/overlay.h"

/* Darkens what is light and lightens what is dark, so that borders show on anything. */
static void mark_border(Rgb *point) {
    *point = rgb_luminance(*point) > 0.06F ? *point * 0.3F : *point + rgb(0.05F, 0.09F, 0.14F);
}

static void mark_sample(Rgb *point) {
    *point = float4_lerp(*point, rgb(1, 0.75F, 0.1F), 0.85F);
}

void overlay_regions(const RegionTree *tree, Point origin, const Image *picture) {
    for (unsigned square = 0; square < TILE_SQUARES; square += squares_at_level(tree->levels[square])) {
        if (tree->levels[square] > TOP_LEVEL)
            continue;
        const Region region = region_of(origin, square, tree->levels[square]);
        for (int x = region.x; x < min_i(region.x + region.width, picture->width); x++)
            mark_border(&image_row(picture, region.y)[x]);
        for (int y = region.y + 1; y < min_i(region.y + region.height, picture->height); y++)
            mark_border(&image_row(picture, y)[region.x]);
    }
}

/* Where there is room, a mark is a quarter of a cell: a single point would be lost in a terminal. */
void overlay_samples(const Lattice *lattice, const RegionTree *tree, Point origin, const Image *picture) {
    for (int y = origin.y; y < min_i(origin.y + TILE_SIZE, picture->height); y++)
        for (int x = origin.x; x < min_i(origin.x + TILE_SIZE, picture->width); x++) {
            const int level = tree->levels[square_at((unsigned)(x - origin.x), (unsigned)(y - origin.y))];
            const int width = level >= 4 && level <= TOP_LEVEL ? 2 : 1;
            const int height = level >= 6 && level <= TOP_LEVEL ? 4 : width;
            bool is_marked = false;
            for (int row = y - y % height; row < y - y % height + height; row++)
                is_marked |= lattice_row(lattice, x - x % width, row, width) != 0;
            if (is_marked)
                mark_sample(&image_row(picture, y)[x]);
        }
}

/* Whether one of `samples`, spread evenly over `points`, falls in this point. */
static bool holds_sample(int point, int points, int samples) {
    return (2 * point * samples + points - 1) / (2 * points) != (2 * (point + 1) * samples + points - 1) / (2 * points);
}

void overlay_even_samples(const Image *small, Point origin, const Image *picture) {
    for (int y = origin.y; y < min_i(origin.y + TILE_SIZE, picture->height); y++)
        for (int x = origin.x; x < min_i(origin.x + TILE_SIZE, picture->width); x++)
            if (holds_sample(x, picture->width, small->width) && holds_sample(y, picture->height, small->height))
                mark_sample(&image_row(picture, y)[x]);
}
