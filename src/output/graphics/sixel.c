/* Sixel graphics, from DEC's "VT330/VT340 Programmer Reference Manual", volume 2, chapter 14.
 *
 * A layer paints over those before it. So a colour may spill onto any pixel that a later layer will cover, and is given
 * the shape that makes the longest runs: each edge between two colours is then spelled out once, not twice. */
#include <stdio.h>

#include "output/graphics/protocol.h"
#include "output/graphics/sixel_band.h"

enum { MOST_SKIPPED_BANDS = 1 << 16 };
enum { LEVELS = 101, SIXEL_OFFSET = '?', ALL_ROWS = 63, LONGEST_PLAIN_RUN = 3, MOST_PALETTE_BYTES = 256 * 20 + 64 };

/* The squared ΔE that a byte is worth at the finest quality. With much more, curved surfaces turn blocky. */
static const float FINEST_LAMBDA = 0.8F;

/* What one more colour costs: its definition, and the edges that it adds to the picture. */
static const float COLOR_DEFINITION_BYTES = 16;
static const float COLOR_BYTES_A_PIXEL = 0.002F;

/* The columns from `first` to before `end` hold all of a colour's pixels in a band. */
typedef struct Layer {
    int first, end;
} Layer;

struct SixelScratch {
    Quantizer quantizer;
    SixelColumn *columns;
    uint8_t *own;       /* for each colour and column, the rows that have that colour */
    uint8_t *unpainted; /* for each column, the solid rows whose own layer is still to come */
};

static void sixel_init(ImageEncoder *encoder, int width, int height, Arena *arena) {
    (void)height;
    SixelScratch *scratch = encoder->sixel = ARENA_ARRAY(arena, SixelScratch, 1);
    if (!scratch)
        return;
    quantizer_init(&scratch->quantizer, arena);
    scratch->columns = ARENA_ARRAY(arena, SixelColumn, (size_t)width);
    scratch->own = ARENA_ARRAY(arena, uint8_t, (size_t)width * QUANTIZER_MAX_COLORS);
    scratch->unpainted = ARENA_ARRAY(arena, uint8_t, (size_t)width);
}

/* At worst a pixel takes a character, a gap of seven bytes before it, and thirteen more to start a layer. */
static size_t sixel_capacity(int width, int height) {
    return (21 * (size_t)width + 1) * (size_t)height + MOST_PALETTE_BYTES + MOST_SKIPPED_BANDS;
}

static char *put_number(char *out, int number) {
    if (number >= 10)
        out = put_number(out, number / 10);
    *out = (char)('0' + number % 10);
    return out + 1;
}

static char *put_run(char *out, unsigned rows, int length) {
    if (length > LONGEST_PLAIN_RUN) {
        *out++ = '!';
        out = put_number(out, length);
        length = 1;
    }
    memset(out, (int)(SIXEL_OFFSET + rows), (size_t)length);
    return out + length;
}

/* From the column `x`, each run is as long as one character can be that has the rows it must and only those it may. */
static char *put_layer(char *out, uint8_t *own, uint8_t *unpainted, int x, Layer layer) {
    while (x < layer.end) {
        const int start = x;
        unsigned must = 0;
        for (unsigned may = ALL_ROWS; x < layer.end && !((must | own[x]) & ~(may & unpainted[x])); x++) {
            must |= own[x];
            may &= unpainted[x];
        }
        out = put_run(out, must, x - start);
    }
    for (x = layer.first; x < layer.end; x++) {
        unpainted[x] &= (uint8_t)~own[x];
        own[x] = 0;
    }
    return out;
}

static void find_layers(SixelScratch *scratch, int width, Layer layers_out[QUANTIZER_MAX_COLORS]) {
    memset(layers_out, 0, QUANTIZER_MAX_COLORS * sizeof *layers_out);
    for (int x = 0; x < width; x++)
        for (unsigned row = 0; row < SIXEL_ROWS; row++) {
            const size_t entry = scratch->columns[x].entries[row];
            if (entry == SIXEL_CLEAR)
                continue;
            scratch->own[entry * (size_t)width + (size_t)x] |= (uint8_t)(1U << row);
            scratch->unpainted[x] |= (uint8_t)(1U << row);
            layers_out[entry] = (Layer){layers_out[entry].end ? layers_out[entry].first : x, x + 1};
        }
}

static char *put_band(SixelScratch *scratch, int left, int width, char *out) {
    Layer layers[QUANTIZER_MAX_COLORS];
    find_layers(scratch, width, layers);
    int x = 0;
    for (int entry = 0; entry < scratch->quantizer.count; entry++) {
        if (layers[entry].end == 0)
            continue;
        if (layers[entry].first < x) {
            *out++ = '$';
            x = 0;
        }
        *out++ = '#';
        out = put_run(put_number(out, entry), 0, x == 0 ? left : 0);
        out = put_layer(out, scratch->own + entry * width, scratch->unpainted, x, layers[entry]);
        x = layers[entry].end;
    }
    return out;
}

/* "0;1" leaves pixels that no layer paints as they were. No new line follows the last band, as it could scroll. */
static char *sixel_put_image(ImageEncoder *encoder, const ImageCommand *image, char *out) {
    SixelScratch *scratch = encoder->sixel;
    Quantizer *quantizer = &scratch->quantizer;
    const Bitmap *bitmap = &image->bitmap;
    const float lambda = FINEST_LAMBDA * square((float)image->tolerance + 1);
    const float color_bytes = COLOR_DEFINITION_BYTES + COLOR_BYTES_A_PIXEL * (float)bitmap_area(bitmap);
    quantizer_train(
        quantizer, bitmap, 1,
        (QuantizerSettings){min_i(encoder->sixel_colors, QUANTIZER_MAX_COLORS), LEVELS, lambda * color_bytes});
    out += sprintf(out, "%s\033P0;1q\"1;1;%d;%d", image->is_from_corner ? SIXEL_DISPLAY_MODE_ON : "",
                   image->left + bitmap->width, image->top + bitmap->height);
    for (int entry = 0; entry < quantizer->count; entry++) {
        const Srgb8 code = quantizer->codes[entry];
        out += sprintf(out, "#%d;2;%d;%d;%d", entry, code.r, code.g, code.b);
    }
    out = (char *)memset(out, '-', (size_t)image->top / SIXEL_ROWS) + image->top / SIXEL_ROWS;
    for (int top = 0; top < bitmap->height; top += SIXEL_ROWS) {
        const Bitmap band = bitmap_crop(bitmap, 0, top, bitmap->width, min_i(SIXEL_ROWS, bitmap->height - top));
        sixel_choose_entries(quantizer, &band, lambda, scratch->columns);
        out = put_band(scratch, image->left, band.width, top > 0 ? stpcpy(out, "-") : out);
    }
    return stpcpy(out, image->is_from_corner ? "\033\\" SIXEL_DISPLAY_MODE_OFF : "\033\\");
}

const GraphicsProtocol SIXEL_PROTOCOL = {
    .init = sixel_init, .capacity = sixel_capacity, .put_image = sixel_put_image, .cancel = "\033\\"};
