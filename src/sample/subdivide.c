/* Rays go to the largest gains first, in rounds, so that they reach the tracer in batches and the work can stop after
 * any round:
 *
 *   request  each tile lists the pixels that its regions above the cutoff want
 *   trace    the lists are joined, and traced in even batches
 *   weigh    the regions with new samples get a rank for their gain, and a histogram of ranks is kept
 *   choose   the histogram gives the cutoff that spends the next round's share of the budget
 */
#include "sample/subdivide.h"

#include "base/clock.h"

enum {
    GROUPS_A_THREAD = 3,
    PATIENT_ROUNDS = 24, /* in which flat regions wait for the uneven ones, which may be a line still being followed */
    MOST_FINISHING_ROUNDS = 5,
};

/* A round adds at most this share of the rays so far, and takes at most this share of those left, but not less than
 * this share of the budget. Smaller rounds follow the order of the gains more closely, and cost more hand-overs between
 * threads. */
static const float ROUND_GROWTH = 0.25F;
static const float ROUND_SHARE = 0.3F;
static const float LEAST_ROUND_SHARE = 0.04F;

/* The end of the budget is kept for halving gaps. */
static const float FINISHING_SHARE = 0.08F;

/* The tiles of one task. They share batches of regions, as one tile has too few to fill a vector. */
struct TileGroup {
    alignas(CACHE_LINE) uint32_t histogram[RANKS]; /* the cost of its regions' next steps, by rank */
    SampleTile *first, *end;
};

typedef struct SubdivisionJob {
    Subdivision *subdivision;
    Source source;
    SubdivisionPlan plan;
    RequestRules rules;
    Cutoff cut;
    size_t traced_count, batch_size;
    double tracing_s;
} SubdivisionJob;

void subdivision_init(Subdivision *subdivision, int width, int height, const Pool *pool, Arena *arena) {
    TileGrid grid;
    tile_grid_init(&grid, width, height, arena);
    const size_t count = grid.count;
    const size_t groups = min_size(count, GROUPS_A_THREAD * (size_t)pool_threads(pool));
    *subdivision = (Subdivision){.grid = grid,
                                 .groups = ARENA_ARRAY(arena, TileGroup, groups),
                                 .group_count = groups,
                                 .lines = lines_create(&grid, arena),
                                 .colors = ARENA_ARRAY(arena, Rgb, count * TILE_PIXELS),
                                 .labs = ARENA_ARRAY(arena, PackedLab, count * TILE_PIXELS + REGION_BATCH)};
    chords_init(&subdivision->chords, arena);
    if (arena->failed)
        return;
    for (size_t i = 0; i < groups; i++) {
        subdivision->groups[i].first = subdivision->grid.tiles + count * i / groups;
        subdivision->groups[i].end = subdivision->grid.tiles + count * (i + 1) / groups;
    }
}

static void start_task(void *context, size_t index) {
    const SubdivisionJob *job = context;
    TileGroup *group = &job->subdivision->groups[index];
    memset(group->histogram, 0, sizeof group->histogram);
    for (SampleTile *tile = group->first; tile < group->end; tile++) {
        tile_grid_place(job->rules.grid, tile);
        tile_start(tile, job->plan.start_level);
        request_first_samples(tile, &job->rules);
    }
}

static void request_task(void *context, size_t index) {
    const SubdivisionJob *job = context;
    TileGroup *group = &job->subdivision->groups[index];
    for (SampleTile *tile = group->first; tile < group->end; tile++) {
        tile_prefetch(tile + (tile + 1 < group->end));
        request_leads(tile, job->rules.grid, job->cut.rank);
        request_next_samples(tile, &job->rules, job->cut, group->histogram);
    }
}

/* A batch, and where its regions keep their ranks. */
typedef struct WeighQueue {
    RegionBatch batch;
    SampleTile *tiles[REGION_BATCH];
} WeighQueue;

static void flush(WeighQueue *queue, const SubdivisionJob *job, TileGroup *group) {
    RegionBatch *batch = &queue->batch;
    job->subdivision->kernel.weigh(batch, job->plan.weighing, &job->subdivision->chords);
    for (size_t i = 0; i < batch->count; i++) {
        SampleTile *tile = queue->tiles[i];
        tile->ranks[batch->regions[i] - tile->regions] = (uint8_t)batch->ranks[i];
        tile->lead_ranks[batch->regions[i] - tile->regions] = (uint8_t)batch->lead_ranks[i];
        group->histogram[batch->ranks[i]] += batch->regions[i]->cost;
    }
    batch->count = 0;
}

static void enqueue(WeighQueue *queue, SampleTile *tile, Region *region) {
    RegionBatch *batch = &queue->batch;
    const size_t slot = batch->count++;
    const size_t size = (size_t)level_size(region->level);
    const PackedLab *corner = &tile->labs[tile_pixel(region->corner.x, region->corner.y)];
    for (size_t half = 0; half <= 2; half++)
        __builtin_prefetch(corner + half * size / 2 * TILE_SIDE + size / 2);
    queue->tiles[slot] = tile;
    batch->regions[slot] = region;
    batch->corners[slot] = (int32_t)((size_t)((const char *)corner - (const char *)batch->labs) / sizeof *corner);
    batch->sizes[slot] = (int32_t)size;
    batch->inner_variances[slot] = region->has_inner_samples ? tile_inner_variance(tile, region) : -1;
}

static void weigh_task(void *context, size_t group_index) {
    const SubdivisionJob *job = context;
    TileGroup *group = &job->subdivision->groups[group_index];
    WeighQueue queues[TOP_LEVEL + 2]; /* by fineness */
    for (size_t i = 0; i < COUNT_OF(queues); i++)
        queues[i].batch = (RegionBatch){.labs = (const PackedLab *)group->first, .fineness = (int)i};
    for (SampleTile *tile = group->first; tile < group->end; tile++) {
        tile_prefetch(tile + (tile + 1 < group->end));
        if (tile->marked_count == tile->sample_count && tile->split_count == 0)
            continue;
        tile_take_samples(tile, job->subdivision->labs, job->plan.region_rays > MIN_REGION_RAYS);
        for (size_t word = 0; word < groups_of(tile->region_count, 64); word++)
            for (uint64_t *bits = &tile->unweighed[word]; *bits; *bits &= *bits - 1) {
                const size_t index = word * 64 + (size_t)__builtin_ctzll(*bits);
                Region *region = &tile->regions[index];
                WeighQueue *queue = &queues[region_fineness(region)];
                group->histogram[tile->ranks[index]] -= region->cost;
                enqueue(queue, tile, region);
                if (queue->batch.count == REGION_BATCH)
                    flush(queue, job, group);
            }
    }
    for (size_t i = 0; i < COUNT_OF(queues); i++)
        flush(&queues[i], job, group);
}

static void trace_task(void *context, size_t task) {
    const SubdivisionJob *job = context;
    const Subdivision *subdivision = job->subdivision;
    const size_t first = job->traced_count + task * job->batch_size;
    const size_t count = min_size(job->batch_size, subdivision->grid.sample_count - first);
    Vec2 positions[SOURCE_BATCH];
    for (size_t i = 0; i < count; i++)
        positions[i] = pixel_center(subdivision->grid.points[first + i]);
    job->source.trace(job->source.context, positions, count, job->plan.footprint, subdivision->colors + first);
    subdivision->kernel.pack_labs(subdivision->colors + first, count, subdivision->labs + first);
}

/* Returns the number of rays. */
static size_t trace_and_weigh(SubdivisionJob *job, size_t limit, Pool *pool) {
    Subdivision *subdivision = job->subdivision;
    job->traced_count = subdivision->grid.sample_count;
    lines_take_leads(&subdivision->lines, &subdivision->grid);
    lines_advance(&subdivision->lines, &subdivision->grid, limit, pool);
    tile_grid_add_requests(&subdivision->grid, limit);
    const size_t rays = subdivision->grid.sample_count - job->traced_count;
    job->batch_size = rays >= 16 * SOURCE_BATCH ? SOURCE_BATCH : 64; /* a few large batches would leave threads idle */
    job->tracing_s -= clock_now_s();
    pool_run(pool, groups_of(rays, job->batch_size), trace_task, job);
    job->tracing_s += clock_now_s();
    pool_run(pool, subdivision->group_count, weigh_task, job);
    return rays;
}

static int rank_of(float gain) {
    return (int)(8 * (log2f(gain) - LEAST_GAIN_OCTAVE));
}

/* The spread of colour at which a region the size of a cell has about that rank. */
static float threshold_at(int rank) {
    return sqrtf(exp2f((float)rank / 8 + LEAST_GAIN_OCTAVE) / THRESHOLD_AREA);
}

/* Sets the job's cutoff, and returns the cost of the steps that pass it. */
static size_t choose_cutoff(SubdivisionJob *job, size_t wanted_cost, uint32_t round) {
    uint32_t costs[RANKS] = {0};
    for (size_t group = 0; group < job->subdivision->group_count; group++)
        for (int rank = 0; rank < RANKS; rank++)
            costs[rank] += job->subdivision->groups[group].histogram[rank];
    const int flat_rank =
        round < PATIENT_ROUNDS ? rank_of(3 * DOUBT * square((float)level_size(job->plan.start_level))) : 0;
    size_t cost = 0;
    for (int rank = RANKS - 1; rank > 0 && cost < wanted_cost && (rank > flat_rank || cost == 0); rank--) {
        const size_t taken = min_size(costs[rank], wanted_cost - cost);
        if (taken > 0) /* a share of a few may come to none, and the round to nothing */
            job->cut = (Cutoff){rank, max_f((float)taken, 32) / (float)costs[rank], round};
        cost += taken;
    }
    return cost;
}

/* Where rays are many, their order matters less, and rounds are twice as large. */
static float round_size(size_t spent, int start_level, Budget budget, double elapsed_s, double now_s) {
    const float left = (float)(budget.rays - spent);
    const float planned =
        (start_level <= 1 ? 2.0F : 1.0F) *
        min_f((float)spent * ROUND_GROWTH, max_f(left * ROUND_SHARE, (float)budget.rays * LEAST_ROUND_SHARE));
    const float in_time = (float)((budget.deadline_s - now_s) / elapsed_s * (double)spent);
    const float to_finish = left * 1.1F + 8; /* a little over, or the last few rays would take rounds of their own */
    return min_f(min_f(planned, to_finish), in_time);
}

/* Returns the lowest rank that was reached, or 0 if no region wanted more. */
static int run_rounds(SubdivisionJob *job, Budget budget, double start_s, Pool *pool) {
    const TileGrid *grid = &job->subdivision->grid;
    float rays_a_cost = (float)(job->plan.region_rays - 3) * 0.65F; /* neighbours ask for many of the same pixels */
    int lowest_rank = RANKS - 1;
    int finishing_rounds = 0;
    for (uint32_t round = 0; grid->sample_count < budget.rays; round++) {
        const double now_s = clock_now_s();
        if (now_s > budget.deadline_s)
            break;
        const float wanted =
            round_size(grid->sample_count, job->plan.start_level, budget, now_s - start_s + 1e-9, now_s);
        const size_t cost = choose_cutoff(job, (size_t)(wanted / rays_a_cost) + 1, round);
        if (cost == 0)
            return 0;
        lowest_rank = min_i(lowest_rank, job->cut.rank);
        job->rules.is_finishing = job->plan.weighing.follows_edges &&
                                  (float)grid->sample_count > (1 - FINISHING_SHARE) * (float)budget.rays &&
                                  finishing_rounds++ < MOST_FINISHING_ROUNDS;
        pool_run(pool, job->subdivision->group_count, request_task, job);
        rays_a_cost = max_f(0.25F, (float)trace_and_weigh(job, budget.rays, pool) / (float)cost);
    }
    return lowest_rank;
}

SampleReport subdivision_run(Subdivision *subdivision, Source source, SubdivisionPlan plan, Budget budget, Pool *pool) {
    const double start_s = clock_now_s();
    TileGrid *grid = &subdivision->grid;
    SubdivisionJob job = {.subdivision = subdivision,
                          .source = source,
                          .plan = plan,
                          .rules = {grid, .follows_edges = plan.weighing.follows_edges}};
    for (int level = 0; level <= plan.start_level; level++)
        job.rules.stencils[level] = stencil_create(plan.pattern, plan.region_rays, level);
    subdivision->kernel = sample_kernel_find(source.kernel);
    grid->sample_count = subdivision->lines.count = 0;
    pool_run(pool, subdivision->group_count, start_task, &job);
    trace_and_weigh(&job, SIZE_MAX, pool);
    const int lowest_rank = run_rounds(&job, budget, start_s, pool);
    SampleReport report = {.rays = grid->sample_count,
                           .region_rays = plan.region_rays,
                           .threshold = max_f(plan.weighing.threshold, lowest_rank > 0 ? threshold_at(lowest_rank) : 0),
                           .choosing_s = clock_now_s() - start_s - job.tracing_s};
    for (size_t i = 0; i < grid->count; i++)
        report.regions += grid->tiles[i].region_count;
    return report;
}
