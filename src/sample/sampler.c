#include "sample/sampler.h"

#include "sample/flat_fill.h"
#include "sample/overlay.h"
#include "sample/uniform.h"

const char *const SAMPLER_NAMES[] = {"adaptive", "grid", "uniform", "full", NULL};
const char *const PATTERN_NAMES[] = {"grid", "circle", "random", NULL};
const char *const FILL_NAMES[] = {"interpolated", "flat", NULL};

/* The grid sampler's idea of "alike": corners of a 2x2 square that are within about 3 ΔE of each other. */
static const float GRID_THRESHOLD = 0.3F;

typedef struct FillJob {
    const Sampler *sampler;
    bool overlay;
    const Image *picture;
} FillJob;

void sampler_init(Sampler *sampler, int width, int height, Pool *pool, Arena *arena) {
    *sampler = (Sampler){.pool = pool, .small = image_create(arena, width, height)};
    subdivision_init(&sampler->subdivision, width, height, pool, arena);
    settling_init(&sampler->settling, width, height, arena);
}

/* The smallest regions that cost no more than `rays` to sample. Each shares its corners with three others. */
static int start_level(const Image *picture, int region_rays, float rays) {
    int level = 0;
    for (; level < TOP_LEVEL; level++) {
        const float across = ceilf((float)picture->width / (float)level_size(level));
        const float down = ceilf((float)picture->height / (float)level_size(level));
        if (across * down * (float)(region_rays - 3) + across + down + 1 <= rays)
            break;
    }
    return level;
}

/* Corners alone leave the most rays for the edges. The other patterns need a few more to differ from that. */
static int region_rays_for(Pattern pattern, float share) {
    return MIN_REGION_RAYS + (pattern == PATTERN_GRID || share < 0.015F ? 0 : share < 0.75F ? 4 : 8);
}

static SubdivisionPlan plan_for(const Image *picture, Sampling sampling, Budget budget) {
    const float pixels = (float)image_area(picture);
    const float rays = (float)budget.rays;
    SubdivisionPlan plan = {
        .weighing = {sampling.kind == SAMPLER_ADAPTIVE && sampling.fill == FILL_INTERPOLATED, sampling.threshold},
        .pattern = sampling.pattern,
        .region_rays = sampling.region_rays,
        .start_level = TOP_LEVEL,
        /* Where rays are few, a third of their mean spacing: a painted line is then too wide to slip between them all.
         */
        .footprint = clamp_f(0.32F * sqrtf(pixels / rays), 1, 3)};
    if (sampling.kind == SAMPLER_GRID) {
        /* One step of subdivision from 2x2 squares, or more from larger ones if the budget cannot pay for those. */
        plan.region_rays = MIN_REGION_RAYS;
        plan.weighing.threshold = sampling.threshold > 0 ? sampling.threshold : GRID_THRESHOLD;
        plan.start_level = start_level(picture, plan.region_rays, rays * 0.9F);
    } else if (sampling.threshold > 0) {
        plan.region_rays =
            plan.region_rays ? plan.region_rays : region_rays_for(plan.pattern, min_f(rays / pixels, 0.1F));
    } else {
        plan.region_rays = plan.region_rays ? plan.region_rays : region_rays_for(plan.pattern, rays / pixels);
        plan.start_level = start_level(picture, plan.region_rays, min_f(rays, pixels) * 0.4F);
    }
    return plan;
}

/* With a ray for every pixel there is nothing to choose. */
static bool affords_every_pixel(const Image *picture, Sampling sampling, Budget budget) {
    return sampling.kind == SAMPLER_ADAPTIVE && sampling.threshold == 0 && sampling.samples <= 1 &&
           budget.rays >= image_area(picture);
}

/* As if every region had been split. */
static SampleReport trace_every_pixel(Sampler *sampler, Source source) {
    const size_t rays = settling_trace_every_pixel(&sampler->settling, source, sampler->pool);
    return (SampleReport){rays, rays / 4, .region_rays = max_i(sampler->sampling.region_rays, MIN_REGION_RAYS)};
}

SampleReport sampler_sample(Sampler *sampler, Source source, Sampling sampling, Budget budget) {
    const Image *picture = &sampler->settling.colors;
    sampler->sampling = sampling;
    settling_restart(&sampler->settling, sampling.samples);
    if (sampling.kind == SAMPLER_FULL)
        return (SampleReport){.rays = settling_trace_every_pixel(&sampler->settling, source, sampler->pool)};
    if (affords_every_pixel(picture, sampling, budget) && source.quality == QUALITY_FINAL)
        return trace_every_pixel(sampler, source);
    if (sampling.kind == SAMPLER_UNIFORM) {
        uniform_trace(&sampler->small, picture->width, picture->height, budget.rays, source, sampler->pool);
        return (SampleReport){.rays = image_area(&sampler->small)};
    }
    return subdivision_run(&sampler->subdivision, source, plan_for(picture, sampling, budget), budget, sampler->pool);
}

size_t sampler_refine(Sampler *sampler, Source source, Budget budget) {
    return settling_advance(&sampler->settling, source, budget, sampler->pool);
}

static void draw_samples(const FillJob *job, const SampleTile *tile, Point origin) {
    const Sampler *sampler = job->sampler;
    const Subdivision *subdivision = &sampler->subdivision;
    if (sampler->sampling.kind == SAMPLER_UNIFORM)
        uniform_fill(&sampler->small, origin, job->picture);
    else if (sampler->sampling.fill == FILL_FLAT)
        fill_flat(tile, subdivision->colors, job->picture);
    else
        subdivision->kernel.fill(tile, subdivision->colors, &subdivision->chords,
                                 sampler->sampling.kind == SAMPLER_ADAPTIVE, job->picture);
}

static void resolve_task(void *context, size_t index) {
    const FillJob *job = context;
    const Sampler *sampler = job->sampler;
    const SampleTile *tile = &sampler->subdivision.grid.tiles[index];
    const Point origin = tile_grid_origin(&sampler->subdivision.grid, index);
    const bool is_sparse = sampler->settling.step == SETTLE_EVERY_PIXEL;
    if (is_sparse)
        draw_samples(job, tile, origin);
    if (!is_sparse || sampler->settling.next_block > 0)
        settling_draw(&sampler->settling, origin, job->picture);
    if (is_sparse && job->overlay && sampler->sampling.kind == SAMPLER_UNIFORM) {
        overlay_even_samples(&sampler->small, origin, job->picture);
    } else if (is_sparse && job->overlay) {
        overlay_regions(tile, job->picture);
        overlay_samples(tile, job->picture);
    }
}

void sampler_resolve(const Sampler *sampler, bool overlay, const Image *picture) {
    pool_run(sampler->pool, sampler->subdivision.grid.count, resolve_task, &(FillJob){sampler, overlay, picture});
}
