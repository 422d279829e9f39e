/* A sixel's bytes depend on how many colours a column has, and on how long ago each was last used. So each column
 * starts with the nearest colours of its pixels and those of the column before, and drops those that do not pay their
 * way. */
#include "output/graphics/sixel_band.h"

enum { MAX_OPTIONS = 2 * SIXEL_ROWS, LONGEST_GAP_BYTES = 4, LONG_AGO = -100 };

/* Repeating a column is free only in a run of more than three. */
static const float REPEAT_SAVING = 0.6F;

/* A colour that a column might use. */
typedef struct ColorOption {
    uint16_t entry;
    float price;
    float errors[SIXEL_ROWS];
} ColorOption;

typedef struct ColumnSearch {
    Lab pixels[SIXEL_ROWS];
    int rows[SIXEL_ROWS]; /* of the solid pixels, which alone are listed */
    int pixel_count, option_count;
    ColorOption options[MAX_OPTIONS];
} ColumnSearch;

static void add_option(ColumnSearch *search, const Quantizer *quantizer, uint16_t entry, float price) {
    for (int i = 0; i < search->option_count; i++)
        if (search->options[i].entry == entry)
            return;
    ColorOption *option = &search->options[search->option_count++];
    option->entry = entry;
    option->price = price;
    for (int i = 0; i < search->pixel_count; i++)
        option->errors[i] = lab_distance2(search->pixels[i], quantizer->labs[entry]);
}

/* Finds each pixel's best option, and how much error the loss of each option would add. */
static void assign(const ColumnSearch *search, int best_out[SIXEL_ROWS], float losses_out[MAX_OPTIONS]) {
    memset(losses_out, 0, MAX_OPTIONS * sizeof *losses_out);
    for (int pixel = 0; pixel < search->pixel_count; pixel++) {
        int best = 0;
        float least = search->options[0].errors[pixel];
        float second = INFINITY;
        for (int i = 1; i < search->option_count; i++) {
            const float error = search->options[i].errors[pixel];
            second = min_f(second, max_f(error, least));
            best = error < least ? i : best;
            least = min_f(error, least);
        }
        best_out[pixel] = best;
        losses_out[best] += second - least;
    }
}

/* Returns the error and the price of what is left. */
static float drop_options(ColumnSearch *search, SixelColumn *column) {
    int best[SIXEL_ROWS];
    for (;;) {
        float losses[MAX_OPTIONS];
        assign(search, best, losses);
        int worst = 0;
        for (int i = 1; i < search->option_count; i++)
            if (search->options[i].price - losses[i] > search->options[worst].price - losses[worst])
                worst = i;
        if (search->options[worst].price <= losses[worst])
            break;
        search->options[worst] = search->options[--search->option_count];
    }
    float cost = 0;
    for (int pixel = 0; pixel < search->pixel_count; pixel++) {
        column->entries[search->rows[pixel]] = search->options[best[pixel]].entry;
        cost += search->options[best[pixel]].errors[pixel];
    }
    for (int i = 0; i < search->option_count; i++)
        cost += search->options[i].price;
    return cost;
}

/* Infinite if the two differ in which pixels are clear. */
static float cost_of_repeating(const ColumnSearch *search, const Quantizer *quantizer, const SixelColumn *before,
                               float lambda) {
    int solid = 0;
    int colors = 0;
    for (int row = 0; row < SIXEL_ROWS; row++) {
        solid += before->entries[row] != SIXEL_CLEAR;
        colors += row == 0 || before->entries[row] != before->entries[row - 1];
    }
    float cost = lambda * (float)colors * (1 - REPEAT_SAVING);
    for (int pixel = 0; pixel < search->pixel_count; pixel++) {
        const uint16_t entry = before->entries[search->rows[pixel]];
        cost += entry == SIXEL_CLEAR ? INFINITY : lab_distance2(search->pixels[pixel], quantizer->labs[entry]);
    }
    return solid == search->pixel_count ? cost : INFINITY;
}

static void improve_column(const Quantizer *quantizer, const Bitmap *band, int x, const int *last_used, float lambda,
                           SixelColumn *column) {
    const SixelColumn *before = column - 1;
    ColumnSearch search;
    search.pixel_count = search.option_count = 0;
    for (int row = 0; row < band->height; row++)
        if (column->entries[row] != SIXEL_CLEAR) {
            search.rows[search.pixel_count] = row;
            search.pixels[search.pixel_count++] = lab_from_rgba8(bitmap_row(band, row)[x]);
        }
    if (search.pixel_count == 0)
        return;
    for (int i = 0; i < MAX_OPTIONS; i++) {
        const uint16_t entry = (i < SIXEL_ROWS ? column : before)->entries[i % SIXEL_ROWS];
        if (entry != SIXEL_CLEAR)
            add_option(&search, quantizer, entry, lambda * (float)min_i(x - last_used[entry], 1 + LONGEST_GAP_BYTES));
    }
    if (drop_options(&search, column) >= cost_of_repeating(&search, quantizer, before, lambda))
        *column = *before;
}

void sixel_choose_entries(const Quantizer *quantizer, const Bitmap *band, float lambda, SixelColumn *columns_out) {
    int last_used[SIXEL_CLEAR + 1];
    for (size_t i = 0; i < COUNT_OF(last_used); i++)
        last_used[i] = LONG_AGO;
    for (int x = 0; x < band->width; x++) {
        SixelColumn *column = &columns_out[x];
        for (int row = 0; row < SIXEL_ROWS; row++) {
            const Rgba8 pixel = row < band->height ? bitmap_row(band, row)[x] : (Rgba8){0};
            column->entries[row] = rgba8_is_solid(pixel) ? quantizer_nearest(quantizer, pixel) : SIXEL_CLEAR;
        }
        if (x > 0 && memcmp(column, column - 1, sizeof *column) != 0)
            improve_column(quantizer, band, x, last_used, lambda, column);
        for (int row = 0; row < SIXEL_ROWS; row++)
            last_used[column->entries[row]] = x;
    }
}
