#include "cell/fit.h"

#include "cell/cuts.h"
#include "cell/fit_ink.h"
#include "cell/fit_outline.h"

/* A cut that gains less than this squared error is not seen, and a space is shorter to send. */
static const float LEAST_GAIN = CELL_POINTS * 0.3F * 0.3F;

/* The eye notices a lost edge more than a wrong tint. So when a two-colour glyph competes with a shade character, its
 * gain is multiplied by this. */
static const float EDGE_PREFERENCE = 1.5F;

/* Sixteen colours are all grey or vivid, and the nearest to most things is grey. Stronger colours keep their hues. */
static const Lab FEW_COLORS_BOOST = {1, 1.45F, 1.45F, 0};

/* In ΔE: how far beyond a colour to look for a second mix, and how unlike the first that may be. */
static const float DITHER_REACH = 2.5F;
static const float MOST_DITHER_STEP = 9;

typedef struct FitJob {
    const Fitter *fitter;
    const Image *picture;
    FindCuts *find_cuts;
} FitJob;

/* A cell, and the glyph and colours that suit it best. */
typedef struct Cut {
    int column, row;
    int glyph;
    Lab mean, fg, bg;
    float gain; /* how much less squared error it has than the plain mean */
} Cut;

void fitter_init(Fitter *fitter, CellStyle style, int columns, int rows, Arena *arena) {
    *fitter = (Fitter){.style = style, .best = grid_create(arena, columns, rows)};
    palette_init(&fitter->palette, style.color, style.glyphs != GLYPHS_HALF, arena);
    if (style.glyphs == GLYPHS_ASCII)
        ascii_font_init(&fitter->font);
    if (glyphs_are_mosaic(style.glyphs))
        mosaic_init(&fitter->mosaic, style.glyphs, style.color == COLOR_MONO);
    fitter->means = ARENA_ARRAY(arena, Lab, grid_area(&fitter->best));
    if (style.glyphs == GLYPHS_ASCII && style.color == COLOR_MONO)
        fitter->blocks = ARENA_ARRAY(arena, Lab, grid_area(&fitter->best) * BLOCKS_ACROSS * BLOCKS_DOWN);
    fitter->moments = ARENA_ARRAY(arena, Moments, grid_area(&fitter->best) * (size_t)fitter->mosaic.group_count);
}

/* The share of a mono mosaic that is lit. */
static float lit_share(float lightness) {
    return square(smoothstep(0, 100, lightness));
}

static Cell blank(Ink color) {
    return (Cell){' ', color, color};
}

static uint8_t dithered_entry(const Palette *palette, Lab color, int x, int y) {
    const Mix mix = palette_mix(palette, color);
    return mix.share > dither_threshold(x, y) ? mix.second : mix.first;
}

static Lab mean_of_mix(const Palette *palette, Mix mix) {
    return lab_from_rgb(float4_lerp(palette->colors[mix.first], palette->colors[mix.second], mix.share));
}

/* Even shades leave wide bands in a dark sky. So a colour that lies between its own mix and the next one beyond it gets
 * that other mix in some cells, unless the two are far enough apart to show as a pattern. */
static Mix dithered_mix(const Palette *palette, Lab color, Mix own, Lab own_mean, float threshold) {
    const Lab miss = color - own_mean;
    const Mix other = palette_mix(palette, color + miss * (DITHER_REACH / sqrtf(float4_dot3(miss, miss) + 1e-3F)));
    const Lab step = mean_of_mix(palette, other) - own_mean;
    const float step2 = float4_dot3(step, step);
    const float share = float4_dot3(miss, step) / (step2 + 1e-3F);
    return step2 < square(MOST_DITHER_STEP) && min_f(share, 0.5F) > threshold ? other : own;
}

/* A shade character mixes two entries inside the cell. Its squared error is given as mosaic_error gives it. */
static Cell shaded(const Palette *palette, Lab color, float threshold, float *error_out) {
    Mix mix = palette_mix(palette, color);
    const Lab mean = mean_of_mix(palette, mix);
    *error_out = CELL_POINTS * lab_distance2(mean, color);
    if (palette->mode == COLOR_256)
        mix = dithered_mix(palette, color, mix, mean, threshold);
    const long quarters = lrintf(mix.share * 4);
    if (quarters == 0 || quarters == 4)
        return blank(ink_indexed(quarters ? mix.second : mix.first));
    return (Cell){LIGHT_SHADE + (uint32_t)quarters - 1, ink_indexed(mix.second), ink_indexed(mix.first)};
}

static Cell two_entries(const MosaicGlyph *glyph, uint8_t fg, uint8_t bg) {
    return fg == bg || glyph->code == ' ' ? blank(ink_indexed(bg))
                                          : (Cell){glyph->code, ink_indexed(fg), ink_indexed(bg)};
}

static Cell fit_palette(const Fitter *fitter, const Moments *moments, Cut cut) {
    const Palette *palette = &fitter->palette;
    const Mosaic *mosaic = &fitter->mosaic;
    if (!mosaic->has_shades)
        return two_entries(&mosaic->glyphs[1], dithered_entry(palette, cut.fg, cut.column, 2 * cut.row + 1),
                           dithered_entry(palette, cut.bg, cut.column, 2 * cut.row));
    float shade_error = 0;
    const Lab boost = fitter->style.color == COLOR_256 ? (Lab){1, 1, 1, 0} : FEW_COLORS_BOOST;
    const Cell shade = shaded(palette, cut.mean * boost, dither_threshold(cut.column, cut.row), &shade_error);
    if (cut.gain < LEAST_GAIN)
        return shade;
    const uint8_t fg = palette_nearest(palette, cut.fg * boost);
    const uint8_t bg = palette_nearest(palette, cut.bg * boost);
    const float cut_error = mosaic_error(mosaic, moments, cut.mean, cut.glyph, palette->labs[fg], palette->labs[bg]);
    return cut_error - EDGE_PREFERENCE * cut.gain < shade_error ? two_entries(&mosaic->glyphs[cut.glyph], fg, bg)
                                                                : shade;
}

/* Mono has the terminal's own two colours and cannot swap them, so it takes the inverse glyph instead. */
static Cell fit_mono(const Fitter *fitter, Cut cut) {
    const Mosaic *mosaic = &fitter->mosaic;
    const MosaicGlyph *glyph = &mosaic->glyphs[mosaic->has_shades ? cut.glyph : 1];
    const float fg = lit_share(cut.fg[0]);
    const float bg = lit_share(cut.bg[0]);
    uint32_t code = fg > bg ? glyph->code : glyph->inverse;
    if (!mosaic->has_shades) {
        const bool lower = fg > dither_threshold(cut.column, 2 * cut.row + 1);
        const bool upper = bg > dither_threshold(cut.column, 2 * cut.row);
        code = lower == upper ? (lower ? FULL_BLOCK : ' ') : lower ? glyph->code : glyph->inverse;
    } else if (fabsf(fg - bg) < 0.4F) {
        const int quarters = (int)(lit_share(cut.mean[0]) * 4 + 0.7F);
        code = quarters == 0 ? ' ' : quarters >= 4 ? FULL_BLOCK : LIGHT_SHADE + (uint32_t)quarters - 1;
    }
    return (Cell){code, INK_DEFAULT, INK_DEFAULT};
}

static Cell fit_cut(const Fitter *fitter, const CutBatch *batch, size_t i) {
    if (fitter->style.color == COLOR_TRUE)
        return (Cell){fitter->mosaic.glyphs[batch->glyphs[i]].code, batch->fg_inks[i], batch->bg_inks[i]};
    const Cut cut = {batch->column + (int)i, batch->row,    batch->glyphs[i], batch->means[i],
                     batch->fgs[i],          batch->bgs[i], batch->gains[i]};
    return fitter->style.color == COLOR_MONO
               ? fit_mono(fitter, cut)
               : fit_palette(fitter, batch->moments + i * (size_t)fitter->mosaic.group_count, cut);
}

static void fit_mosaic_task(void *context, size_t row) {
    const FitJob *job = context;
    const Fitter *fitter = job->fitter;
    const size_t columns = (size_t)fitter->best.columns;
    CutBatch batch;
    batch.row = (int)row;
    for (size_t column = 0; column < columns; column += CUT_BATCH) {
        const size_t index = row * columns + column;
        batch.column = (int)column;
        batch.count = min_size(CUT_BATCH, columns - column);
        batch.means = fitter->means + index;
        batch.moments = fitter_moments(fitter, index);
        job->find_cuts(&fitter->mosaic, job->picture, LEAST_GAIN, &batch);
        for (size_t i = 0; i < batch.count; i++)
            fitter->best.cells[index + i] = fit_cut(fitter, &batch, i);
    }
}

static void find_means_task(void *context, size_t row) {
    const FitJob *job = context;
    Lab *means = job->fitter->means + row * (size_t)job->fitter->best.columns;
    for (int column = 0; column < job->fitter->best.columns; column++) {
        CellPixels pixels;
        cell_pixels_read(job->picture, column, (int)row, &pixels);
        means[column] = pixels.mean;
        if (job->fitter->blocks)
            outline_store_blocks(job->fitter, &pixels);
    }
}

static void fit_ink_task(void *context, size_t row) {
    const FitJob *job = context;
    for (int column = 0; column < job->fitter->best.columns; column++) {
        CellPixels pixels;
        cell_pixels_read(job->picture, column, (int)row, &pixels);
        grid_row(&job->fitter->best, (int)row)[column] = fit_ink(job->fitter, &pixels);
    }
}

void fitter_fit(Fitter *fitter, const Image *picture, Pool *pool) {
    FitJob job = {fitter, picture, cut_finder(KERNEL_AUTO)};
    if (glyphs_are_mosaic(fitter->style.glyphs)) {
        pool_run(pool, (size_t)fitter->best.rows, fit_mosaic_task, &job);
        return;
    }
    pool_run(pool, (size_t)fitter->best.rows, find_means_task, &job);
    pool_run(pool, (size_t)fitter->best.rows, fit_ink_task, &job);
}
