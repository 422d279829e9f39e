/* An image for texturing, with its halvings (Williams, "Pyramidal Parametrics", 1983). */
#pragma once

#include "base/arena.h"
#include "base/color.h"

enum { MIPMAP_MAX_SIDE = 16384, MIPMAP_MAX_LEVELS = 15 };

typedef struct Texel {
    Srgb8 color; /* multiplied by alpha, in linear light */
    uint8_t alpha;
} Texel;

typedef struct MipLevel {
    int width, height;
    Texel *texels; /* top row first */
} MipLevel;

typedef struct Mipmap {
    int level_count;
    bool has_holes, holds_numbers;
    MipLevel levels[MIPMAP_MAX_LEVELS];
    int32_t first_texels[MIPMAP_MAX_LEVELS]; /* of each level, as they are all in one array */
    float linear[256];                       /* of each code */
} Mipmap;

/* From 8-bit sRGB with straight alpha, four bytes a pixel. False if memory ran out. */
bool mipmap_build(const uint8_t *rgba, int width, int height, Arena *arena, Mipmap *mipmap_out);

/* The same for an image of numbers, such as a normal map: each of its four channels is a share of 255. */
bool mipmap_build_numbers(const uint8_t *rgba, int width, int height, Arena *arena, Mipmap *mipmap_out);

/* Of the whole image. The fourth lane is alpha. */
Rgb mipmap_mean(const Mipmap *mipmap);
