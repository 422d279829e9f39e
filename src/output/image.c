/* Still pictures: PNG to look at, and PFM to measure. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "output/bitmap.h"
#include "output/formats.h"

#ifdef HAVE_STB
#include <stb_image_write.h>

typedef struct PngSink {
    int fd;
    bool ok;
    Error *error;
} PngSink;

static void write_png_bytes(void *context, void *bytes, int size) {
    PngSink *sink = context;
    sink->ok = file_write(sink->fd, bytes, (size_t)size, sink->error);
}

bool write_png(int fd, const Image *picture, bool has_alpha, Error *error) {
    Arena arena = {0};
    const Bitmap bitmap = bitmap_create(&arena, picture->width, picture->height);
    /* stb calls back once, with the whole file, unless memory runs out. */
    PngSink sink = {fd, FAIL_MEMORY(error), error};
    if (!bitmap.pixels)
        return false;
    bitmap_from_image(&bitmap, picture, has_alpha, NULL);
    for (size_t i = 0; !has_alpha && i < bitmap_area(&bitmap); i++)
        memmove((Srgb8 *)bitmap.pixels + i, &bitmap.pixels[i], sizeof(Srgb8));
    stbi_write_png_to_func(write_png_bytes, &sink, bitmap.width, bitmap.height, has_alpha ? 4 : 3, bitmap.pixels, 0);
    arena_free(&arena);
    return sink.ok;
}

#else

bool write_png(int fd, const Image *picture, bool has_alpha, Error *error) {
    (void)fd, (void)picture, (void)has_alpha;
    return FAIL(error, "this raytty was built without stb and writes no PNG; install libstb-dev and rebuild");
}

#endif

/* The scale's sign gives the byte order, and rows run from the bottom up. */
static bool encode_pfm(Output *output, const Framebuffer *frame, EncodeRequest request, Encoded *encoded_out,
                       Error *error) {
    (void)request, (void)encoded_out;
    const Image *picture = &frame->color;
    char header[64];
    const int length = snprintf(header, sizeof header, "PF\n%d %d\n%s1.0\n", picture->width, picture->height,
                                __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? "-" : "");
    const size_t width = (size_t)picture->width;
    float(*row)[3] = calloc(width, sizeof *row);
    bool ok = row ? file_write(output->fd, header, (size_t)length, error) : FAIL_MEMORY(error);
    for (int y = picture->height - 1; ok && y >= 0; y--) {
        for (size_t x = 0; x < width; x++)
            memcpy(row[x], &image_row(picture, y)[x], sizeof row[x]);
        ok = file_write(output->fd, (const char *)row, width * sizeof *row, error);
    }
    free(row);
    return ok;
}

static bool encode_png(Output *output, const Framebuffer *frame, EncodeRequest request, Encoded *encoded_out,
                       Error *error) {
    (void)request, (void)encoded_out;
    return write_png(output->fd, &frame->color, picture_has_alpha(&output->format), error);
}

static Output *create(const OutputType *type, bool is_linear, const OutputSettings *settings, Arena *arena) {
    const Size size = settings->pixels.columns
                          ? settings->pixels
                          : (Size){settings->cells.columns * CELL_WIDTH, settings->cells.rows * CELL_HEIGHT};
    Output *output = ARENA_ARRAY(arena, Output, 1);
    if (output)
        *output = (Output){type, {size.columns, size.rows, 1, is_linear, settings->background}, -1};
    return output;
}

Output *png_output_create(const OutputSettings *settings, Pool *pool, Arena *arena) {
    static const OutputType PNG = {.encode = encode_png};
    (void)pool;
    return create(&PNG, false, settings, arena);
}

Output *pfm_output_create(const OutputSettings *settings, Pool *pool, Arena *arena) {
    static const OutputType PFM = {.encode = encode_pfm};
    (void)pool;
    return create(&PFM, true, settings, arena);
}
