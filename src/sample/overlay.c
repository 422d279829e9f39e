#include "sample/overlay.h"

/* Darkens what is light and lightens what is dark, so that borders show on anything. */
static void mark_border(Rgb *pixel) {
    *pixel = rgb_luminance(*pixel) > 0.06F ? *pixel * 0.3F : *pixel + rgb(0.05F, 0.09F, 0.14F);
}

static void mark_sample(Rgb *pixel) {
    *pixel = float4_lerp(*pixel, rgb(1, 0.75F, 0.1F), 0.85F);
}

static Rgb *pixel_of(const SampleTile *tile, int x, int y, const Image *picture) {
    return &image_row(picture, tile->origin.y + y)[tile->origin.x + x];
}

/* A region of 2x2 pixels that has its centre is all border, and is left clear. */
void overlay_regions(const SampleTile *tile, const Image *picture) {
    for (const Region *region = tile->regions; region < tile->regions + tile->region_count; region++) {
        const int size = region->level == 0 && region->has_inner_samples ? 0 : level_size(region->level);
        for (int x = region->corner.x; x < min_i(region->corner.x + size, tile->width); x++)
            mark_border(pixel_of(tile, x, region->corner.y, picture));
        for (int y = region->corner.y + 1; y < min_i(region->corner.y + size, tile->height); y++)
            mark_border(pixel_of(tile, region->corner.x, y, picture));
    }
}

/* Where there is room, a mark is a quarter of a cell: a single pixel would be lost in a terminal. */
void overlay_samples(const SampleTile *tile, const Image *picture) {
    for (int y = 0; y < tile->height; y++)
        for (int x = 0; x < tile->width; x++) {
            const int level = tile->regions[tile_owner(tile, (unsigned)x, (unsigned)y)].level;
            const int width = level >= 2 ? 2 : 1;
            const int height = level >= 3 ? 4 : width;
            bool is_marked = false;
            for (int i = 0; i < width * height; i++)
                is_marked |= tile_bits_have(&tile->traced, x - x % width + i % width, y - y % height + i / width);
            if (is_marked)
                mark_sample(pixel_of(tile, x, y, picture));
        }
}

/* Whether one of `samples`, spread evenly over `pixels`, falls in this pixel. */
static bool holds_sample(int pixel, int pixels, int samples) {
    return (2 * pixel * samples + pixels - 1) / (2 * pixels) != (2 * (pixel + 1) * samples + pixels - 1) / (2 * pixels);
}

void overlay_even_samples(const Image *small, Point origin, const Image *picture) {
    for (int y = origin.y; y < min_i(origin.y + TILE_SIZE, picture->height); y++)
        for (int x = origin.x; x < min_i(origin.x + TILE_SIZE, picture->width); x++)
            if (holds_sample(x, picture->width, small->width) && holds_sample(y, picture->height, small->height))
                mark_sample(&image_row(picture, y)[x]);
}
