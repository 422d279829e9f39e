#include "scene/mipmap.h"

#include "base/vec.h"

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

Rgb mipmap_mean(const Mipmap *mipmap) {
    return fetch(mipmap, &mipmap->levels[mipmap->level_count - 1], 0, 0);
}

/* Bilinear, at a place that is given in texels and lies between their centres. */
static Rgb interpolate(const Mipmap *mipmap, const MipLevel *level, float x, float y) {
    const int left = (int)x;
    const int top = (int)y;
    const int right = min_i(left + 1, level->width - 1);
    const int bottom = min_i(top + 1, level->height - 1);
    const float across = x - (float)left;
    const Rgb upper = float4_lerp(fetch(mipmap, level, left, top), fetch(mipmap, level, right, top), across);
    const Rgb lower = float4_lerp(fetch(mipmap, level, left, bottom), fetch(mipmap, level, right, bottom), across);
    return float4_lerp(upper, lower, y - (float)top);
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
    const MipLevel *finer = level - 1;
    const Vec2 step = {(float)finer->width / (float)level->width, (float)finer->height / (float)level->height};
    Texel *texel = level->texels;
    for (int y = 0; y < level->height; y++)
        for (int x = 0; x < level->width; x++)
            *texel++ = encode(mipmap, interpolate(mipmap, finer, ((float)x + 0.5F) * step.x - 0.5F,
                                                  ((float)y + 0.5F) * step.y - 0.5F));
}

/* Sets the sizes of the levels, and returns how many texels they have in all. */
static size_t lay_out_levels(int width, int height, Mipmap *mipmap) {
    for (int32_t total = 0;; width = max_i(width / 2, 1), height = max_i(height / 2, 1)) {
        mipmap->first_texels[mipmap->level_count] = total;
        mipmap->levels[mipmap->level_count++] = (MipLevel){width, height, NULL};
        total += width * height;
        if (width * height == 1)
            return (size_t)total;
    }
}

static bool build_levels(const uint8_t *rgba, int width, int height, Arena *arena, Mipmap *mipmap_out) {
    for (int code = 0; code < 256; code++)
        mipmap_out->linear[code] = mipmap_out->holds_numbers ? (float)code / 255 : linear_from_srgb((float)code / 255);
    Texel *texels = ARENA_ARRAY(arena, Texel, lay_out_levels(width, height, mipmap_out));
    if (!texels)
        return false;
    for (int index = 0; index < mipmap_out->level_count; index++)
        mipmap_out->levels[index].texels = texels + mipmap_out->first_texels[index];
    if (mipmap_out->holds_numbers)
        memcpy(texels, rgba, (size_t)width * (size_t)height * sizeof(Texel));
    else
        copy_premultiplied(mipmap_out, rgba, (size_t)width * (size_t)height);
    for (int index = 1; index < mipmap_out->level_count; index++)
        halve(mipmap_out, index);
    return true;
}

bool mipmap_build(const uint8_t *rgba, int width, int height, Arena *arena, Mipmap *mipmap_out) {
    *mipmap_out = (Mipmap){0};
    return build_levels(rgba, width, height, arena, mipmap_out);
}

bool mipmap_build_numbers(const uint8_t *rgba, int width, int height, Arena *arena, Mipmap *mipmap_out) {
    *mipmap_out = (Mipmap){.holds_numbers = true};
    return build_levels(rgba, width, height, arena, mipmap_out);
}
