#include "cell/fit_ink.h"

#include "cell/fit_outline.h"

static float surrounding_lightness(const Fitter *fitter, const CellPixels *pixels) {
    const CellGrid *grid = &fitter->best;
    float sum = 0;
    float count = 0;
    for (int row = max_i(pixels->row - SURROUND_ROWS, 0); row <= min_i(pixels->row + SURROUND_ROWS, grid->rows - 1);
         row++) {
        const int first = max_i(pixels->column - SURROUND_COLUMNS, 0);
        const int last = min_i(pixels->column + SURROUND_COLUMNS, grid->columns - 1);
        for (int column = first; column <= last; column++)
            sum += fitter->means[row * grid->columns + column][0];
        count += (float)(last - first + 1);
    }
    return sum / count;
}

/* The ink for a lightness, from 0 to 1. Characters have few tones, so as in a drawing, wide areas are held back and
 * what differs from its surroundings is brought out. In mono, where ink is all there is, much more so. */
static float ink_level(float lightness, float environment, bool is_mono) {
    const float tone = saturate((environment - 8) / 84);
    const float detail = (lightness - environment) / 84;
    return saturate(is_mono ? tone * lerp(0.42F, 1, tone * tone * tone) + 1.9F * detail : tone + 1.4F * detail);
}

/* Each dot is a point of an ordered dither. */
static uint32_t braille_for(const CellPixels *pixels, const Float4 levels[CELL_HEIGHT]) {
    unsigned pattern = 0;
    for (int part = 0; part < 8; part++) {
        const int x = part % 2;
        const int y = part / 2;
        const Float4 pair = levels[2 * y] + levels[2 * y + 1];
        const float level = (pair[2 * x] + pair[2 * x + 1]) / 4;
        pattern |= (unsigned)(level > dither_threshold(2 * pixels->column + x, y)) << part;
    }
    return glyph_of_dots(pattern);
}

/* The colour of the cell's light parts, made lighter and stronger, since a character covers so little. */
static Lab ink_color(const CellPixels *pixels, ColorMode mode) {
    Lab sum = {0};
    float weight = 1e-3F;
    for (int point = 0; point < CELL_POINTS; point++) {
        sum += pixels->points[point] * max_f(pixels->points[point][0], 0);
        weight += max_f(pixels->points[point][0], 0);
    }
    const bool few_colors = mode == COLOR_16 || mode == COLOR_8;
    const Lab light = pixels->mean + sum / weight;
    const Lab color = few_colors ? (Lab){50, 0, 0, 0} + light * (Lab){0.45F, 2.2F, 2.2F, 0}
                                 : (Lab){30, 0, 0, 0} + light * (Lab){0.78F, 1.35F, 1.35F, 0};
    return float4_min(color, (Lab){100, 128, 128, 0});
}

/* A dim version of the cell, as far as the mode has dim colours. */
static Lab ground_color(const CellPixels *pixels, ColorMode mode) {
    return pixels->mean * (mode == COLOR_TRUE  ? (Lab){0.46F, 0.6F, 0.6F, 0}
                           : mode == COLOR_256 ? (Lab){0.3F, 0, 0, 0}
                                               : (Lab){0});
}

/* Tone must not drown the strokes, so all but the lightest parts get little ink. */
static Cell fit_drawing(const Fitter *fitter, const CellPixels *pixels, float environment) {
    static const char TONES[] = "           ..::+o#@@";
    const char stroke = outline_stroke(fitter, pixels->column, pixels->row);
    const float lightness = pixels->mean[0] + 0.4F * (pixels->mean[0] - environment);
    const char tone = TONES[(size_t)(saturate(lightness / 100) * (sizeof TONES - 2) + 0.5F)];
    return (Cell){(uint32_t)(stroke ? stroke : tone), INK_DEFAULT, INK_DEFAULT};
}

Cell fit_ink(const Fitter *fitter, const CellPixels *pixels) {
    const ColorMode mode = fitter->style.color;
    const float environment = surrounding_lightness(fitter, pixels);
    if (fitter->blocks)
        return fit_drawing(fitter, pixels, environment);
    Float4 levels[CELL_HEIGHT];
    for (int point = 0; point < CELL_POINTS; point++)
        levels[point / CELL_WIDTH][point % CELL_WIDTH] =
            ink_level(pixels->mean[0] + pixels->points[point][0], environment, mode == COLOR_MONO);
    const uint32_t code = fitter->style.glyphs == GLYPHS_BRAILLE ? braille_for(pixels, levels)
                                                                 : (uint32_t)ascii_pick(&fitter->font, levels);
    return (Cell){code, palette_ink(&fitter->palette, ink_color(pixels, mode)),
                  palette_ink(&fitter->palette, ground_color(pixels, mode))};
}
