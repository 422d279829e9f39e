/* What could stand in a cell in place of its best fit, and at what error. The encoder weighs these against their bytes.
 *
 * Errors are sums of squared ΔE over the cell's points, from some level that is the same for all of a cell's
 * candidates. */
#pragma once

#include "cell/ansi.h"
#include "cell/fit.h"

/* A pen, with the L*a*b* colours that its two inks show. */
typedef struct Brush {
    Lab fg, bg;
    Pen pen;
} Brush;

typedef struct Candidate {
    Brush brush; /* for a space, its foreground is of no account */
    uint32_t code;
    float error;
} Candidate;

enum { MAX_CANDIDATES = 8, SHORTEST_NEW_INK = sizeof "\033[38;5;16m" - 1 };

/* The error of a cell that is not made as the style's cells are: text, or an unknown one. */
#define UNRELATED_CELL_ERROR (CELL_POINTS * 150.0F * 150.0F)

/* With many colours and a mosaic, any cell can be priced against the picture itself. The other styles are an art of
 * their own, with boosted colours and dither, and are priced by how far a cell is from the best fit. */
static inline bool is_priced_exactly(const Fitter *fitter) {
    const ColorMode color = fitter->style.color;
    return glyphs_are_mosaic(fitter->style.glyphs) && (color == COLOR_TRUE || color == COLOR_256);
}

/* Roughly. False for a foreign cell. */
bool cell_mean_lab(const Fitter *fitter, Cell cell, Lab *mean_out);

/* The mean squared ΔE of a cell's pixels from their mean. */
float cell_variance(const Fitter *fitter, Cell cell);

/* Any cell, priced in the place of cell number `index`. */
Candidate candidate_of_cell(const Fitter *fitter, size_t index, Cell cell);

/* Candidates that set both colours, as `best` does, but in shorter forms. Returns how many. */
size_t candidates_with_new_inks(const Fitter *fitter, size_t index, const Candidate *best, Candidate *candidates_out);

/* Candidates that keep one or both of the brush's colours. Those that need a new colour are left out unless they could
 * come in under `error_limit`. `lambda` is the error that a byte is worth. Returns how many. */
size_t candidates_with_brush(const Fitter *fitter, size_t index, const Candidate *best, const Brush *brush,
                             float lambda, float error_limit, Candidate *candidates_out);
