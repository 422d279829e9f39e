/* The row is cut into blocks, each of which may take its cells from any nearby offset. Perspective makes the offset
 * vary along the row, and each change costs bytes, so the best series is a shortest path (Viterbi). */
#include "cell/motion_compensation.h"

#include <stdlib.h>

#include "cell/candidate.h"

enum { REACH = 20, OFFSETS = 2 * REACH + 1, MAX_BLOCKS = MAX_ROW_SHIFTS };

/* In bytes: a shift with its cursor move; each cell that it leaves blank; and mending a cell, which caps its error. */
static const float SLIDE_BYTES = 14;
static const float BLANK_BYTES = 3;
static const float MENDING_BYTES = 10;

typedef struct Search {
    int columns, block_width;
    const Lab *wanted;
    Lab shown[GRID_MAX_SIDE];
    float bytes_per_error;
} Search;

static float block_bytes(const Search *search, int block, int offset) {
    float bytes = 0;
    for (int x = block * search->block_width; x < min_i((block + 1) * search->block_width, search->columns); x++) {
        const bool is_on_screen = x + offset >= 0 && x + offset < search->columns;
        bytes += is_on_screen
                     ? min_f(lab_distance2(search->wanted[x], search->shown[x + offset]) * search->bytes_per_error,
                             MENDING_BYTES)
                     : BLANK_BYTES;
    }
    return bytes;
}

/* A falling offset inserts blanks. At the row's start they are those that block_bytes finds to be off the screen. */
static float change_bytes(int from, int to, int block) {
    return from == to ? 0 : SLIDE_BYTES + (block > 0 ? BLANK_BYTES * (float)max_i(from - to, 0) : 0);
}

static void find_offsets(const Search *search, int blocks, int offsets_out[MAX_BLOCKS]) {
    float totals[OFFSETS];
    uint8_t sources[MAX_BLOCKS][OFFSETS];
    int best = REACH;
    for (int i = 0; i < OFFSETS; i++)
        totals[i] = i == REACH ? 0 : INFINITY;
    for (int block = 0; block < blocks; block++) {
        const int leader = best;
        const float lead = totals[leader];
        for (int i = 0; i < OFFSETS; i++) {
            const float by_changing = lead + change_bytes(leader, i, block);
            sources[block][i] = (uint8_t)(by_changing < totals[i] ? leader : i);
            totals[i] = min_f(by_changing, totals[i]) + block_bytes(search, block, i - REACH);
        }
        for (int i = 0; i < OFFSETS; i++)
            best = totals[i] < totals[best] ? i : best;
    }
    for (int block = blocks - 1; block >= 0; block--) {
        offsets_out[block] = best - REACH;
        best = sources[block][best];
    }
}

RowShifts motion_search_row(const Fitter *fitter, const CellGrid *shown, int row, float lambda) {
    Search search;
    search.columns = shown->columns;
    search.block_width = max_i(8, (int)groups_of((size_t)shown->columns, MAX_BLOCKS));
    search.wanted = fitter->means + row * shown->columns;
    search.bytes_per_error = CELL_POINTS / lambda;
    RowShifts shifts = {0};
    for (int x = 0; x < shown->columns; x++)
        if (!cell_mean_lab(fitter, grid_row(shown, row)[x], &search.shown[x]))
            return shifts;
    const int blocks = (int)groups_of((size_t)shown->columns, (size_t)search.block_width);
    int offsets[MAX_BLOCKS];
    find_offsets(&search, blocks, offsets);
    for (int block = 0, offset = 0; block < blocks; offset = offsets[block++]) {
        const int column = block * search.block_width;
        if (offsets[block] != offset && abs(offsets[block] - offset) < shown->columns - column)
            shifts.items[shifts.count++] = (RowShift){column, offsets[block] - offset};
    }
    return shifts;
}
