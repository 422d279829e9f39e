/* A rectangle of 8-bit sRGB pixels, as image files and terminals take them. It is a view: whoever made it owns the
 * pixels. */
#pragma once

#include "base/image.h"
#include "base/pool.h"

/* The colour is not premultiplied, and is black where alpha is 0. */
typedef struct Rgba8 {
    uint8_t r, g, b, a;
} Rgba8;

typedef struct Bitmap {
    int width, height;
    size_t stride; /* pixels from one row to the next */
    Rgba8 *pixels;
} Bitmap;

static inline Rgba8 *bitmap_row(const Bitmap *bitmap, int y) {
    return bitmap->pixels + (size_t)y * bitmap->stride;
}

static inline size_t bitmap_area(const Bitmap *bitmap) {
    return (size_t)bitmap->width * (size_t)bitmap->height;
}

static inline Bitmap bitmap_crop(const Bitmap *bitmap, int left, int top, int width, int height) {
    return (Bitmap){width, height, bitmap->stride, bitmap_row(bitmap, top) + left};
}

/* 0xRRGGBB. */
static inline uint32_t rgba8_key(Rgba8 pixel) {
    return (uint32_t)pixel.r << 16 | (uint32_t)pixel.g << 8 | pixel.b;
}

/* For formats in which a pixel is either there or not. */
static inline bool rgba8_is_solid(Rgba8 pixel) {
    return pixel.a >= 128;
}

static inline Lab lab_from_rgba8(Rgba8 pixel) {
    return lab_from_rgb(rgb_from_srgb8((Srgb8){pixel.r, pixel.g, pixel.b}));
}

/* Transparent. If memory runs out, the arena says so. */
Bitmap bitmap_create(Arena *arena, int width, int height);

/* With `has_alpha`, the image's fourth lane is its transparency and its colours are premultiplied. A bitmap that is
 * larger than the image repeats pixels. */
void bitmap_from_image(const Bitmap *bitmap, const Image *image, bool has_alpha, Pool *pool);

/* Both have one size. */
void bitmap_copy(const Bitmap *from, const Bitmap *to);

void bitmap_clear(const Bitmap *bitmap);
bool bitmap_is_opaque(const Bitmap *bitmap);
