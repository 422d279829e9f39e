/* A colour costs ten to nineteen bytes and then serves every cell until the next, so a cell's best choice depends on
 * the cells after it. This is a beam search along the row, whose states are the pen and the cursor's place. */
#include "cell/trellis.h"

enum { MAX_PLANS = 8, NEW_LINE_BYTES = sizeof "\r\n" - 1 };

/* A plan that costs this many bytes more than the best is dropped, as the best could switch to its colours for about as
 * much. */
static const float BEAM_WIDTH_BYTES = 24;

/* Below this lambda, bytes are plentiful, and the time that a wide search takes is better spent on rays. */
static const float NARROW_SEARCH_PRICE = 1;

typedef struct Plan {
    Brush brush;
    float cost;
    uint32_t bytes;
    int gap;      /* cells left alone since the last one written, or since the row began */
    uint8_t from; /* the plan for the cell before */
    Cell cell;    /* CELL_UNKNOWN to leave it as shown */
} Plan;

typedef struct Beam {
    int room, count;
    Plan plans[MAX_PLANS]; /* cheapest first */
} Beam;

typedef struct TrellisStep {
    Cell cell;
    uint8_t from;
} TrellisStep;

static float cost_to_enter(const Beam *beam, float lambda) {
    if (beam->count == 0)
        return INFINITY;
    const float behind = beam->plans[0].cost + BEAM_WIDTH_BYTES * lambda;
    return beam->count == beam->room ? min_f(behind, beam->plans[beam->room - 1].cost) : behind;
}

static bool same_state(const Plan *a, const Plan *b) {
    return a->brush.pen.fg == b->brush.pen.fg && a->brush.pen.bg == b->brush.pen.bg && (a->gap == 0) == (b->gap == 0);
}

static void enter(Beam *beam, const Plan *plan) {
    int place = 0;
    while (place < beam->count && !same_state(&beam->plans[place], plan))
        place++;
    if (place == beam->count)
        place = beam->count < beam->room ? beam->count++ : beam->room - 1;
    else if (beam->plans[place].cost <= plan->cost)
        return;
    for (; place > 0 && beam->plans[place - 1].cost > plan->cost; place--)
        beam->plans[place] = beam->plans[place - 1];
    beam->plans[place] = *plan;
}

static void try_candidates(Beam *next, const Plan *plan, int from, const Candidate *candidates, size_t count,
                           float weight, float lambda) {
    for (const Candidate *candidate = candidates; candidate < candidates + count; candidate++) {
        const float error_cost = plan->cost + weight * candidate->error;
        const float limit = cost_to_enter(next, lambda);
        if (error_cost >= limit)
            continue;
        const Cell cell = {candidate->code, candidate->brush.pen.fg, candidate->brush.pen.bg};
        const size_t bytes = ansi_forward_bytes(plan->gap) + ansi_cell_bytes(plan->brush.pen, cell);
        Plan after = {candidate->brush,
                      error_cost + lambda * (float)bytes,
                      plan->bytes + (uint32_t)bytes,
                      0,
                      (uint8_t)from,
                      cell};
        if (after.cost >= limit)
            continue;
        if (cell.code == ' ') {
            after.brush.fg = plan->brush.fg;
            after.brush.pen.fg = plan->brush.pen.fg;
        }
        enter(next, &after);
    }
}

static void try_writing(const RowTask *task, int column, const Plan *plan, int from, Beam *next) {
    CellState *cell = &task->states[column];
    const size_t index = task->first_cell + (size_t)column;
    const Candidate *best = &cell->candidates[0];
    const float price = task->lambda / cell->weight; /* in the cell's own, unweighted error */
    const float spent = plan->cost + task->lambda * (float)(ansi_forward_bytes(plan->gap) + 1);
    if (spent + cell->weight * best->error >= cost_to_enter(next, task->lambda))
        return;
    if (cell->is_text) {
        try_candidates(next, plan, from, best, 1, cell->weight, task->lambda);
        return;
    }
    Candidate candidates[MAX_CANDIDATES];
    float error_limit = (cost_to_enter(next, task->lambda) - spent) / cell->weight - SHORTEST_NEW_INK * price;
    /* Only the leading plan may buy a colour: the others are there for the ones that they have. */
    const size_t count = candidates_with_brush(task->fitter, index, best, &plan->brush, price,
                                               from == 0 && next->room > 1 ? error_limit : -INFINITY, candidates);
    try_candidates(next, plan, from, candidates, count, cell->weight, task->lambda);
    if (from > 0)
        return;
    try_candidates(next, plan, from, best, 1, cell->weight, task->lambda);
    error_limit = (cost_to_enter(next, task->lambda) - spent) / cell->weight - SHORTEST_NEW_INK * price;
    if (best->error >= error_limit || next->room == 1)
        return;
    if (cell->candidate_count == 0)
        cell->candidate_count =
            (uint8_t)(1 + candidates_with_new_inks(task->fitter, index, best, cell->candidates + 1));
    try_candidates(next, plan, from, cell->candidates + 1, cell->candidate_count - 1U, cell->weight, task->lambda);
}

static void advance(const RowTask *task, int column, const Beam *beam, Beam *next) {
    const CellState *cell = &task->states[column];
    next->count = 0;
    for (int from = 0; from < beam->count; from++) {
        Plan left_alone = beam->plans[from];

        left_alone.cost += cell->weight * cell->shown_error;
        left_alone.gap++;
        left_alone.from = (uint8_t)from;
        left_alone.cell.code = CELL_UNKNOWN;
        if (left_alone.cost < cost_to_enter(next, task->lambda))
            enter(next, &left_alone);
    }
    for (int from = 0; from < beam->count; from++)
        try_writing(task, column, &beam->plans[from], from, next);
    /* Costs are kept from the leader's, or a long row would outgrow the precision of floats. */
    for (int i = next->count - 1; i >= 0; i--)
        next->plans[i].cost -= next->plans[0].cost;
}

size_t trellis_plan_row(const RowTask *task, Cell *row_out) {
    TrellisStep steps[GRID_MAX_SIDE][MAX_PLANS];
    const int room = task->lambda < NARROW_SEARCH_PRICE ? 1 : MAX_PLANS;
    Beam beams[2] = {{room, 1, {{.brush.pen = {INK_UNKNOWN, INK_UNKNOWN}, .bytes = NEW_LINE_BYTES}}}, {.room = room}};
    for (int column = 0; column < task->columns; column++) {
        Beam *next = &beams[(column + 1) % 2];
        advance(task, column, &beams[column % 2], next);
        for (int i = 0; i < next->count; i++)
            steps[column][i] = (TrellisStep){next->plans[i].cell, next->plans[i].from};
    }
    for (int column = task->columns - 1, plan = 0; column >= 0; column--) {
        const TrellisStep step = steps[column][plan];
        row_out[column] = step.cell.code == CELL_UNKNOWN ? task->shown[column] : step.cell;
        plan = step.from;
    }
    return beams[task->columns % 2].plans[0].bytes;
}
