/* kitty's "Terminal graphics protocol". Every command says q=2, or its reply would land in the input. */
#include <stdio.h>

#include "output/graphics/base64.h"
#include "output/graphics/protocol.h"

enum { CHUNK_BYTES = 4096 / 4 * 3, MOST_KEY_BYTES = 128, FORMAT_PNG = 100 };

static void kitty_init(ImageEncoder *encoder, int width, int height, Arena *arena) {
    if (PNG_IS_BUILT_IN)
        encoder->png = png_encoder_create(arena, width, height);
    else
        encoder->raw = ARENA_ARRAY(arena, uint8_t, png_capacity(width, height));
}

static size_t kitty_capacity(int width, int height) {
    const size_t data = png_capacity(width, height);
    return base64_length(data) + groups_of(data, CHUNK_BYTES) * sizeof "\033_Gq=2,m=1;\033\\" + MOST_KEY_BYTES;
}

static Span pack_pixels(const Bitmap *bitmap, size_t channels, uint8_t *bytes_out) {
    uint8_t *out = bytes_out;
    for (int y = 0; y < bitmap->height; y++)
        for (int x = 0; x < bitmap->width; x++, out += channels)
            memcpy(out, &bitmap_row(bitmap, y)[x], sizeof(Rgba8));
    return (Span){(const char *)bytes_out, (size_t)(out - bytes_out)};
}

static char *kitty_put_image(ImageEncoder *encoder, const ImageCommand *image, char *out) {
    const Bitmap *bitmap = &image->bitmap;
    Span data;
    if (encoder->png) {
        data = png_encode(encoder->png, bitmap, image->tolerance);
        out += sprintf(out, "\033_Ga=T,f=%d,", FORMAT_PNG);
    } else {
        const size_t channels = bitmap_is_opaque(bitmap) ? 3 : 4;
        data = pack_pixels(bitmap, channels, encoder->raw);
        out += sprintf(out, "\033_Ga=T,f=%zu,s=%d,v=%d,", 8 * channels, bitmap->width, bitmap->height);
    }
    if (image->columns > 0)
        out += sprintf(out, "c=%d,r=%d,", image->columns, image->rows);
    if (image->id)
        out += sprintf(out, "i=%u,z=%d,C=1,", image->id, image->layer);
    for (size_t sent = 0; sent < data.length; sent += CHUNK_BYTES) {
        const size_t length = min_size(data.length - sent, CHUNK_BYTES);
        out += sprintf(out, "%sq=2,m=%d;", sent > 0 ? "\033_G" : "", sent + length < data.length);
        out = stpcpy(base64_put(out, (Span){data.start + sent, length}), "\033\\");
    }
    return out;
}

char *kitty_put_remove(char *out, unsigned id) {
    return out + sprintf(out, "\033_Ga=d,d=I,i=%u,q=2\033\\", id);
}

const GraphicsProtocol KITTY_PROTOCOL = {.init = kitty_init,
                                         .capacity = kitty_capacity,
                                         .put_image = kitty_put_image,
                                         .stretches = true,
                                         .has_alpha = true,
                                         .floats = true};
