/* What the user can choose about any output. */
#pragma once

#include "base/output.h"
#include "cell/fit.h"
#include "cell/graphics.h"

/* A size, a style or a bandwidth that is zero was not chosen. */
typedef struct OutputSettings {
    Size cells, pixels; /* in both, `columns` is the width */
    CellStyle style;
    float cell_shape; /* a cell's height over its width */
    double fps;
    bool has_cell_shape, has_fps; /* the user gave them */
    Background background;
    double bandwidth;         /* in bytes a second */
    const char *title;        /* of a recording */
    GraphicsSupport graphics; /* the user sets only its mode */

    /* `render` fills in the rest. */
    bool wants_cells;     /* in a file that could also hold pixels */
    long frames, overlap; /* of an animation; and how many more follow, to be faded into the first ones */
} OutputSettings;

static inline PictureFormat picture_format(const OutputSettings *settings, Size pixels, float pixel_aspect) {
    return (PictureFormat){pixels.columns, pixels.rows, pixel_aspect, false, settings->background};
}

/* Whether the user has asked for characters, by choosing which or how they are coloured. */
static inline bool style_is_chosen(CellStyle style) {
    return style.glyphs != GLYPHS_AUTO || style.color != COLOR_AUTO;
}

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
