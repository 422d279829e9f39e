/* A region's error is its variance times its area: what filling it would add to the picture's squared ΔE. Rays go to
 * the largest errors first, in rounds, so that they reach the tracer in batches and the work can stop at any round:
 *
 *   weigh   each tile finds the error of its regions that have new samples, and keeps a histogram of them
 *   choose  the summed histogram gives the threshold that spends this round's share of the budget
 *   split   each tile splits its regions above it, and lists the points that the halves still need
 *   trace   the lists are joined, and traced in even batches
 */
#include "sample/subdivide.h"

#include <string.h>

#include "base/clock.h"
#include "base/random.h"
#include "sample/variance.h"

enum {
    RANKS = 256, /* errors, on a scale of 8 to the octave; rank 0 is for what is not to be split */
    TILE_POINTS = (TILE_SIZE + 1) * (TILE_SIZE + 1),
    PATIENT_ROUNDS = 24, /* in which flat regions wait for the uneven ones, which may be a line still being followed */
    THRESHOLD_AREA = 32, /* thresholds are quoted for a region the size of a cell */
};

/* Under a budget a region counts as at least this uneven, in ΔE², so spare rays search flat ones for small things. */
static const float DOUBT = 1.5F;

/* A sample leads to a thin line if it is at least 15 ΔE off, and stands out from the region's other samples. */
static const float LEAD_DISTANCE2 = 225;
static const float LEAD_OVER_VARIANCE = 4;

/* A round adds at most this share of the rays so far, and takes at most this share of those left. Smaller rounds
 * follow the order of the errors more closely, and cost more hand-overs between threads. */
static const float ROUND_GROWTH = 0.5F;
static const float ROUND_SHARE = 0.5F;
static const float LAST_ROUND_SHARE = 0.1F; /* of the whole budget */

/* A row of a tile's points, and the one after them, which is the next tile's first. */
typedef struct TileRow {
    uint64_t points;
    bool border;
} TileRow;

struct TileWork {
    _Alignas(CACHE_LINE) uint8_t ranks[TILE_SQUARES]; /* at each region's first square */
    Offset leads[TILE_SQUARES]; /* likewise: a sample that may be on a thin line, or the corner if there is none */
    uint16_t histogram[RANKS];
    uint64_t unweighed[TILE_SQUARES / 64]; /* first squares of the regions that have yet to be weighed */
    TileRow weighed[TILE_SIZE + 1];        /* the samples that the ranks allow for */
    size_t region_count, request_count;
    uint8_t top_rank; /* none is higher */
    Offset requests[TILE_POINTS];
};

/* Split the ranks above `rank`, and `share` of those at it. */
typedef struct Cutoff {
    int rank;
    float share;
    size_t splits;
} Cutoff;

typedef struct SubdivisionJob {
    Subdivision *subdivision;
    Lattice *lattice;
    SubdivisionPlan plan;
    Stencil stencils[TOP_LEVEL + 1];
    Cutoff cut;
    uint32_t round; /* seeds the draw among equal ranks, so that no region loses it for ever */
} SubdivisionJob;

/* One tile, during one step of a round. */
typedef struct TileState {
    const SubdivisionJob *run;
    Point origin;
    uint8_t *levels;
    TileWork *work;
    TileRow taken[TILE_SIZE + 1]; /* traced or requested */
} TileState;

void subdivision_init(Subdivision *subdivision, const Lattice *lattice, Arena *arena) {
    subdivision->trees = ARENA_ARRAY(arena, RegionTree, lattice_tile_count(lattice));
    subdivision->work = ARENA_ARRAY(arena, TileWork, lattice_tile_count(lattice));
}

/* A float's leading bits are a logarithm. Ranks cover errors from 2^-8 to 2^24. */
static uint8_t rank_of(float error) {
    return (uint8_t)clamp_i((int)(bits_of_float(error) >> 20) - (127 - 8) * 8, 1, RANKS - 1);
}

static float threshold_at(int rank) {
    return sqrtf(exp2f((float)rank / 8 - 8) / THRESHOLD_AREA);
}

static void tile_open(TileState *tile, const SubdivisionJob *run, size_t index) {
    tile->run = run;
    tile->origin = lattice_tile_origin(run->lattice, index);
    tile->levels = run->subdivision->trees[index].levels;
    tile->work = &run->subdivision->work[index];
}

static void set_rank(TileWork *work, unsigned square, uint8_t rank) {
    work->histogram[work->ranks[square]]--;
    work->histogram[rank]++;
    work->ranks[square] = rank;
    work->top_rank = rank > work->top_rank ? rank : work->top_rank;
}

static void request(TileState *tile, int x, int y) {
    TileRow *row = &tile->taken[y];
    if (x == TILE_SIZE ? row->border : row->points >> x & 1)
        return;
    if (x == TILE_SIZE)
        row->border = true;
    else
        row->points |= UINT64_C(1) << x;
    tile->work->requests[tile->work->request_count++] = (Offset){(uint8_t)x, (uint8_t)y};
}

/* The parent's samples inside the region count toward its number. */
static void request_random(TileState *tile, Region region, int wanted) {
    const int x = region.x - tile->origin.x;
    const int y = region.y - tile->origin.y;
    for (int row = 1; row < region.height; row++)
        wanted -=
            __builtin_popcountll(tile->taken[y + row].points >> (x + 1) & ((UINT64_C(1) << (region.width - 1)) - 1));
    for (int i = 0; i < wanted; i++) {
        const Offset offset = stencil_random_offset(region, i);
        request(tile, x + offset.x, y + offset.y);
    }
}

static void add_region(TileState *tile, unsigned square, int level) {
    const Region region = region_of(tile->origin, square, level);
    const bool inside = region.x < tile->run->lattice->width && region.y < tile->run->lattice->height;
    memset(&tile->levels[square], inside ? level : LEVEL_OUTSIDE, (size_t)1 << level);
    if (!inside)
        return;
    const Stencil *stencil = &tile->run->stencils[level];
    for (int i = 0; i < stencil->count; i++)
        request(tile, region.x - tile->origin.x + stencil->offsets[i].x,
                region.y - tile->origin.y + stencil->offsets[i].y);
    if (stencil->random_count > 0)
        request_random(tile, region, stencil->random_count);
    tile->work->unweighed[square / 64] |= UINT64_C(1) << square % 64;
    tile->work->region_count++;
}

/* A lattice meets slanting lines often, but a thin one that runs along it can hide between two rows for a long way.
 * So from a stray sample on the border, look straight across, and a point to each side. A hit there hands the line on
 * to the next region, a round later. */
static void follow_outlier(TileState *tile, Region region, Offset lead) {
    const bool on_side = (lead.x & (region.width - 1)) == 0;
    const bool on_end = (lead.y & (region.height - 1)) == 0;
    for (int drift = -1; drift <= 1 && on_side != on_end; drift++)
        request(tile, region.x + (on_side ? region.width - lead.x : lead.x + drift),
                region.y + (on_side ? lead.y + drift : region.height - lead.y));
}

static void split(TileState *tile, unsigned square) {
    const int level = tile->levels[square];
    set_rank(tile->work, square, 0);
    if (level > 0) {
        follow_outlier(tile, region_of((Point){0, 0}, square, level), tile->work->leads[square]);
        tile->work->region_count--;
        /* With corners and centres, an oblong has all its halves' samples, so it is split again at once. */
        const SubdivisionPlan *plan = &tile->run->plan;
        const int part_level = level - (plan->pattern == PATTERN_GRID && plan->region_rays == 5 ? 2 : 1);
        for (unsigned part = 0; part < 1U << level; part += 1U << part_level)
            add_region(tile, square + part, part_level);
        return;
    }
    const Region region = region_of((Point){0, 0}, square, 0);
    tile->levels[square] = LEVEL_DONE;
    for (int y = 0; y <= 2; y++)
        for (int x = 0; x <= 2; x++)
            request(tile, region.x + x, region.y + y);
}

static void start_task(void *context, size_t index) {
    TileState tile;
    tile_open(&tile, context, index);
    memset(tile.work, 0, offsetof(TileWork, requests));
    memset(tile.taken, 0, sizeof tile.taken);
    const int level = tile.run->plan.start_level;
    for (unsigned square = 0; square < TILE_SQUARES; square += 1U << level)
        add_region(&tile, square, level);
}

typedef uint8_t Bytes16 __attribute__((vector_size(16)));

static bool any_at_least(const uint8_t ranks[16], uint8_t least) {
    Bytes16 bytes;
    uint64_t halves[2];
    memcpy(&bytes, ranks, sizeof bytes);
    bytes = (Bytes16)(bytes >= least);
    memcpy(halves, &bytes, sizeof halves);
    return halves[0] | halves[1];
}

static void split_task(void *context, size_t index) {
    TileState tile;
    tile_open(&tile, context, index);
    const Cutoff cut = tile.run->cut;
    const uint8_t *ranks = tile.work->ranks;
    tile.work->request_count = 0;
    while (tile.work->top_rank > 0 && tile.work->histogram[tile.work->top_rank] == 0)
        tile.work->top_rank--;
    if (tile.work->top_rank < cut.rank)
        return;
    memcpy(tile.taken, tile.work->weighed, sizeof tile.taken);
    for (unsigned first = 0; first < TILE_SQUARES; first += 16) {
        if (!any_at_least(&ranks[first], (uint8_t)cut.rank))
            continue;
        for (unsigned square = first; square < first + 16; square++)
            if (ranks[square] > cut.rank ||
                (ranks[square] == cut.rank &&
                 unit_from_bits(hash_pair((uint32_t)index, tile.run->round * TILE_SQUARES + square)) < cut.share))
                split(&tile, square);
    }
}

/* Marks the regions that new samples touch: a sample on a border is in the regions on both sides. */
static void mark_touched(const TileState *tile) {
    const Lattice *lattice = tile->run->lattice;
    uint64_t touched[TILE_SIZE + 1]; /* bit 2i: square i of the row has a new sample on this line */
    for (int y = 0; y <= TILE_SIZE; y++) {
        const uint64_t *words = &lattice->traced[lattice_word(lattice, tile->origin.x, tile->origin.y + y)];
        TileRow *weighed = &tile->work->weighed[y];
        const uint64_t fresh = words[0] ^ weighed->points;
        const uint64_t fresh_border = (words[1] & 1) ^ weighed->border;
        touched[y] = (fresh | fresh >> 1 | fresh >> 2 | fresh_border << 62) & UINT64_C(0x5555555555555555);
        *weighed = (TileRow){words[0], words[1] & 1};
    }
    for (unsigned y = 0; y < TILE_SIZE; y += 2)
        for (uint64_t bits = touched[y] | touched[y + 1] | touched[y + 2]; bits; bits &= bits - 1) {
            const unsigned square = square_at((unsigned)__builtin_ctzll(bits), y);
            const int level = tile->levels[square];
            const unsigned first = square & ~(squares_at_level(level) - 1);
            tile->work->unweighed[first / 64] |= (uint64_t)(level <= TOP_LEVEL) << first % 64;
        }
}

/* The power 3/4. The largest variances are mostly one clean edge, which the fill draws better than they suggest. */
static float tempered(float variance) {
    return sqrtf(variance * sqrtf(variance));
}

static uint8_t weigh(const SubdivisionJob *run, Region region, Offset *lead_out) {
    const float area = (float)(region.width * region.height);
    const RegionVariance found = region_variance(run->lattice, region, run->plan.fill);
    const float variance = found.variance;
    *lead_out =
        found.outlier_distance2 > max_f(LEAD_OVER_VARIANCE * variance, LEAD_DISTANCE2) ? found.outlier : (Offset){0, 0};
    if (run->plan.threshold == 0)
        return rank_of(tempered(variance + DOUBT) * area);
    return variance * area > square(run->plan.threshold) * THRESHOLD_AREA ? rank_of(variance * area) : 0;
}

/* A tile's neighbours may ask for points on its border. */
static bool may_have_news(const SubdivisionJob *run, size_t index) {
    const size_t across = (size_t)run->lattice->tiles_across;
    for (size_t i = 0; i < 9; i++) {
        const size_t other = index + i / 3 * across + i % 3 - across - 1;
        if (other < lattice_tile_count(run->lattice) && run->subdivision->work[other].request_count > 0)
            return true;
    }
    return false;
}

static void weigh_task(void *context, size_t index) {
    TileState tile;
    tile_open(&tile, context, index);
    if (may_have_news(tile.run, index))
        mark_touched(&tile);
    for (unsigned word = 0; word < TILE_SQUARES / 64; word++)
        for (uint64_t *bits = &tile.work->unweighed[word]; *bits; *bits &= *bits - 1) {
            const unsigned first = word * 64 + (unsigned)__builtin_ctzll(*bits);
            set_rank(tile.work, first,
                     weigh(tile.run, region_of(tile.origin, first, tile.levels[first]), &tile.work->leads[first]));
        }
}

static Cutoff choose_cutoff(const SubdivisionJob *run, size_t wanted_splits) {
    uint32_t counts[RANKS] = {0};
    for (size_t tile = 0; tile < lattice_tile_count(run->lattice); tile++)
        for (int rank = 0; rank <= (run->subdivision->work[tile].top_rank | 15); rank++)
            counts[rank] += run->subdivision->work[tile].histogram[rank];
    Cutoff cut = {RANKS - 1, 1, 0};
    const float start_area = square((float)level_width(run->plan.start_level));
    const int flat_rank = run->round < PATIENT_ROUNDS ? rank_of(1.5F * DOUBT * start_area) : 0;
    for (int rank = RANKS - 1; rank > 0 && cut.splits < wanted_splits && (rank > flat_rank || cut.splits == 0);
         rank--) {
        const size_t taken = min_size(counts[rank], wanted_splits - cut.splits);
        if (taken > 0) /* a share of a few may come to none, and the round to nothing */
            cut = (Cutoff){rank, max_f((float)taken, 8) / (float)counts[rank], cut.splits + taken};
    }
    return cut;
}

/* Joins the tiles' lists in their order. Two tiles may both have asked for a point on their border. */
static size_t trace_requests(const SubdivisionJob *run, Source source, size_t limit, Pool *pool) {
    Lattice *lattice = run->lattice;
    for (size_t tile = 0; tile < lattice_tile_count(lattice); tile++) {
        const TileWork *work = &run->subdivision->work[tile];
        const Point origin = lattice_tile_origin(lattice, tile);
        for (size_t i = 0; i < work->request_count && lattice->queued < limit; i++)
            lattice_request(lattice, origin.x + work->requests[i].x, origin.y + work->requests[i].y);
    }
    return lattice_trace(lattice, source, 1, pool);
}

static float round_size(size_t spent, Budget budget, double elapsed_s, double now_s) {
    const float left = (float)(budget.rays - spent);
    const float planned =
        min_f((float)spent * ROUND_GROWTH, max_f(left * ROUND_SHARE, (float)budget.rays * LAST_ROUND_SHARE));
    const float in_time = (float)((budget.deadline_s - now_s) / elapsed_s * (double)spent);
    return min_f(min_f(planned, left), in_time);
}

SampleReport subdivision_run(Subdivision *subdivision, Lattice *lattice, Source source, SubdivisionPlan plan,
                             Budget budget, Pool *pool) {
    const double start_s = clock_now_s();
    const size_t tiles = lattice_tile_count(lattice);
    SubdivisionJob run = {.subdivision = subdivision, .lattice = lattice, .plan = plan};
    for (int level = 0; level <= plan.start_level; level++)
        run.stencils[level] = stencil_create(plan.pattern, plan.region_rays, level);
    subdivision->start_level = plan.start_level;
    pool_run(pool, tiles, start_task, &run);
    SampleReport report = {.rays = trace_requests(&run, source, SIZE_MAX, pool), .region_rays = plan.region_rays};
    float rays_a_split = (float)plan.region_rays;
    int lowest_rank = RANKS - 1;
    for (; report.rays < budget.rays; run.round++) {
        const double now_s = clock_now_s();
        const float wanted = round_size(report.rays, budget, now_s - start_s + 1e-9, now_s);
        if (now_s > budget.deadline_s)
            break;
        pool_run(pool, tiles, weigh_task, &run);
        run.cut = choose_cutoff(&run, (size_t)(wanted / rays_a_split) + 1);
        lowest_rank = run.cut.splits ? min_i(lowest_rank, run.cut.rank) : 0;
        if (run.cut.splits == 0)
            break;
        pool_run(pool, tiles, split_task, &run);
        const size_t rays = trace_requests(&run, source, budget.rays - report.rays, pool);
        rays_a_split = max_f(0.5F, (float)rays / (float)run.cut.splits);
        report.rays += rays;
    }
    for (size_t tile = 0; tile < tiles; tile++)
        report.regions += subdivision->work[tile].region_count;
    report.threshold = max_f(plan.threshold, lowest_rank > 0 ? threshold_at(lowest_rank) : 0);
    return report;
}
