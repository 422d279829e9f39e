/* Reads PNG, JPEG, TGA, BMP, GIF, PNM and Radiance files through stb_image, and WebP through libwebp. Without the
 * library, a call fails and says so. */
#pragma once

#include "base/file.h"
#include "base/image.h"
#include "scene/mipmap.h"

enum { IMAGE_MAX_FILE_BYTES = 1 << 30 };

#ifdef HAVE_WEBP
#define IMAGE_READS_WEBP true
#else
#define IMAGE_READS_WEBP false
#endif

/* 8-bit sRGB with straight alpha, top row first. free(rgba) releases it. */
typedef struct Pixels {
    uint8_t *rgba;
    int width, height;
    bool has_alpha;
} Pixels;

/* `name` is for messages. */
bool image_decode(const char *name, FileData file, Pixels *pixels_out, Error *error);
bool image_read(const char *path, Pixels *pixels_out, Error *error);

/* One 16-bit number for each pixel, top row first. free(values) releases it. */
typedef struct GreyPixels16 {
    uint16_t *values;
    int width, height;
} GreyPixels16;

/* For pictures of depth. It refuses those of 8 bits, and those with a longer side than that. */
bool image_read_grey16(const char *path, int longest_side, GreyPixels16 *pixels_out, Error *error);

/* In linear light, and not limited to the display's range. */
bool image_read_radiance(const char *path, Arena *arena, Image *image_out, Error *error);
