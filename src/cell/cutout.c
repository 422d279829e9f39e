#include "cell/cutout.h"

/* Shares of a cell: below the first it is empty, and above the second it is left as it was fitted. */
static const float LEAST_COVER = 0.06F;
static const float FULL_COVER = 0.9F;

static const float NEVER = 1e9F;

typedef struct CutoutJob {
    const Fitter *fitter;
    const Image *picture;
} CutoutJob;

/* Only a glyph's foreground can have a colour, so the glyph is fitted to the outline alone. */
static uint32_t outline_glyph(const Mosaic *mosaic, Lab covers[CELL_POINTS], float cover) {
    const Lab mean = {cover, 0, 0, 0};
    for (int i = 0; i < CELL_POINTS; i++)
        covers[i] -= mean;
    Moments moments[MOSAIC_MAX_GROUPS];
    mosaic_moments(mosaic, covers, moments);
    const uint32_t code =
        mosaic_code(mosaic, mosaic_best_with_both(mosaic, moments, mean, (Lab){1, 0, 0, 0}, (Lab){0}, 0, NEVER).place);
    return code ? code : ' ';
}

static Cell cut_out(const CutoutJob *job, int column, int row) {
    const Fitter *fitter = job->fitter;
    const Cell fitted = grid_row(&fitter->best, row)[column];
    Lab covers[CELL_POINTS];
    Rgb sum = {0};
    for (int i = 0; i < CELL_POINTS; i++) {
        const Rgb pixel =
            image_row(job->picture, row * CELL_HEIGHT + i / CELL_WIDTH)[column * CELL_WIDTH + i % CELL_WIDTH];
        covers[i] = (Lab){1 - pixel[3], 0, 0, 0};
        sum += pixel;
    }
    const float cover = 1 - sum[3] / CELL_POINTS;
    if (cover < LEAST_COVER)
        return (Cell){' ', INK_DEFAULT, INK_DEFAULT};
    if (!glyphs_are_mosaic(fitter->style.glyphs))
        return (Cell){fitted.code, fitted.fg, INK_DEFAULT};
    if (cover > FULL_COVER || fitter->style.color == COLOR_MONO)
        return fitted;
    const Ink ink = palette_ink(&fitter->palette, lab_from_rgb(sum / (cover * CELL_POINTS)));
    const uint32_t code = outline_glyph(&fitter->mosaic, covers, cover);
    return code == FULL_BLOCK || (code == ' ' && cover > 0.5F) ? (Cell){' ', ink, ink} : (Cell){code, ink, INK_DEFAULT};
}

static void cut_out_row_task(void *context, size_t row) {
    const CutoutJob *job = context;
    for (int column = 0; column < job->fitter->best.columns; column++)
        grid_row(&job->fitter->best, (int)row)[column] = cut_out(job, column, (int)row);
}

void cutout_apply(const Fitter *fitter, const Image *picture, Pool *pool) {
    pool_run(pool, (size_t)fitter->best.rows, cut_out_row_task, &(CutoutJob){fitter, picture});
}
