#include "cell/fit.h"

/* A cut that gains less than this squared error is not seen, and a space is shorter to send. */
static const float LEAST_GAIN = CELL_POINTS * 0.3F * 0.3F;

/* The share of a shade's grain that counts against it, when it competes with a cut. */
static const float SHADE_GRAIN_WEIGHT = 0.02F;

typedef struct FitJob {
    const Fitter *fitter;
    const Image *picture;

} FitJob;

/* One cell's points, taken from their mean. */
typedef struct Patch {
    int column, row;
    Lab mean;
    Lab points[CELL_POINTS];
} Patch;

void fitter_init(Fitter *fitter, CellStyle style, int columns, int rows, Arena *arena) {
    *fitter = (Fitter){.style = style, .best = grid_create(arena, columns, rows)};
    palette_init(&fitter->palette, style.color, arena);
    if (style.glyphs == GLYPHS_ASCII)
        ascii_font_init(&fitter->font);
    if (glyphs_are_mosaic(style.glyphs))
        mosaic_init(&fitter->mosaic, style.glyphs, style.color == COLOR_MONO);
    fitter->means = ARENA_ARRAY(arena, Lab, grid_area(&fitter->best));
    fitter->moments = ARENA_ARRAY(arena, Moments, grid_area(&fitter->best) * (size_t)fitter->mosaic.group_count);
}

/* Ink on a dark screen looks far lighter than its share of the area, so mono spreads its tones by lightness. */
static float mono_level(float lightness) {
    return lerp(saturate((lightness - 8) / 88), smoothstep(15, 95, lightness), 0.6F);
}

static void read_patch(const Image *picture, Patch *patch) {
    Lab sum = {0};
    for (int y = 0; y < CELL_HEIGHT; y++) {
        Lab *row = &patch->points[y * CELL_WIDTH];
        lab_from_rgb4(image_row(picture, patch->row * CELL_HEIGHT + y) + (ptrdiff_t)patch->column * CELL_WIDTH, row);
        sum += (row[0] + row[1]) + (row[2] + row[3]);
    }
    patch->mean = sum * (1.0F / CELL_POINTS);
    for (int point = 0; point < CELL_POINTS; point++)
        patch->points[point] -= patch->mean;
}

/* Each dot is a point of an ordered dither. */
static uint32_t braille_for(const Patch *patch, const Float4 levels[CELL_HEIGHT]) {
    unsigned pattern = 0;
    for (int part = 0; part < 8; part++) {
        const int x = part % 2;
        const int y = part / 2;
        const Float4 pair = levels[2 * y] + levels[2 * y + 1];
        const float level = (pair[2 * x] + pair[2 * x + 1]) / 4;
        pattern |= (unsigned)(level > dither_threshold(2 * patch->column + x, y)) << part;
    }
    return glyph_of_dots(pattern);
}

/* In colour the character carries the light parts of the cell, on a dim ground of the cell's own hue. */
static Cell fit_ink(const Fitter *fitter, const Patch *patch) {
    Float4 levels[CELL_HEIGHT];
    Lab light = {0};
    float light_weight = 1e-3F;
    for (int point = 0; point < CELL_POINTS; point++) {
        const Lab offset = patch->points[point];
        levels[point / CELL_WIDTH][point % CELL_WIDTH] = mono_level(patch->mean[0] + offset[0]);
        light += offset * max_f(offset[0], 0);
        light_weight += max_f(offset[0], 0);
    }
    const uint32_t code =
        fitter->style.glyphs == GLYPHS_BRAILLE
            ? braille_for(patch, levels)
            : (uint32_t)ascii_pick(&fitter->font, levels, dither_threshold(patch->column, patch->row))->character;
    light = patch->mean + light / light_weight;
    const ColorMode mode = fitter->style.color;
    const bool few_colors = mode == COLOR_16 || mode == COLOR_8;
    const float saturation = few_colors ? 2.2F : 1.35F;
    const Lab fg = {min_f(100, (few_colors ? 50 : 30) + light[0] * (few_colors ? 0.45F : 0.78F)), light[1] * saturation,
                    light[2] * saturation, 0};
    const Lab bg = patch->mean * (mode == COLOR_TRUE  ? (Lab){0.36F, 0.5F, 0.5F, 0}
                                  : mode == COLOR_256 ? (Lab){0.25F, 0, 0, 0}
                                                      : (Lab){0});
    return (Cell){code, palette_ink(&fitter->palette, fg), palette_ink(&fitter->palette, bg)};
}

static Cell blank(Ink color) {
    return (Cell){' ', color, color};
}

static uint8_t dithered_entry(const Palette *palette, Lab color, int x, int y) {
    const Mix mix = palette_mix(palette, color);
    return mix.share > dither_threshold(x, y) ? mix.second : mix.first;
}

/* A shade character mixes two entries inside the cell. Its squared error is given as mosaic_error gives it. */
static Cell shaded(const Palette *palette, const Patch *patch, Lab color, float *error_out) {
    const Mix mix = palette_mix(palette, color);
    const int quarters = (int)(mix.share * 4 + lerp(0.25F, 0.75F, dither_threshold(patch->column, patch->row)));
    const float share = (float)quarters / 4;
    const Lab mean = lab_from_rgb(float4_lerp(palette->colors[mix.first], palette->colors[mix.second], share));
    const float grain = share * (1 - share) * lab_distance2(palette->labs[mix.first], palette->labs[mix.second]);
    *error_out = CELL_POINTS * (lab_distance2(mean, color) + SHADE_GRAIN_WEIGHT * grain);
    if (quarters == 0 || quarters == 4)
        return blank(ink_indexed(quarters ? mix.second : mix.first));
    return (Cell){LIGHT_SHADE + (uint32_t)quarters - 1, ink_indexed(mix.second), ink_indexed(mix.first)};
}

static Cell two_entries(const MosaicGlyph *glyph, uint8_t fg, uint8_t bg) {
    return fg == bg || glyph->code == ' ' ? blank(ink_indexed(bg))
                                          : (Cell){glyph->code, ink_indexed(fg), ink_indexed(bg)};
}

static Cell fit_palette(const Fitter *fitter, const Patch *patch, const Moments *moments, Cut cut) {
    const Palette *palette = &fitter->palette;
    const Mosaic *mosaic = &fitter->mosaic;
    if (!mosaic->has_shades)
        return two_entries(&mosaic->glyphs[1], dithered_entry(palette, cut.fg, patch->column, 2 * patch->row + 1),
                           dithered_entry(palette, cut.bg, patch->column, 2 * patch->row));
    float shade_error = 0;
    const Cell shade = shaded(palette, patch, patch->mean, &shade_error);
    if (cut.gain < LEAST_GAIN)
        return shade;
    const uint8_t fg = palette_nearest(palette, cut.fg);
    const uint8_t bg = palette_nearest(palette, cut.bg);
    const float cut_error = mosaic_error(mosaic, moments, patch->mean, cut.glyph, palette->labs[fg], palette->labs[bg]);
    return cut_error < shade_error ? two_entries(&mosaic->glyphs[cut.glyph], fg, bg) : shade;
}

/* Mono has the terminal's own two colours and cannot swap them, so it takes the inverse glyph instead. */
static Cell fit_mono(const Fitter *fitter, const Patch *patch, Cut cut) {
    const Mosaic *mosaic = &fitter->mosaic;
    const MosaicGlyph *glyph = &mosaic->glyphs[mosaic->has_shades ? cut.glyph : 1];
    const float fg = square(mono_level(cut.fg[0]));
    const float bg = square(mono_level(cut.bg[0]));
    uint32_t code = fg > bg ? glyph->code : glyph->inverse;
    if (!mosaic->has_shades) {
        const bool lower = fg > dither_threshold(patch->column, 2 * patch->row + 1);
        const bool upper = bg > dither_threshold(patch->column, 2 * patch->row);
        code = lower == upper ? (lower ? FULL_BLOCK : ' ') : lower ? glyph->code : glyph->inverse;
    } else if (fabsf(fg - bg) < 0.4F) {
        const int quarters =
            (int)(square(mono_level(patch->mean[0])) * 4 + dither_threshold(patch->column, patch->row));
        code = quarters == 0 ? ' ' : quarters >= 4 ? FULL_BLOCK : LIGHT_SHADE + (uint32_t)quarters - 1;
    }
    return (Cell){code, INK_DEFAULT, INK_DEFAULT};
}

static Cell fit_mosaic(const Fitter *fitter, const Patch *patch, Moments *moments) {
    mosaic_moments(&fitter->mosaic, patch->points, moments);
    const Cut cut = mosaic_best_cut(&fitter->mosaic, moments, patch->mean);
    if (fitter->style.color == COLOR_MONO)
        return fit_mono(fitter, patch, cut);
    if (fitter->style.color != COLOR_TRUE)
        return fit_palette(fitter, patch, moments, cut);
    if (cut.gain < LEAST_GAIN)
        return blank(palette_ink(&fitter->palette, patch->mean));
    return (Cell){fitter->mosaic.glyphs[cut.glyph].code, palette_ink(&fitter->palette, cut.fg),
                  palette_ink(&fitter->palette, cut.bg)};
}

static void fit_row_task(void *context, size_t row) {
    const FitJob *job = context;
    Patch patch;
    patch.row = (int)row;
    const Fitter *fitter = job->fitter;
    for (patch.column = 0; patch.column < fitter->best.columns; patch.column++) {
        const size_t index = row * (size_t)fitter->best.columns + (size_t)patch.column;
        read_patch(job->picture, &patch);
        fitter->means[index] = patch.mean;
        fitter->best.cells[index] = glyphs_are_mosaic(fitter->style.glyphs)
                                        ? fit_mosaic(fitter, &patch, fitter_moments(fitter, index))
                                        : fit_ink(fitter, &patch);
    }
}

void fitter_fit(Fitter *fitter, const Image *picture, Pool *pool) {
    pool_run(pool, (size_t)fitter->best.rows, fit_row_task, &(FitJob){fitter, picture});
}
