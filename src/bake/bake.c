#include "bake/bake.h"

#include "bake/denoise.h"
#include "bake/direct_light.h"
#include "bake/gather.h"
#include "bake/layout.h"
#include "bake/photons.h"
#include "bake/refine.h"

const char *const BAKE_QUALITY_NAMES[] = {"good", "draft", "fine", NULL};

typedef struct QualityPreset {
    float divisions;
    size_t extra_sites; /* beside the patches' corners */
    int rounds;
    unsigned lamp_samples;
    double work;
} QualityPreset;

static const QualityPreset GRADES[] = {
    [BAKE_DRAFT] = {16, 50000, 5, 64, 0.125},
    [BAKE_GOOD] = {30, 300000, 8, 256, 1},
    [BAKE_FINE] = {48, 1200000, 9, 1024, 8},
};

/* What a round may spend, before BakePlan.work scales it. The last round gets half of the total, as the tiling no
 * longer changes. */
typedef struct RoundBudget {
    double paths, paths_a_site, photons;
    double lamp_rays; /* at most, for all the sites */
} RoundBudget;

static const RoundBudget FIRST_RATION = {1e5, 0.1, 1 << 16, 2e6};
static const RoundBudget MIDDLE_RATION = {1e6, 3, 1 << 19, 5e7};
static const RoundBudget LAST_RATION = {1e7, 64, 3 << 21, 1e12};

static const float BOUNCED_TOLERANCE = 0.018F;
static const float CAUSTIC_TOLERANCE = 0.035F;

typedef struct Baker {
    BakePlan plan;
    QualityPreset preset;
    BakeLoop loop;
    Tiling tiling;
    PhotonSource source;
    float level;
    int round;
    RoundBudget budget;
} Baker;

void static_scene_init(StaticScene *fixed, const TraceScene *world) {
    fixed->world = *world;
    fixed->world.is_static_only = true;
    fixed->world.tlas.detail = (LevelOfDetail){0};
    fixed->world.tlas.parts[TLAS_DYNAMIC] = (InstanceTree){.bvh.root = BVH_NONE};
    fixed->world.lights = (SceneLights){.own = fixed->lights};
    for (size_t i = 0; i < world->lights.own_count; i++)
        if (!world->lights.own[i].moves)
            fixed->lights[fixed->world.lights.own_count++] = world->lights.own[i];
}

bool bake_holds_all(const TraceScene *world) {
    size_t patches = 0;
    for (uint32_t i = 0; i < world->tlas.instance_count; i++)
        patches += tiling_patches_for(world, i);
    return patches <= TILING_MAX_PATCHES;
}

/* Sets the progress that the next parallel loop will have reached when it ends, as a share of this round. */
static BakeLoop *bake_loop_until(Baker *baker, double share) {
    const double earlier = baker->preset.rounds - 1;
    baker->loop.next = baker->round < earlier ? (baker->round + share) / earlier / 2 : (1 + share) / 2;
    return &baker->loop;
}

static bool shine(Baker *baker, double share) {
    unsigned samples = baker->preset.lamp_samples;
    while (samples > 1 &&
           (double)samples * (double)baker->tiling.sites.count > baker->budget.lamp_rays * baker->preset.work)
        samples /= 2;
    return direct_light_sample(&baker->tiling, samples, bake_loop_until(baker, share));
}

/* The limit on sites rises with each round, so that some are left for detail that only shows late. */
static bool refine(Baker *baker) {
    Tiling *tiling = &baker->tiling;
    BakeLoop *loop = &baker->loop;
    const size_t most = tiling->corner_count +
                        baker->preset.extra_sites * (size_t)(baker->round + 2) / (size_t)(baker->preset.rounds + 1);
    if (baker->round > 0) {
        baker->level = refine_level(tiling);
        refine_find_dark(tiling, baker->level);
    }
    if (baker->round <= 1 && !refine_by_shape(tiling, baker->level, most, loop))
        return false;
    for (int pass = 0; pass < 2 && baker->round > 0; pass++)
        if (!tiling_survey(tiling, loop) || !shine(baker, 0.05 * pass) ||
            !refine_by_light(tiling, baker->level, most, loop))
            return false;
    return tiling_survey(tiling, loop) && shine(baker, 0.2);
}

static bool bounce(Baker *baker, const LightStore *store, const Graph *graph, Estimate *estimates, Rgb *lights) {
    Site *sites = baker->tiling.sites.items;
    const size_t count = baker->tiling.sites.count;
    const bool has_photons = !baker->plan.without_photons;
    const double paths =
        fmax(baker->budget.paths, baker->budget.paths_a_site * (double)baker->tiling.corner_count) * baker->preset.work;
    const Transport transport = {baker->tiling.world, baker->round > 0 ? store : NULL, .leaves_caustics = has_photons};
    if (!gather_light(&baker->tiling, transport, (size_t)paths,
                      bake_loop_until(baker, baker->source.has_work ? 0.6 : 1)))
        return false;
    for (size_t i = 0; i < count; i++) {
        Estimate *estimate = &estimates[i];
        *estimate = sites[i].gathered;
        /* Paths are of a fixed number, so only their spread is noise. A few cannot tell how large that is. */
        estimate->squares = max_f(estimate->squares - square(rgb_luminance(estimate->sum)) / (estimate->weight + 1), 0);
        estimates[i].backdrop =
            (rgb_luminance(sites[i].direct + sites[i].caustic) + sites[i].live) * estimates[i].weight;
    }
    if (!denoise(graph, estimates, BOUNCED_TOLERANCE, &baker->loop, lights))
        return false;
    for (size_t i = 0; i < count; i++)
        sites[i].bounced = radiance_bounded(lights[i]);
    return true;
}

static bool focus_light(Baker *baker, const LightStore *store, const Graph *graph, Estimate *estimates, Rgb *lights) {
    Site *sites = baker->tiling.sites.items;
    const size_t count = baker->tiling.sites.count;
    memset(estimates, 0, count * sizeof *estimates);
    if (!photons_shoot(&baker->tiling, store, &baker->source, (size_t)(baker->budget.photons * baker->preset.work),
                       (uint32_t)baker->round, bake_loop_until(baker, 1), estimates))
        return false;
    for (size_t i = 0; i < count; i++)
        estimates[i].backdrop =
            (rgb_luminance(sites[i].direct + sites[i].bounced) + sites[i].live) * estimates[i].weight;
    if (!denoise(graph, estimates, CAUSTIC_TOLERANCE, &baker->loop, lights))
        return false;
    for (size_t i = 0; i < count; i++)
        sites[i].caustic = radiance_bounded(lights[i]);
    return true;
}

static LightStore *run_round(Baker *baker) {
    Tiling *tiling = &baker->tiling;
    baker->budget = baker->round == 0                         ? FIRST_RATION
                    : baker->round + 1 < baker->preset.rounds ? MIDDLE_RATION
                                                              : LAST_RATION;
    LightStore *store = refine(baker) ? layout_store(tiling) : NULL;
    Graph graph = {0};
    bool ok = store && graph_build(&graph, tiling, &baker->loop);
    Estimate *estimates = ARENA_ARRAY(&graph.arena, Estimate, tiling->sites.count);
    Rgb *lights = ARENA_ARRAY(&graph.arena, Rgb, tiling->sites.count);
    ok = ok && !graph.arena.failed && bounce(baker, store, &graph, estimates, lights) &&
         (!baker->source.has_work || focus_light(baker, store, &graph, estimates, lights)) &&
         layout_light(tiling, store);
    arena_free(&graph.arena);

    if (!ok)
        light_store_free(store);
    return ok ? store : NULL;
}

LightStore *bake(const StaticScene *fixed, BakePlan plan, BakeLoop loop) {
    Baker baker = {.plan = plan, .preset = GRADES[plan.quality], .loop = loop};
    baker.preset.work *= plan.work > 0 ? plan.work : 1;
    progress_report(loop.progress, "baking", 0);
    bool ok = tiling_init(&baker.tiling, &fixed->world, baker.preset.divisions, &loop);
    if (ok && !plan.without_photons && baker.tiling.sites.count > 0)
        photon_source_init(&baker.source, &fixed->world, baker.tiling.focus);
    LightStore *store = NULL;
    for (; ok && baker.round < baker.preset.rounds; baker.round++) {
        if (store && plan.listener)
            plan.listener(plan.context, store);
        else
            light_store_free(store);
        store = run_round(&baker);
        ok = store;
    }
    tiling_free(&baker.tiling);
    return store;
}
