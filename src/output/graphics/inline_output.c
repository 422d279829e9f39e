/* An image that is printed at the cursor like a few lines of text, and scrolls with them. */
#include "base/file.h"
#include "output/formats.h"
#include "output/graphics/protocol.h"

typedef struct InlineOutput {
    Output output;
    Pool *pool;
    ImageEncoder encoder;
    ImageCommand image;
    char *bytes;
} InlineOutput;

static bool print_image(Output *output, const Framebuffer *frame, EncodeRequest request, Encoded *encoded_out,
                        Error *error) {
    (void)request;
    InlineOutput *printer = (InlineOutput *)output;
    bitmap_from_image(&printer->image.bitmap, &frame->color, picture_has_alpha(&output->format), printer->pool);
    char *end = printer->encoder.protocol->put_image(&printer->encoder, &printer->image, printer->bytes);
    *end++ = '\n';
    encoded_out->size = (size_t)(end - printer->bytes);
    return file_write(output->fd, printer->bytes, encoded_out->size, error);
}

/* The cells' area in the screen's pixels, or less where the terminal would cut an image that large. */
static Size size_to_fill(const OutputSettings *settings) {
    const GraphicsSupport *support = &settings->graphics;
    const float cell_width = support->cell_width > 0 ? (float)support->cell_width : USUAL_CELL_WIDTH;
    const float width = (float)settings->cells.columns * cell_width;
    const float height = (float)settings->cells.rows * cell_width * settings->cell_shape;
    float scale = min_f(1, sqrtf(MOST_SCREEN_PIXELS / (width * height)));
    if (support->mode == GRAPHICS_SIXEL && support->max_width > 0)
        scale = min_f(scale, min_f((float)support->max_width / width, (float)support->max_height / height));
    return (Size){max_i(1, (int)(width * scale + 0.5F)), max_i(1, (int)(height * scale + 0.5F))};
}

Output *inline_output_create(const OutputSettings *settings, Pool *pool, Arena *arena) {
    static const OutputType INLINE = {.encode = print_image};
    InlineOutput *printer = ARENA_ARRAY(arena, InlineOutput, 1);
    if (!printer)
        return NULL;
    const Size size = settings->pixels.columns ? settings->pixels : size_to_fill(settings);
    const Size cells = settings->pixels.columns ? (Size){0} : settings->cells;
    printer->output = (Output){&INLINE, picture_format(settings, size, 1), -1};
    printer->pool = pool;
    printer->image =
        (ImageCommand){bitmap_create(arena, size.columns, size.rows), .columns = cells.columns, .rows = cells.rows};
    image_encoder_init(&printer->encoder, &settings->graphics, size.columns, size.rows, arena);
    printer->bytes = ARENA_ARRAY(arena, char, printer->encoder.protocol->capacity(size.columns, size.rows) + 1);
    return &printer->output;
}
