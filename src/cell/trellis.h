/* Decides what to send for one row of cells: the least error + price * bytes. */
#pragma once

#include "cell/candidate.h"

enum { MAX_NEW_INK_CANDIDATES = 3 };

/* What is known of a cell before lambda, the error that one byte is worth, has been chosen. */
typedef struct CellState {
    Candidate candidates[MAX_NEW_INK_CANDIDATES]; /* the best fit, and then the others that need no particular pen */
    uint8_t candidate_count;                      /* 0 until those others are first needed */
    bool is_text;                                 /* it must be exactly the first candidate */
    float shown_error;
    float weight; /* of its error */
} CellState;

typedef struct RowTask {
    const Fitter *fitter;
    size_t first_cell;
    int columns;
    CellState *states;
    const Cell *shown;
    float lambda;
} RowTask;

/* Fills in the row as it is to be. Returns a bound on the bytes that ansi_write_changes will take for it. */
size_t trellis_plan_row(const RowTask *task, Cell *row_out);
