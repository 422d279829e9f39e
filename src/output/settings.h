/* What the user can choose about any output. */
#pragma once

#include "base/output.h"
#include "cell/fit.h"

/* A size, a style or a bandwidth that is zero was not chosen. */
typedef struct OutputSettings {
    Size cells, pixels; /* in both, `columns` is the width */
    CellStyle style;
    float cell_shape; /* a cell's height over its width */
    double fps;
    double bandwidth;  /* in bytes a second */
    const char *title; /* of a recording */
} OutputSettings;

/* The user's choices, and `automatic` where there are none. */
static inline CellStyle style_chosen(CellStyle chosen, CellStyle automatic) {
    const ColorMode color = chosen.color ? chosen.color : automatic.color;
    const GlyphMode glyphs = color == COLOR_MONO ? GLYPHS_ASCII : automatic.glyphs; /* it has many more tones */
    return (CellStyle){chosen.glyphs ? chosen.glyphs : glyphs, color};
}

/* --size, or --pixels as cells, or `otherwise`. */
static inline Size cells_chosen(const OutputSettings *settings, Size otherwise) {
    if (!settings->pixels.columns)
        return settings->cells.columns ? settings->cells : otherwise;
    return (Size){clamp_i(settings->pixels.columns / CELL_WIDTH, 1, GRID_MAX_SIDE),
                  clamp_i(settings->pixels.rows / CELL_HEIGHT, 1, GRID_MAX_SIDE)};
}

/* The most that each frame may have, so that no second has more than `cap` bytes, give or take 4%. A second that starts
 * just before one frame holds one more than the frame rate, and jitter stretches it a little. `cap` may be HUGE_VAL. */
static inline size_t bytes_under_cap(double cap, double period_s) {
    return (size_t)fmin(1e9, cap * fmin(period_s, 1.04 / (floor(1.02 / period_s) + 1)));
}
