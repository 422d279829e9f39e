#include "sample/settle.h"

#include "base/clock.h"

enum {
    BLOCK_WIDTH = 4,
    BLOCK_HEIGHT = 16,
    SLICES = 6, /* of a budget; the deadline is checked between them */
};

/* In ΔE, between neighbours. A step this small is not seen as jagged. */
static const float EDGE_CONTRAST = 3;

typedef struct EdgeJob {
    const Lattice *lattice;
    uint64_t *edges;
} EdgeJob;

void settling_init(Settling *settling, const Lattice *lattice, Arena *arena) {
    *settling = (Settling){.edges = ARENA_ARRAY(arena, uint64_t, lattice->words_across * (size_t)lattice->height)};
}

void settling_restart(Settling *settling, int samples, bool retraces) {
    settling->samples = samples;
    settling->retraces = retraces || samples > 0;
    settling->step = SETTLE_EVERY_POINT;
    settling->next_block = 0;
}

static size_t block_count(const Lattice *lattice) {
    return groups_of((size_t)lattice->width, BLOCK_WIDTH) * groups_of((size_t)lattice->height, BLOCK_HEIGHT);
}

double settling_share_done(const Settling *settling, const Lattice *lattice) {
    const double of_step = (double)settling->next_block / (double)block_count(lattice);
    return settling->step == SETTLE_DONE ? 1 : settling->samples ? of_step : ((int)settling->step + of_step) / 2;
}

/* Queues the block's points that `edges` marks or, without it, those that are not traced; with `again`, all. */
static void queue_block(Lattice *lattice, size_t block, const uint64_t *edges, bool again) {
    const size_t across = groups_of((size_t)lattice->width, BLOCK_WIDTH);
    const int left = (int)(block % across) * BLOCK_WIDTH;
    const int top = (int)(block / across) * BLOCK_HEIGHT;
    const uint64_t columns = ((UINT64_C(1) << min_i(BLOCK_WIDTH, lattice->width - left)) - 1) << (left & 63);
    Point *end = lattice->queue + lattice->queued;
    for (int y = top; y < min_i(top + BLOCK_HEIGHT, lattice->height); y++) {
        const size_t word = lattice_word(lattice, left, y);
        const uint64_t kept = again ? 0 : lattice->traced[word];
        for (uint64_t bits = columns & (edges ? edges[word] : ~kept); bits; bits &= bits - 1)
            *end++ = (Point){(uint16_t)((left & ~63) + __builtin_ctzll(bits)), (uint16_t)y};
        lattice->traced[word] |= columns;
    }
    lattice->queued = (size_t)(end - lattice->queue);
}

void queue_every_point(Lattice *lattice) {
    for (size_t block = 0; block < block_count(lattice); block++)
        queue_block(lattice, block, NULL, false);
}

static bool is_on_edge(const Lattice *lattice, int x, int y) {
    const Lab own = lattice_lab(lattice, x, y);
    const float left = lab_distance2(own, lattice_lab(lattice, max_i(x - 1, 0), y));
    const float right = lab_distance2(own, lattice_lab(lattice, min_i(x + 1, lattice->width - 1), y));
    const float above = lab_distance2(own, lattice_lab(lattice, x, max_i(y - 1, 0)));
    const float below = lab_distance2(own, lattice_lab(lattice, x, min_i(y + 1, lattice->height - 1)));
    return max_f(max_f(left, right), max_f(above, below)) > square(EDGE_CONTRAST);
}

static void find_edges_task(void *context, size_t row) {
    const EdgeJob *job = context;
    const int y = (int)row;
    for (int left = 0; left < job->lattice->width; left += 64) {
        uint64_t bits = 0;
        for (int x = left; x < min_i(left + 64, job->lattice->width); x++)
            bits |= (uint64_t)is_on_edge(job->lattice, x, y) << (x - left);
        job->edges[lattice_word(job->lattice, left, y)] = bits;
    }
}

static size_t advance_slice(Settling *settling, Lattice *lattice, Source source, size_t rays, Pool *pool) {
    const bool edges = settling->step == SETTLE_EDGES;
    const int samples = edges ? EDGE_SAMPLES : max_i(settling->samples, 1);
    while (settling->next_block < block_count(lattice) && lattice->queued * (size_t)samples < rays)
        queue_block(lattice, settling->next_block++, edges ? settling->edges : NULL, settling->retraces);
    const size_t used = lattice_trace(lattice, source, samples, pool);
    if (settling->next_block == block_count(lattice)) {
        settling->next_block = 0;
        settling->step = settling->samples ? SETTLE_DONE : settling->step + 1;
        if (settling->step == SETTLE_EDGES)
            pool_run(pool, (size_t)lattice->height, find_edges_task, &(EdgeJob){lattice, settling->edges});
    }
    return used;
}

size_t settling_advance(Settling *settling, Lattice *lattice, Source source, Budget budget, Pool *pool) {
    size_t used = 0;
    lattice->footprint = 1;
    while (settling->step != SETTLE_DONE) {
        used += advance_slice(settling, lattice, source, min_size(budget.rays / SLICES, budget.rays - used) + 1, pool);
        if (used >= budget.rays || clock_now_s() > budget.deadline_s)
            break;
    }
    return used;
}
