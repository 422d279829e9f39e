#include "output/bitmap.h"

typedef struct ConvertJob {
    const Bitmap *bitmap;
    const Image *image;
    bool has_alpha;
} ConvertJob;

enum { ROWS_A_TASK = 8 };

Bitmap bitmap_create(Arena *arena, int width, int height) {
    return (Bitmap){width, height, (size_t)width, ARENA_ARRAY(arena, Rgba8, (size_t)width * (size_t)height)};
}

static Rgba8 opaque_pixel(Rgb color) {
    const Srgb8 encoded = srgb8_from_rgb(color);
    return (Rgba8){encoded.r, encoded.g, encoded.b, UINT8_MAX};
}

static Rgba8 unpremultiplied_pixel(Rgb color) {
    const float opacity = saturate(1 - color[3]);
    const uint8_t alpha = (uint8_t)(opacity * UINT8_MAX + 0.5F);
    if (alpha == 0)
        return (Rgba8){0};
    Rgba8 pixel = opaque_pixel(color / opacity);
    pixel.a = alpha;
    return pixel;
}

/* From the right, so that no pixel is overwritten before it is read. */
static void stretch_row(Rgba8 *row, int from_width, int to_width) {
    for (int x = to_width - 1; x >= 0; x--)
        row[x] = row[(int64_t)x * from_width / to_width];
}

static void convert_rows_task(void *context, size_t task) {
    const ConvertJob *job = context;
    const Bitmap *bitmap = job->bitmap;
    const Image *image = job->image;
    for (int y = (int)task * ROWS_A_TASK; y < min_i(((int)task + 1) * ROWS_A_TASK, bitmap->height); y++) {
        const Rgb *colors = image_row(image, (int)((int64_t)y * image->height / bitmap->height));
        Rgba8 *row = bitmap_row(bitmap, y);
        for (int x = 0; x < image->width; x++)
            row[x] = job->has_alpha ? unpremultiplied_pixel(colors[x]) : opaque_pixel(colors[x]);
        if (bitmap->width > image->width)
            stretch_row(row, image->width, bitmap->width);
    }
}

void bitmap_from_image(const Bitmap *bitmap, const Image *image, bool has_alpha, Pool *pool) {
    pool_run(pool, groups_of((size_t)bitmap->height, ROWS_A_TASK), convert_rows_task,
             &(ConvertJob){bitmap, image, has_alpha});
}

void bitmap_copy(const Bitmap *from, const Bitmap *to) {
    for (int y = 0; y < from->height; y++)
        memcpy(bitmap_row(to, y), bitmap_row(from, y), (size_t)from->width * sizeof(Rgba8));
}

void bitmap_clear(const Bitmap *bitmap) {
    for (int y = 0; y < bitmap->height; y++)
        memset(bitmap_row(bitmap, y), 0, (size_t)bitmap->width * sizeof(Rgba8));
}

bool bitmap_is_opaque(const Bitmap *bitmap) {
    unsigned alpha = UINT8_MAX;
    for (int y = 0; y < bitmap->height; y++)
        for (int x = 0; x < bitmap->width; x++)
            alpha &= bitmap_row(bitmap, y)[x].a;
    return alpha == UINT8_MAX;
}
