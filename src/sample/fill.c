#include "sample/fill.h"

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
