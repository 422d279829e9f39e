#include "import/capture/guess_columns.h"

#include <stdio.h>

#include "base/scalar.h"

typedef struct Guess {
    const double *rows;
    size_t row_count, width;
    Column *columns; /* those without a name are still free */
} Guess;

static double cell(const Guess *guess, size_t row, size_t column) {
    return guess->rows[row * guess->width + column];
}

static bool is_text(const Guess *guess, size_t column) {
    for (size_t row = 0; row < guess->row_count; row++)
        if (!isnan(cell(guess, row, column)))
            return false;
    return true;
}

/* Surveyors number their points. Along a row of a grid x may count up too, but then y stays. */
static bool starts_with_number(const Guess *guess) {
    size_t repeats = 0;
    for (size_t row = 1; row < guess->row_count && guess->width >= 4; row++) {
        if (cell(guess, row, 0) != cell(guess, row - 1, 0) + 1)
            return false;
        repeats += cell(guess, row, 1) == floor(cell(guess, row, 1)) || cell(guess, row, 1) == cell(guess, row - 1, 1);
    }
    return guess->width >= 4 && guess->row_count >= 3 && repeats < guess->row_count / 2 && !is_text(guess, 3);
}

/* These two give a cost, which is infinite if the three columns from `first` on cannot be that. */
static double cost_as_normal(const Guess *guess, size_t first) {
    size_t unit = 0;
    for (size_t row = 0; row < guess->row_count; row++) {
        const double length =
            hypot(hypot(cell(guess, row, first), cell(guess, row, first + 1)), cell(guess, row, first + 2));
        if (length > 0 && fabs(length - 1) > 0.02)
            return HUGE_VAL;
        unit += length > 0;
    }
    return unit > guess->row_count / 2 ? 0 : HUGE_VAL;
}

/* The channels of real colours go together, which tells "intensity r g b" from "r g b intensity". */
static double cost_as_color(const Guess *guess, size_t first) {
    double spread = 0;
    double most[3] = {0};
    bool is_whole = true;
    for (size_t row = 0; row < guess->row_count; row++)
        for (size_t i = 0; i < 3; i++) {
            const double value = cell(guess, row, first + i);
            if (!(value >= 0 && value <= UINT16_MAX))
                return HUGE_VAL;
            spread += fabs(value - cell(guess, row, first + (i + 1) % 3));
            most[i] = fmax(most[i], value);
            is_whole &= value == floor(value);
        }
    const double largest = fmax(most[0], fmax(most[1], most[2]));
    const bool has_one_range = largest <= UINT8_MAX || fmin(most[0], fmin(most[1], most[2])) > UINT8_MAX;
    return (is_whole || largest <= 1) && has_one_range ? spread / fmax(largest, 1) : HUGE_VAL;
}

static void name_column(const Guess *guess, size_t column, const char *name) {
    guess->columns[column] = column_of_doubles(span_of(name), column, guess->width);
}

/* Among equals the last wins, as an intensity usually comes before a colour. */
static void name_triple(const Guess *guess, double (*cost_of)(const Guess *, size_t), const char *const names[3]) {
    size_t best = 0;
    double best_cost = HUGE_VAL;
    for (size_t first = 0; first + 3 <= guess->width; first++) {
        const Column *triple = &guess->columns[first];
        const double cost = *triple[0].name || *triple[1].name || *triple[2].name ? HUGE_VAL : cost_of(guess, first);
        best = cost <= best_cost ? first : best;
        best_cost = fmin(cost, best_cost);
    }
    for (size_t i = 0; i < 3 && isfinite(best_cost); i++)
        name_column(guess, best + i, names[i]);
}

bool guess_columns(const double *rows, size_t row_count, size_t width, Column *columns_out) {
    static const char *const AXES[] = {"x", "y", "z"};
    const Guess guess = {rows, row_count, width, columns_out};
    const bool is_numbered = starts_with_number(&guess);
    size_t axes = 0;
    for (size_t i = 0; i < width; i++)
        name_column(&guess, i, is_text(&guess, i) ? "_" : i == 0 && is_numbered ? "id" : axes < 3 ? AXES[axes++] : "");
    name_triple(&guess, cost_as_normal, (const char *[]){"nx", "ny", "nz"});
    name_triple(&guess, cost_as_color, (const char *[]){"red", "green", "blue"});
    for (size_t i = 0; i < width; i++)
        if (!*columns_out[i].name && !column_find(columns_out, width, "intensity"))
            name_column(&guess, i, "intensity");
        else if (!*columns_out[i].name)
            snprintf(columns_out[i].name, COLUMN_NAME_BYTES, "column%zu", i + 1);
    return axes == 3;
}
