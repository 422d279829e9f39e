/* Brings what a terminal shows as near to the picture as a budget of bytes allows, as a video encoder would. It always
 * compares with what was really sent, so errors cannot pile up. Nothing allocates after encoder_init. */
#pragma once

#include "cell/trellis.h"

/* What every row would show, and the bytes that it would take, at one value of lambda. */
typedef struct FramePlan {
    CellGrid grid;
    size_t *row_bytes;
    size_t bytes;
    float lambda;
} FramePlan;

typedef struct Encoder {
    CellGrid shown;  /* what the terminal shows, once it has all that was encoded */
    CellGrid wanted; /* the best fit; between encoder_begin and encoder_encode, write any text over it */
    CellState *states;
    uint8_t *ages; /* frames since each cell was last written */
    RowShifts *shifts;
    CellGrid predicted; /* `shown`, as it will be after this frame's shifts */
    FramePlan drafts[3];
    char *bytes;
    float lambda; /* in squared ΔE; where the search starts */
    unsigned frame;
    bool finishing;
    bool never_shifts; /* for a terminal that shows a frame as it arrives, and so the blanks that a shift leaves */
} Encoder;

typedef struct Encoding {
    Span changes;
    bool filled_budget; /* more bytes would have given a better picture */
    bool is_exact;      /* the terminal now shows `wanted` */
} Encoding;

/* It starts with every cell unknown. If memory runs out, the arena says so. */
void encoder_init(Encoder *encoder, int columns, int rows, Arena *arena);

void encoder_begin(Encoder *encoder, const Fitter *fitter);

/* Never passes the budget. With `is_still`, the picture is final, and calls lead to exactly `wanted`; else changes too
 * small to see are not sent. The changes last until the next call. */
Encoding encoder_encode(Encoder *encoder, const Fitter *fitter, size_t budget, bool is_still, Pool *pool);
