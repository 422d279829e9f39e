#include "sample/sampler.h"

#include "sample/fill.h"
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
    lattice_init(&sampler->lattice, width, height, arena);
    subdivision_init(&sampler->subdivision, &sampler->lattice, arena);
    settling_init(&sampler->settling, &sampler->lattice, arena);
}

/* The smallest squares that cost no more than `rays` to sample. Each shares its corners with three others. */
static int start_level(const Lattice *lattice, int region_rays, float rays) {
    int level = 0;
    for (; level < TOP_LEVEL; level += 2) {
        const float across = ceilf((float)lattice->width / (float)level_width(level));
        const float down = ceilf((float)lattice->height / (float)level_width(level));
        if (across * down * (float)(region_rays - 3) + across + down + 1 <= rays)
            break;
    }
    return level;
}

/* With few rays, corners alone leave the most for the edges. With more, a centre finds what lies between them. */
static int region_rays_for(Pattern pattern, float share) {
    const int inside = pattern == PATTERN_GRID ? 1 : 4;
    return MIN_REGION_RAYS + (share < 0.015F ? 0 : share < 0.75F ? inside : inside + 4);
}

static SubdivisionPlan plan_for(const Lattice *lattice, Sampling sampling, Budget budget) {
    const float points = (float)lattice->width * (float)lattice->height;
    const float rays = (float)budget.rays;
    SubdivisionPlan plan = {sampling.pattern, sampling.fill, sampling.region_rays, sampling.threshold, TOP_LEVEL};
    if (sampling.kind == SAMPLER_GRID) {
        /* One step of subdivision from 2x2 squares, or more from larger ones if the budget cannot pay for those. */
        plan.region_rays = MIN_REGION_RAYS;
        plan.threshold = sampling.threshold > 0 ? sampling.threshold : GRID_THRESHOLD;
        plan.start_level = start_level(lattice, plan.region_rays, rays * 0.9F);
    } else if (sampling.threshold > 0) {
        plan.region_rays =
            plan.region_rays ? plan.region_rays : region_rays_for(plan.pattern, min_f(rays / points, 0.1F));
    } else {
        plan.region_rays = plan.region_rays ? plan.region_rays : region_rays_for(plan.pattern, rays / points);
        plan.start_level = start_level(lattice, plan.region_rays, min_f(rays, points) * 0.4F);
    }
    return plan;
}

/* Where rays are few, a third of their mean spacing: a painted line is then too wide to slip between them all. */
static float footprint_for(const Lattice *lattice, Budget budget) {
    return clamp_f(0.32F * sqrtf((float)lattice->width * (float)lattice->height / (float)budget.rays), 1, 3);
}

SampleReport sampler_sample(Sampler *sampler, Source source, Sampling sampling, Budget budget) {
    Lattice *lattice = &sampler->lattice;
    sampler->sampling = sampling;
    lattice_clear(lattice);
    lattice->footprint = sampling.kind < SAMPLER_UNIFORM ? footprint_for(lattice, budget) : 1;
    settling_restart(&sampler->settling, sampling.samples, lattice->footprint > 1 || source.is_preview);
    if (sampling.kind == SAMPLER_FULL) {
        queue_every_point(lattice);
        if (sampling.samples > 0)
            sampler->settling.step = SETTLE_DONE;
        return (SampleReport){.rays = lattice_trace(lattice, source, max_i(sampling.samples, 1), sampler->pool)};
    }
    if (sampling.kind == SAMPLER_UNIFORM) {
        uniform_trace(&sampler->small, lattice->width, lattice->height, budget.rays, source, sampler->pool);
        return (SampleReport){.rays = image_area(&sampler->small)};
    }

    return subdivision_run(&sampler->subdivision, lattice, source, plan_for(lattice, sampling, budget), budget,
                           sampler->pool);
}

size_t sampler_refine(Sampler *sampler, Source source, Budget budget) {
    return settling_advance(&sampler->settling, &sampler->lattice, source, budget, sampler->pool);
}

static void resolve_task(void *context, size_t tile) {
    const FillJob *job = context;
    const Sampler *sampler = job->sampler;
    const Lattice *lattice = &sampler->lattice;
    const Point origin = lattice_tile_origin(lattice, tile);
    const RegionTree *tree = &sampler->subdivision.trees[tile];
    const SamplerKind kind = sampler->settling.step == SETTLE_EVERY_POINT ? sampler->sampling.kind : SAMPLER_FULL;
    if (kind == SAMPLER_FULL) {
        fill_traced(lattice, origin, job->picture);
    } else if (kind == SAMPLER_UNIFORM) {
        uniform_fill(&sampler->small, origin, job->picture);
        if (sampler->settling.next_block > 0)
            fill_traced(lattice, origin, job->picture);
        if (job->overlay)
            overlay_even_samples(&sampler->small, origin, job->picture);
    } else {
        if (sampler->sampling.fill == FILL_FLAT)
            fill_flat(lattice, origin, tree, job->picture);
        else
            fill_interpolated(lattice, origin, level_width(sampler->subdivision.start_level), job->picture);
        if (job->overlay) {
            overlay_regions(tree, origin, job->picture);
            overlay_samples(lattice, tree, origin, job->picture);
        }
    }
}

void sampler_resolve(const Sampler *sampler, bool overlay, const Image *picture) {
    pool_run(sampler->pool, lattice_tile_count(&sampler->lattice), resolve_task, &(FillJob){sampler, overlay, picture});
}
