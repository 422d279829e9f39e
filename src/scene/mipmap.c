#include "scene/mipmap.h"

static Rgb decode(const Mipmap *mipmap, Texel texel) {
    const float *linear = mipmap->linear;
    return (Rgb){linear[texel.color.r], linear[texel.color.g], linear[texel.color.b],
                 (float)texel.alpha * (1.0F / 255)};
}

static Texel encode(const Mipmap *mipmap, Rgb color) {
    const Int4 codes = __builtin_convertvector(color * 255 + 0.5F, Int4);
    const Srgb8 numbers = {(uint8_t)codes[0], (uint8_t)codes[1], (uint8_t)codes[2]};
    return (Texel){mipmap->holds_numbers ? numbers : srgb8_from_rgb(color), (uint8_t)codes[3]};
}

static Rgb fetch(const Mipmap *mipmap, const MipLevel *level, int x, int y) {
    return decode(mipmap, level->texels[(size_t)y * (size_t)level->width + (size_t)x]);
}

Rgb mipmap_sample(const Mipmap *mipmap, int level_index, float u, float v) {
    const MipLevel *level = &mipmap->levels[level_index];
    const float x = saturate(u - (float)floor_to_int(u)) * (float)level->width - 0.5F;
    const float y = (1 - saturate(v - (float)floor_to_int(v))) * (float)level->height - 0.5F;
    const int column = floor_to_int(x);
    const int row = floor_to_int(y);
    const int left = column < 0 ? level->width - 1 : column;
    const int top = row < 0 ? level->height - 1 : row;
    const int right = column + 1 < level->width ? column + 1 : 0;
    const int bottom = row + 1 < level->height ? row + 1 : 0;
    const float across = x - (float)column;
    const Rgb upper = float4_lerp(fetch(mipmap, level, left, top), fetch(mipmap, level, right, top), across);
    const Rgb lower = float4_lerp(fetch(mipmap, level, left, bottom), fetch(mipmap, level, right, bottom), across);
    return float4_lerp(upper, lower, y - (float)row);
}

static void copy_premultiplied(Mipmap *mipmap, const uint8_t *rgba, size_t count) {
    for (size_t i = 0; i < count; i++, rgba += 4) {
        const Texel straight = {{rgba[0], rgba[1], rgba[2]}, rgba[3]};
        const Rgb color = decode(mipmap, straight);
        mipmap->has_holes |= straight.alpha < 255;
        mipmap->levels[0].texels[i] =
            straight.alpha == 255 ? straight : encode(mipmap, color * (Rgb){color[3], color[3], color[3], 1});
    }
}

/* Sampling at each new texel's centre averages four old ones, and copes with odd sizes. */
static void halve(Mipmap *mipmap, int index) {
    const MipLevel *level = &mipmap->levels[index];
    Texel *texel = level->texels;
    for (int y = 0; y < level->height; y++)
        for (int x = 0; x < level->width; x++)
            *texel++ = encode(mipmap, mipmap_sample(mipmap, index - 1, ((float)x + 0.5F) / (float)level->width,
                                                    1 - ((float)y + 0.5F) / (float)level->height));
}

static bool build_levels(const uint8_t *rgba, int width, int height, Arena *arena, Mipmap *mipmap_out) {
    for (int code = 0; code < 256; code++)
        mipmap_out->linear[code] = mipmap_out->holds_numbers ? (float)code / 255 : linear_from_srgb((float)code / 255);
    for (int index = 0;; index++) {
        const size_t count = (size_t)width * (size_t)height;
        mipmap_out->levels[index] = (MipLevel){width, height, ARENA_ARRAY(arena, Texel, count)};
        mipmap_out->level_count = index + 1;
        if (arena->failed)
            return false;
        if (index == 0 && mipmap_out->holds_numbers)
            memcpy(mipmap_out->levels[0].texels, rgba, count * sizeof(Texel));
        else if (index == 0)
            copy_premultiplied(mipmap_out, rgba, count);
        else
            halve(mipmap_out, index);
        if (count == 1)
            return true;
        width = max_i(width / 2, 1);
        height = max_i(height / 2, 1);
    }
}

bool mipmap_build(const uint8_t *rgba, int width, int height, Arena *arena, Mipmap *mipmap_out) {
    *mipmap_out = (Mipmap){0};
    return build_levels(rgba, width, height, arena, mipmap_out);
}

bool mipmap_build_numbers(const uint8_t *rgba, int width, int height, Arena *arena, Mipmap *mipmap_out) {
    *mipmap_out = (Mipmap){.holds_numbers = true};
    return build_levels(rgba, width, height, arena, mipmap_out);
}
