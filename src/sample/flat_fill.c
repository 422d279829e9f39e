#include "sample/flat_fill.h"

/* A region all of whose pixels are traced keeps their own colours. */
static void fill_region(const SampleTile *tile, const Region *region, const Rgb *colors,
                        const uint32_t indices[TILE_PIXELS], const Image *picture) {
    const int size = level_size(region->level);
    const Offset corner = region->corner;
    Rgb sum = rgb_grey(0);
    int count = 0;
    for (int y = corner.y; y <= corner.y + size; y++)
        for (int x = corner.x; x <= corner.x + size; x++)
            if (tile_bits_have(&tile->traced, x, y)) {
                sum += colors[indices[tile_pixel(x, y)]];
                count++;
            }
    const bool is_traced = count == (size + 1) * (size + 1);
    for (int y = corner.y; y < min_i(corner.y + size, tile->height); y++)
        for (int x = corner.x; x < min_i(corner.x + size, tile->width); x++)
            image_row(picture, tile->origin.y + y)[tile->origin.x + x] =
                is_traced ? colors[indices[tile_pixel(x, y)]] : sum / (float)count;
}

void fill_flat(const SampleTile *tile, const Rgb *colors, const Image *picture) {
    uint32_t indices[TILE_PIXELS] = {0};
    for (const TileSample *sample = tile->samples; sample < tile->samples + tile->sample_count; sample++)
        indices[tile_pixel(sample->at.x, sample->at.y)] = sample->index;
    for (size_t i = 0; i < tile->region_count; i++)
        fill_region(tile, &tile->regions[i], colors, indices, picture);
}
