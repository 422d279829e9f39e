#include "output/gif/cell_painter.h"

#include <stdlib.h>

#include "cell/glyphs.h"

enum { LEFT_PART = 0xF0, RIGHT_PART = 0x0F, LEFT_DOT = 0x60, RIGHT_DOT = 0x06 };
enum { LOWER_EIGHTHS = 0x2580, LEFT_EIGHTHS = 0x2590, UPPER_EIGHTH = 0x2594 };

static const Rgba8 DEFAULT_INK = {208, 208, 208, UINT8_MAX};

static GlyphShape *add_shape(CellPainter *painter, uint32_t code) {
    painter->shapes[painter->count] = (GlyphShape){.code = code};
    return &painter->shapes[painter->count++];
}

static void add_mosaics(CellPainter *painter, int rows) {
    for (unsigned pattern = 0; pattern < 1U << 2 * rows; pattern++) {
        GlyphShape *shape = add_shape(painter, glyph_of_parts(pattern, rows));
        for (int y = 0; y < PAINTED_HEIGHT; y++) {
            const unsigned pair = pattern >> 2 * ((2 * y + 1) * rows / (2 * PAINTED_HEIGHT));
            shape->rows[y] = (uint8_t)((pair & 1 ? LEFT_PART : 0) | (pair & 2 ? RIGHT_PART : 0));
        }
    }
}

static void add_braille(CellPainter *painter) {
    for (unsigned pattern = 1; pattern < 256; pattern++) {
        GlyphShape *shape = add_shape(painter, glyph_of_dots(pattern));
        for (int row = 0; row < 4; row++) {
            const unsigned pair = pattern >> 2 * row;
            shape->rows[4 * row + 1] = shape->rows[4 * row + 2] =
                (uint8_t)((pair & 1 ? LEFT_DOT : 0) | (pair & 2 ? RIGHT_DOT : 0));
        }
    }
}

static void add_eighths(CellPainter *painter) {
    const size_t eighth = PAINTED_HEIGHT / 8;
    for (unsigned eighths = 1; eighths < 8; eighths++) {
        memset(add_shape(painter, LOWER_EIGHTHS + eighths)->rows + (8 - eighths) * eighth, 0xFF, eighths * eighth);
        memset(add_shape(painter, LEFT_EIGHTHS - eighths)->rows, 0xFF00 >> eighths & 0xFF, PAINTED_HEIGHT);
    }
    memset(add_shape(painter, UPPER_EIGHTH)->rows, 0xFF, eighth);
}

static int compare_shapes(const void *a, const void *b) {
    return (int)((const GlyphShape *)a)->code - (int)((const GlyphShape *)b)->code;
}

void cell_painter_init(CellPainter *painter) {
    painter->count = 0;
    for (int rows = 2; rows <= 4; rows++)
        add_mosaics(painter, rows);
    add_braille(painter);
    add_eighths(painter);
    for (unsigned i = 0; i < INK_CHARACTERS; i++)
        memcpy(add_shape(painter, ' ' + i)->rows, FONT_BITMAPS[i], PAINTED_HEIGHT);
    qsort(painter->shapes, painter->count, sizeof *painter->shapes, compare_shapes);
}

static Rgba8 pixel_of(Rgb color) {
    const Srgb8 encoded = srgb8_from_rgb(color);
    return (Rgba8){encoded.r, encoded.g, encoded.b, UINT8_MAX};
}

static Rgba8 color_of(const Palette *palette, Ink ink, Rgba8 by_default) {
    if (ink == INK_DEFAULT)
        return by_default;
    return ink_is_indexed(ink) ? pixel_of(palette->colors[ink & 0xFF])
                               : (Rgba8){(uint8_t)(ink >> 16), (uint8_t)(ink >> 8), (uint8_t)ink, UINT8_MAX};
}

static Rgb light_of(Rgba8 pixel) {
    return rgb_from_srgb8((Srgb8){pixel.r, pixel.g, pixel.b});
}

static void paint_cell(const CellPainter *painter, uint32_t code, Rgba8 fg, Rgba8 bg, const Bitmap *cell) {
    if (code >= LIGHT_SHADE && code <= DARK_SHADE)
        bg = pixel_of(float4_lerp(light_of(bg), light_of(fg), (float)(code - LIGHT_SHADE + 1) / 4));
    const GlyphShape *shape =
        bsearch(&(GlyphShape){.code = code}, painter->shapes, painter->count, sizeof *shape, compare_shapes);
    for (int y = 0; y < PAINTED_HEIGHT; y++)
        for (int x = 0; x < PAINTED_WIDTH; x++)
            bitmap_row(cell, y)[x] = shape && shape->rows[y] << x & 0x80 ? fg : bg;
}

void cell_painter_paint(const CellPainter *painter, const CellGrid *grid, const Palette *palette, bool has_alpha,
                        const Bitmap *bitmap) {
    const Rgba8 paper = {0, 0, 0, has_alpha ? 0 : UINT8_MAX};
    for (int row = 0; row < grid->rows; row++)
        for (int column = 0; column < grid->columns; column++) {
            const Cell cell = grid_row(grid, row)[column];
            const Bitmap pixels =
                bitmap_crop(bitmap, column * PAINTED_WIDTH, row * PAINTED_HEIGHT, PAINTED_WIDTH, PAINTED_HEIGHT);
            paint_cell(painter, cell.code, color_of(palette, cell.fg, DEFAULT_INK), color_of(palette, cell.bg, paper),
                       &pixels);
        }
}
