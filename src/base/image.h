/* A rectangle of linear colours. The image is a view: whoever made it owns the pixels. */
#pragma once

#include "base/arena.h"
#include "base/color.h"

typedef struct Image {
    int width, height;
    size_t stride; /* pixels from one row to the next */
    Rgb *pixels;   /* top row first */
} Image;

static inline Rgb *image_row(const Image *image, int y) {
    return image->pixels + (size_t)y * image->stride;
}

static inline size_t image_area(const Image *image) {
    return (size_t)image->width * (size_t)image->height;
}

/* Black. If memory runs out, the arena says so. */
Image image_create(Arena *arena, int width, int height);

/* The mean of the squared ΔE between two images of one size. */
double image_mean_distance2(const Image *a, const Image *b);
