#include "import/map_pixels.h"

enum { GREEN = 1, BLUE = 2, ALPHA = 3, CHANNELS = 4 };

static void fill_channel(Pixels *pixels, int channel) {
    for (size_t i = 0; i < pixels_count(pixels); i++)
        pixels->rgba[CHANNELS * i + (size_t)channel] = UINT8_MAX;
}

/* The two may differ in size. */
static void copy_channel(const Pixels *from, int from_channel, Pixels *to, int to_channel) {
    for (size_t i = 0; i < pixels_count(to); i++) {
        const size_t x = i % (size_t)to->width * (size_t)from->width / (size_t)to->width;
        const size_t y = i / (size_t)to->width * (size_t)from->height / (size_t)to->height;
        to->rgba[CHANNELS * i + (size_t)to_channel] =
            from->rgba[CHANNELS * (y * (size_t)from->width + x) + (size_t)from_channel];
    }
}

static int mask_channel(const Pixels *mask) {
    for (size_t i = 0; mask->has_alpha && i < pixels_count(mask); i++)
        if (mask->rgba[CHANNELS * i + ALPHA] < UINT8_MAX)
            return ALPHA;
    return GREEN;
}

static bool is_grey(const Pixels *pixels) {
    enum { JPEG_NOISE = 12 };
    size_t blue_count = 0;
    for (size_t i = 0; i < pixels_count(pixels); i++)
        blue_count += pixels->rgba[CHANNELS * i + BLUE] > pixels->rgba[CHANNELS * i + GREEN] + JPEG_NOISE;
    return 2 * blue_count < pixels_count(pixels);
}

static float height_at(const Pixels *pixels, int x, int y) {
    const size_t column = (size_t)((x + pixels->width) % pixels->width);
    const size_t row = (size_t)((y + pixels->height) % pixels->height);
    return (float)pixels->rgba[CHANNELS * (row * (size_t)pixels->width + column) + ALPHA] / UINT8_MAX;
}

/* No format says how high white is. A hundredth of the image's side looks as the usual maps are meant to. */
static void make_normals_of_heights(Pixels *pixels) {
    copy_channel(pixels, GREEN, pixels, ALPHA);
    uint8_t *texel = pixels->rgba;
    for (int y = 0; y < pixels->height; y++)
        for (int x = 0; x < pixels->width; x++, texel += CHANNELS) {
            const Vec3 normal = vec3_normalize(
                vec3((height_at(pixels, x - 1, y) - height_at(pixels, x + 1, y)) * (float)pixels->width / 200,
                     (height_at(pixels, x, y + 1) - height_at(pixels, x, y - 1)) * (float)pixels->height / 200, 1));
            for (int axis = 0; axis < 3; axis++)
                texel[axis] = (uint8_t)(127.99F + 127.5F * vec3_axis(normal, axis));
        }
}

void pixels_adapt(Pixels *pixels, MapUse use) {
    if (use == MAP_USE_COLOR && pixels->has_alpha)
        fill_channel(pixels, ALPHA);
    if (use == MAP_USE_BUMP && is_grey(pixels))
        make_normals_of_heights(pixels);
    if (use == MAP_USE_ROUGHNESS || use == MAP_USE_METAL)
        fill_channel(pixels, use == MAP_USE_ROUGHNESS ? BLUE : GREEN);
    if (use == MAP_USE_MASK)
        copy_channel(pixels, mask_channel(pixels), pixels, ALPHA);
    for (int channel = 0; use == MAP_USE_MASK && channel < ALPHA; channel++)
        fill_channel(pixels, channel);
}

void pixels_merge(Pixels *pixels, MapUse use, const Pixels *second, bool is_same_file) {
    if (use == MAP_USE_ROUGHNESS)
        copy_channel(second, BLUE, pixels, BLUE);
    else if (mask_channel(second) == ALPHA || !is_same_file)
        copy_channel(second, mask_channel(second), pixels, ALPHA);
}
