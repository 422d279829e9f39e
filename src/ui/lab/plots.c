/* A detector's two plots, along the bottom of the screen. They fill in over several frames, as the picture does. */
#include <stdio.h>
#include <wchar.h>

#include "base/clock.h"
#include "ui/lab/lab.h"

enum {
    RAYS_A_TURN = 64,
    FEWEST_SCREEN_ROWS = 16,
    MOST_PLOT_COLUMNS = DETECTOR_BINS,
    LOWEST_BLOCK = 0x2581,
    EIGHTHS = 8
};

static const double SHARE_OF_A_FRAME = 0.15;

typedef struct Plot {
    int left, top, columns, rows;
    const double *counts; /* by bin */
    const Rgb *colors;    /* by bin; NULL if the bins are bands of wavelength */
} Plot;

static bool is_detector(const Setup *setup, size_t index) {
    return index < setup->optics.count && setup->optics.items[index].kind == OPTIC_DETECTOR;
}

/* The selected one, else the one that was plotted last, else the first; NO_OPTIC if there is none. */
static size_t detector_to_plot(const OpticsLab *lab) {
    const Setup *setup = &lab->workbench->setup;
    const size_t selected = lab->workbench->editor.selection.optic;
    if (is_detector(setup, selected) || is_detector(setup, lab->plots.detector))
        return is_detector(setup, selected) ? selected : lab->plots.detector;
    for (size_t i = 0; i < setup->optics.count; i++)
        if (is_detector(setup, i))
            return i;
    return NO_OPTIC;
}

static bool are_shown(const OpticsLab *lab) {
    const Workspace *workspace = lab->mode.workspace;
    return is_detector(&lab->workbench->setup, lab->plots.detector) && !lab->plots.are_hidden &&
           workspace->hud != HUD_OFF && workspace->cells.rows >= FEWEST_SCREEN_ROWS;
}

bool lab_plots_need_rays(OpticsLab *lab) {
    DetectorPlots *plots = &lab->plots;
    const size_t detector = detector_to_plot(lab);
    if (detector != plots->detector || plots->revision != lab->workbench->revision)
        *plots = (DetectorPlots){
            .detector = detector, .revision = lab->workbench->revision, .are_hidden = plots->are_hidden};
    const float wanted = min_f(setup_settings(&lab->workbench->setup)[FIELD_RAYS], DETECTOR_FULL_RAYS);
    return are_shown(lab) && (float)plots->tally.rays < wanted;
}

void lab_plots_collect(OpticsLab *lab, double period_s) {
    const double deadline_s = clock_now_s() + SHARE_OF_A_FRAME * period_s;
    for (bool has_time = true; has_time && lab_plots_need_rays(lab); has_time = clock_now_s() < deadline_s)
        detector_collect(&lab->workbench->optics, lab->plots.detector, RAYS_A_TURN, &lab->plots.tally);
}

/* The sum over the bins that one column covers, in whole or in part. */
static double column_sum(const double *bins, int column, int columns) {
    const double from = (double)column * DETECTOR_BINS / columns;
    const double to = (double)(column + 1) * DETECTOR_BINS / columns;
    double sum = 0;
    for (int bin = (int)from; bin < to && bin < DETECTOR_BINS; bin++)
        sum += bins[bin] * (min_d(bin + 1, to) - max_d(bin, from));
    return sum;
}

/* Terminals with few colours seldom have the eighths of a block either. */
static bool has_blocks(const OpticsLab *lab, const Hud *hud) {
    return lab->mode.workspace->settings->output.style.glyphs != GLYPHS_ASCII && hud->color != COLOR_16 &&
           hud->color != COLOR_8 && wcwidth(LOWEST_BLOCK) == 1;
}

/* The hue of the light in a column at full brightness, from the 6 x 6 x 6 cube of the 256 colours. */
static Ink column_ink(const Plot *plot, int column) {
    Rgb sum = rgb_grey(1e-12F);
    for (int bin = column * DETECTOR_BINS / plot->columns; bin * plot->columns < (column + 1) * DETECTOR_BINS; bin++)
        sum += plot->colors ? plot->colors[bin] : wavelength_color((float)detector_band_nm(bin + 0.5));
    const Rgb levels = 5 * float4_sqrt(float4_max(sum, rgb_grey(0)) / max_f(float4_max3(sum), 1e-12F));
    return ink_indexed((unsigned)(16 + 36 * lrintf(levels[0]) + 6 * lrintf(levels[1]) + lrintf(levels[2])));
}

static void draw_bars(const Plot *plot, const Hud *hud, bool uses_blocks) {
    double peak = 0;
    for (int column = 0; column < plot->columns; column++)
        peak = max_d(column_sum(plot->counts, column, plot->columns), peak);
    for (int column = 0; column < plot->columns; column++) {
        const double count = column_sum(plot->counts, column, plot->columns);
        if (!(count > 0))
            continue;
        Cell style = hud->text;
        style.fg = hud->color == COLOR_TRUE || hud->color == COLOR_256 ? column_ink(plot, column) : hud->accent.fg;
        int left = (int)lrint(count / peak * plot->rows * EIGHTHS);
        for (int row = plot->top + plot->rows - 1; left > 0; row--, left -= EIGHTHS) {
            const int level = min_i(left, EIGHTHS) - 1;
            style.code = uses_blocks ? LOWEST_BLOCK + (uint32_t)level : (uint32_t) "__..::##"[level];
            hud_fill(hud, plot->left + column, row, 1, 1, style);
        }
    }
}

static void draw_axis(const Plot *plot, const Hud *hud, double low, const char *name, double high) {
    const int row = plot->top + plot->rows;
    char text[32];
    hud_fill(hud, plot->left, row, plot->columns, 1, (Cell){'-', hud->text.fg, hud->text.bg});
    grid_print(&hud->grid, plot->left + (plot->columns - (int)strlen(name)) / 2, row, hud->text, name);
    snprintf(text, sizeof text, "%.4g ", low);
    grid_print(&hud->grid, plot->left, row, hud->text, text);
    const int length = snprintf(text, sizeof text, " %.4g", high);
    grid_print(&hud->grid, plot->left + plot->columns - length, row, hud->text, text);
}

void lab_draw_plots(const OpticsLab *lab, const Hud *hud) {
    if (!are_shown(lab))
        return;
    const DetectorTally *tally = &lab->plots.tally;
    const DetectorReading reading = detector_read(&lab->workbench->optics, lab->plots.detector, tally);
    const int rows = hud->grid.rows / 7;
    const int top = hud->grid.rows - rows - 2;
    const int columns = clamp_i(hud->grid.columns / 2 - 2, 1, MOST_PLOT_COLUMNS);
    char text[160] = "detector: no light reaches it";
    if (tally->count > 0)
        snprintf(text, sizeof text, "power %.4g (%.1f%%)  centre %.4g  width %.3g  angle %.2f deg   e: save",
                 reading.power, 100 * reading.share, reading.center,
                 reading.width < 1e-7 * reading.length ? 0 : reading.width, round(100 * reading.angle) / 100 + 0);
    hud_fill(hud, 0, top - 1, hud->grid.columns, rows + 2, hud->text);
    grid_print(&hud->grid, 1, top - 1, hud->accent, text);
    const Plot along = {1, top, columns, rows, tally->along, tally->along_color};
    const Plot spectrum = {columns + 3, top, columns, rows, tally->spectrum, NULL};
    draw_bars(&along, hud, has_blocks(lab, hud));
    draw_bars(&spectrum, hud, has_blocks(lab, hud));
    draw_axis(&along, hud, 0, " along the detector ", reading.length);
    draw_axis(&spectrum, hud, DETECTOR_FIRST_NM, " spectrum, nm ", DETECTOR_LAST_NM);
}
