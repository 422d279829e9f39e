/* iTerm2's "Inline Images Protocol": an image file in an operating system command. */
#include <stdio.h>

#include "output/graphics/base64.h"
#include "output/graphics/protocol.h"

enum { MOST_KEY_BYTES = 160 };

static void iterm2_init(ImageEncoder *encoder, int width, int height, Arena *arena) {
    encoder->png = png_encoder_create(arena, width, height);
}

static size_t iterm2_capacity(int width, int height) {
    return base64_length(png_capacity(width, height)) + MOST_KEY_BYTES;
}

/* The size is optional to iTerm2, but xterm.js needs it. */
static char *iterm2_put_image(ImageEncoder *encoder, const ImageCommand *image, char *out) {
    const Span file = png_encode(encoder->png, &image->bitmap, image->tolerance);
    out += sprintf(out, "\033]1337;File=inline=1;size=%zu", file.length);
    if (image->columns > 0)
        out += sprintf(out, ";width=%d;height=%d;preserveAspectRatio=0", image->columns, image->rows);
    out = stpcpy(out, image->id ? ";doNotMoveCursor=1:" : ":");
    return stpcpy(base64_put(out, file), "\a");
}

/* CAN drops the command. A terminal that ignores it still ends the command at the string terminator. */
const GraphicsProtocol ITERM2_PROTOCOL = {.init = iterm2_init,
                                          .capacity = iterm2_capacity,
                                          .put_image = iterm2_put_image,
                                          .cancel = "\030\033\\",
                                          .needs_zlib = true,
                                          .stretches = true,
                                          .has_alpha = true};
