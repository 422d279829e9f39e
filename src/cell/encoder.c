/* One price of a byte, in squared ΔE, holds for the whole screen, so a tight budget softens it evenly (Sullivan and
 * Wiegand, "Rate-Distortion Optimization for Video Compression", 1998). The price is searched for, starting from the
 * last frame's, until one draft is under the budget and a near one is over. Rows of the two then make up the budget. */
#include "cell/encoder.h"

#include <string.h>

#include "cell/motion_compensation.h"
#include "cell/quick_plan.h"
#include "cell/refine_colors.h"

enum { MAX_DRAFTS = 7, FRAME_START_BYTES = sizeof "\033[m\033[999H" - 1 };

/* At this price a new colour must make a cell better by about 0.6 ΔE. Finer changes are not seen in motion. */
static const float LEAST_PRICE = 0.6F;
static const float MOST_PRICE = 1e7F;

/* With more bytes than this for each cell, a shifted row would be repainted anyway, so motion compensation is skipped.
 * */
enum { MOST_BYTES_TO_SLIDE = 6 };

/* On a larger screen, the search for the fewest bytes would take much of a frame's time. */
enum { MOST_CELLS_TO_SEARCH = 10000 };

/* A frame's size is about proportional to lambda raised to this power. */
static const float ELASTICITY = 0.55F;

/* An error that has stood for a while will likely stand on, so mending it pays for many frames. This is what clears the
 * faint trails that would never be worth their bytes in any one frame. */
static const float WEIGHT_A_FRAME = 0.06F;
enum { MAX_AGE = 100 };

static const float PLAIN_WEIGHT = 1.5F;

/* A scrap of an edge that is left lying in a plain area catches the eye far more than its error would say. */
static const float LITTER_WEIGHT = 6;

/* Text comes before any picture. */
static const float TEXT_ERROR = 20 * UNRELATED_CELL_ERROR;

typedef struct EncodeJob {
    Encoder *encoder;
    const Fitter *fitter;
    FramePlan *draft;
} EncodeJob;

void encoder_init(Encoder *encoder, int columns, int rows, Arena *arena) {
    *encoder = (Encoder){
        .shown = grid_create(arena, columns, rows), .wanted = grid_create(arena, columns, rows), .lambda = 100};
    encoder->states = ARENA_ARRAY(arena, CellState, grid_area(&encoder->shown));
    encoder->ages = ARENA_ARRAY(arena, uint8_t, grid_area(&encoder->shown));
    encoder->predicted = grid_create(arena, columns, rows);
    encoder->shifts = ARENA_ARRAY(arena, RowShifts, (size_t)rows);
    encoder->bytes = ARENA_ARRAY(arena, char, ansi_capacity(&encoder->shown));
    for (size_t i = 0; i < COUNT_OF(encoder->drafts); i++)
        encoder->drafts[i] = (FramePlan){.grid = grid_create(arena, columns, rows),
                                         .row_bytes = ARENA_ARRAY(arena, size_t, (size_t)rows)};
}

void encoder_begin(Encoder *encoder, const Fitter *fitter) {
    grid_copy(&fitter->best, &encoder->wanted);
}

static void motion_search_task(void *context, size_t row) {
    const EncodeJob *job = context;
    const Encoder *encoder = job->encoder;
    const size_t row_size = (size_t)encoder->shown.columns * sizeof(Cell);
    const bool has_text =
        memcmp(grid_row(&encoder->wanted, (int)row), grid_row(&job->fitter->best, (int)row), row_size) != 0;
    encoder->shifts[row] =
        has_text ? (RowShifts){0} : motion_search_row(job->fitter, &encoder->shown, (int)row, encoder->lambda);
}

/* Row shifts get a third of the budget at most, so that there is enough left to paint what they uncover. Returns their
 * size in bytes. */
static size_t compensate_motion(EncodeJob job, size_t budget, bool may_shift, Pool *pool) {
    const Encoder *encoder = job.encoder;
    const size_t rows = (size_t)encoder->shown.rows;
    grid_copy(&encoder->shown, &encoder->predicted);
    const bool may_slide = may_shift && is_priced_exactly(job.fitter) && budget >= 16 * rows &&
                           budget <= MOST_BYTES_TO_SLIDE * grid_area(&encoder->shown);
    if (may_slide)
        pool_run(pool, rows, motion_search_task, &job);
    size_t bytes = 0;
    for (int row = 0; row < encoder->shown.rows; row++) {
        RowShifts *shifts = &encoder->shifts[row];
        if (!may_slide || bytes + ansi_shifts_bytes(shifts) > budget / 3)
            shifts->count = 0;
        bytes += ansi_shifts_bytes(shifts);
        for (int i = 0; i < shifts->count; i++)
            grid_shift(&encoder->predicted, row, shifts->items[i]);
    }
    return bytes;
}

static void study_row_task(void *context, size_t row) {
    const EncodeJob *job = context;
    const Encoder *encoder = job->encoder;
    const size_t columns = (size_t)encoder->shown.columns;
    for (size_t i = row * columns; i < (row + 1) * columns; i++) {
        const Cell wanted = encoder->wanted.cells[i];
        const bool is_right = cell_looks_same(encoder->predicted.cells[i], wanted);
        CellState *cell = &encoder->states[i];
        cell->candidates[0] = candidate_of_cell(job->fitter, i, wanted);
        cell->candidate_count = 0;
        /* The terminal's own background has no known colour, so nothing else can be weighed against it. */
        cell->is_text = !cell_looks_same(wanted, job->fitter->best.cells[i]) ||
                        (wanted.bg == INK_DEFAULT && is_priced_exactly(job->fitter));
        if (cell->is_text)
            cell->candidates[0].error = 0;
        cell->shown_error = is_right        ? cell->candidates[0].error
                            : cell->is_text ? TEXT_ERROR
                                            : candidate_of_cell(job->fitter, i, encoder->predicted.cells[i]).error;
        cell->weight = 1 + WEIGHT_A_FRAME * (float)encoder->ages[i];
        /* An error shows most where there is no detail to hide it. */
        const float plainness = 1 / (1 + fabsf(cell->candidates[0].error) / (CELL_POINTS * 4));
        cell->weight *= 1 + PLAIN_WEIGHT * plainness;
        if (!is_right && plainness > 0.5F && is_priced_exactly(job->fitter))
            cell->shown_error += LITTER_WEIGHT * CELL_POINTS * cell_variance(job->fitter, encoder->predicted.cells[i]);
    }
}

static RowTask row_task(const EncodeJob *job, size_t row) {
    const Encoder *encoder = job->encoder;
    const size_t first = row * (size_t)encoder->shown.columns;
    return (RowTask){
        job->fitter,       first, encoder->shown.columns, encoder->states + first, encoder->predicted.cells + first,
        job->draft->lambda};
}

static void draft_row_task(void *context, size_t row) {
    const EncodeJob *job = context;
    const RowTask task = row_task(job, row);
    job->draft->row_bytes[row] = trellis_plan_row(&task, grid_row(&job->draft->grid, (int)row));
}

static void refine_row_task(void *context, size_t row) {
    const EncodeJob *job = context;
    const RowTask task = row_task(job, row);
    refine_row_colors(&task, grid_row(&job->draft->grid, (int)row));
}

static void quick_row_task(void *context, size_t index) {
    const EncodeJob *job = context;
    const Encoder *encoder = job->encoder;
    const int row = (int)index;
    job->draft->row_bytes[row] =
        quick_plan_row(grid_row(&encoder->wanted, row), grid_row(&job->fitter->best, row),
                       grid_row(&encoder->shown, row), encoder->shown.columns, grid_row(&job->draft->grid, row));
}

static void make_draft(EncodeJob job, PoolTask *plan_row, float lambda, Pool *pool) {
    job.draft->lambda = lambda;
    pool_run(pool, (size_t)job.draft->grid.rows, plan_row, &job);
    job.draft->bytes = 0;
    for (int row = 0; row < job.draft->grid.rows; row++)
        job.draft->bytes += job.draft->row_bytes[row];
}

typedef struct Bracket {
    FramePlan *under, *over; /* the budget; either may be NULL */
} Bracket;

static bool is_close_enough(Bracket bracket, float budget) {
    if (!bracket.under)
        return bracket.over->lambda >= MOST_PRICE;
    if (bracket.under->lambda <= LEAST_PRICE || (float)bracket.under->bytes > 0.985F * budget)
        return true;
    return bracket.over && bracket.under->lambda < 2.5F * bracket.over->lambda;
}

/* Aims a little past the budget, so that the next draft lands on its other side. */
static float next_lambda(Bracket bracket, float budget, int drafts_made) {
    if (bracket.under && bracket.over)
        return sqrtf(bracket.under->lambda * bracket.over->lambda);
    const FramePlan *draft = bracket.under ? bracket.under : bracket.over;
    const float excess = clamp_f((float)draft->bytes / budget, 0.1F, 10) *
                         powf(bracket.under ? 0.88F : 1.13F, (float)(drafts_made * drafts_made));
    return clamp_f(draft->lambda * powf(excess, 1 / ELASTICITY), LEAST_PRICE, MOST_PRICE);
}

static Bracket search_lambda(EncodeJob job, size_t budget, Pool *pool) {
    Bracket bracket = {0};
    float price = job.encoder->lambda;
    for (int made = 1;; made++) {
        job.draft = job.encoder->drafts;
        while (job.draft == bracket.under || job.draft == bracket.over)
            job.draft++;
        make_draft(job, draft_row_task, price, pool);
        *(job.draft->bytes <= budget ? &bracket.under : &bracket.over) = job.draft;
        if (made == MAX_DRAFTS || is_close_enough(bracket, (float)budget))
            return bracket;
        price = next_lambda(bracket, (float)budget, made);
    }
}

/* The rows that get the finer draft are spread over the screen, and differ from frame to frame. Returns the share of
 * the way from the one draft to the other that this came to. */
static float take_finer_rows(const Encoder *encoder, FramePlan *base, const FramePlan *finer, size_t budget) {
    const size_t coarse_bytes = base->bytes;
    for (unsigned turn = 0; turn < GRID_MAX_SIDE; turn++) {
        const int row =
            (int)((turn + encoder->frame * 97) * 633 % GRID_MAX_SIDE); /* odd, and near the golden section */
        if (row >= base->grid.rows || base->bytes - base->row_bytes[row] + finer->row_bytes[row] > budget)
            continue;
        base->bytes += finer->row_bytes[row] - base->row_bytes[row];
        memcpy(grid_row(&base->grid, row), grid_row(&finer->grid, row), (size_t)base->grid.columns * sizeof(Cell));
    }
    return saturate(((float)base->bytes - (float)coarse_bytes) / (float)(finer->bytes - coarse_bytes));
}

static const FramePlan *plan_frame(Encoder *encoder, const Fitter *fitter, size_t budget, bool may_shift, Pool *pool) {
    EncodeJob job = {encoder, fitter, NULL};
    budget -= compensate_motion(job, budget, may_shift, pool);
    pool_run(pool, (size_t)encoder->shown.rows, study_row_task, &job);
    const Bracket bracket = search_lambda(job, budget, pool);
    if (!bracket.under) {
        encoder->lambda = bracket.over->lambda;
        return bracket.over;
    }
    encoder->lambda = bracket.under->lambda;
    if (bracket.over)
        encoder->lambda *=
            powf(bracket.over->lambda / encoder->lambda, take_finer_rows(encoder, bracket.under, bracket.over, budget));
    job.draft = bracket.under;
    if (encoder->lambda > LEAST_PRICE) /* else colours are shared only by cells that agree on them */
        pool_run(pool, (size_t)encoder->shown.rows, refine_row_task, &job);
    return bracket.under;
}

/* Whether a plan shifts a row, and then cannot afford to paint all that this uncovers. */
static bool leaves_blanks(const Encoder *encoder, const FramePlan *plan, size_t budget) {
    size_t bytes = plan->bytes;
    for (int row = 0; row < plan->grid.rows; row++) {
        bytes += ansi_shifts_bytes(&encoder->shifts[row]);
        for (int column = 0; encoder->shifts[row].count > 0 && column < plan->grid.columns; column++)
            if (grid_row(&plan->grid, row)[column].code == CELL_UNKNOWN)
                return true;
    }
    return bytes > plan->bytes && bytes > budget;
}

static void age_cells(const Encoder *encoder, const CellGrid *next) {
    for (size_t i = 0; i < grid_area(next); i++) {
        const bool is_fresh = !cell_looks_same(next->cells[i], encoder->predicted.cells[i]);
        encoder->ages[i] = is_fresh ? 0 : (uint8_t)min_i(encoder->ages[i] + 1, MAX_AGE);
    }
}

/* NULL unless the screen is large and the budget has room to spare. */
static const FramePlan *plan_quickly(Encoder *encoder, const Fitter *fitter, size_t budget, Pool *pool) {
    if (grid_area(&encoder->shown) <= MOST_CELLS_TO_SEARCH || fitter->style.color != COLOR_TRUE ||
        !glyphs_are_mosaic(fitter->style.glyphs) ||
        (encoder->lambda > LEAST_PRICE && budget < ansi_capacity(&encoder->shown)))
        return NULL;
    make_draft((EncodeJob){encoder, fitter, encoder->drafts}, quick_row_task, LEAST_PRICE, pool);
    if (encoder->drafts->bytes > budget)
        return NULL;
    encoder->lambda = LEAST_PRICE;
    memset(encoder->ages, 0, grid_area(&encoder->shown));
    return encoder->drafts;
}

Encoding encoder_encode(Encoder *encoder, const Fitter *fitter, size_t budget, bool is_still, Pool *pool) {
    encoder->frame++;
    /* Once what is left is too small to see, its order does not matter either. */
    encoder->finishing =
        is_still && (encoder->finishing || encoder->lambda <= LEAST_PRICE || budget >= ansi_capacity(&encoder->shown));

    const CellGrid *next = &encoder->wanted;
    const size_t for_rows = budget - min_size(budget, FRAME_START_BYTES);
    const FramePlan *quick = encoder->finishing ? NULL : plan_quickly(encoder, fitter, for_rows, pool);
    if (quick) {
        next = &quick->grid;
    } else if (!encoder->finishing) {
        const FramePlan *plan = plan_frame(encoder, fitter, for_rows, !is_still && !encoder->never_shifts, pool);
        next =
            &(leaves_blanks(encoder, plan, for_rows) ? plan_frame(encoder, fitter, for_rows, false, pool) : plan)->grid;
        age_cells(encoder, next);
    }
    const Span changes = ansi_write_changes(&encoder->shown, encoder->finishing || quick ? NULL : encoder->shifts, next,
                                            budget, encoder->bytes);
    const bool is_exact = ansi_shows(&encoder->shown, &encoder->wanted);
    return (Encoding){changes,
                      !is_exact && changes.length > budget / 2 && (encoder->finishing || encoder->lambda > LEAST_PRICE),
                      is_exact};
}
