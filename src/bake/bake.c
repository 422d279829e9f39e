#include "bake/bake.h"

#include "bake/denoise.h"
#include "bake/gather.h"
#include "bake/lamps.h"
#include "bake/layout.h"
#include "bake/photons.h"
#include "bake/refine.h"

const char *const BAKE_QUALITY_NAMES[] = {"good", "draft", "fine", NULL};

typedef struct Grade {
    float divisions;
    size_t extra_sites; /* beside the patches' corners */
    int rounds;
    unsigned lamp_samples;
    double work;
} Grade;

static const Grade GRADES[] = {
    [BAKE_DRAFT] = {16, 50000, 5, 64, 0.125},
    [BAKE_GOOD] = {30, 300000, 8, 256, 1},
    [BAKE_FINE] = {48, 1200000, 9, 1024, 8},
};

/* At a work of 1. The last round has half of it all, as the tiling no longer changes. */
typedef struct Ration {
    double paths, paths_a_site, photons;
    double lamp_rays; /* at most, for all the sites */
} Ration;

static const Ration FIRST_RATION = {1e5, 0.1, 1 << 16, 2e6};
static const Ration MIDDLE_RATION = {1e6, 3, 1 << 19, 5e7};
static const Ration LAST_RATION = {1e7, 64, 3 << 21, 1e12};

static const float BOUNCED_TOLERANCE = 0.018F;
static const float CAUSTIC_TOLERANCE = 0.035F;

typedef struct Baker {
    BakePlan plan;
    Grade grade;
    Effort effort;
    Tiling tiling;
    Aim aim;
    float level;
    int round;
    Ration ration;
} Baker;

void still_life_init(StillLife *still, const Stage *stage) {
    still->stage = *stage;
    still->stage.hides_movers = true;
    still->stage.world.parts[WORLD_MOVING] = (InstanceTree){.bvh.root = BVH_NONE};
    still->stage.lights = still->lights;
    size_t count = 0;
    for (size_t i = 0; i < stage->own_light_count; i++)
        if (!stage->lights[i].moves)
            still->lights[count++] = stage->lights[i];
    still->stage.light_count = still->stage.own_light_count = count;
}

bool bake_holds_all(const Stage *stage) {
    size_t patches = 0;
    for (uint32_t i = 0; i < stage->world.instance_count; i++)
        patches += tiling_patches_for(stage, i);
    return patches <= TILING_MAX_PATCHES;
}

/* The next loop ends at that share of this round. */
static Effort *effort_until(Baker *baker, double share) {
    const double earlier = baker->grade.rounds - 1;
    baker->effort.next = baker->round < earlier ? (baker->round + share) / earlier / 2 : (1 + share) / 2;
    return &baker->effort;
}

static bool shine(Baker *baker, double share) {
    unsigned samples = baker->grade.lamp_samples;
    while (samples > 1 &&
           (double)samples * (double)baker->tiling.sites.count > baker->ration.lamp_rays * baker->grade.work)
        samples /= 2;
    return lamps_shine(&baker->tiling, samples, effort_until(baker, share));
}

/* Sites are let out round by round, so that some are left for detail that shows late. */
static bool refine(Baker *baker) {
    Tiling *tiling = &baker->tiling;
    Effort *effort = &baker->effort;
    const size_t most = tiling->corner_count +
                        baker->grade.extra_sites * (size_t)(baker->round + 2) / (size_t)(baker->grade.rounds + 1);
    if (baker->round > 0) {
        baker->level = refine_level(tiling);
        refine_find_dark(tiling, baker->level);
    }
    if (baker->round <= 1 && !refine_by_shape(tiling, baker->level, most, effort))
        return false;
    for (int pass = 0; pass < 2 && baker->round > 0; pass++)
        if (!tiling_survey(tiling, effort) || !shine(baker, 0.05 * pass) ||
            !refine_by_light(tiling, baker->level, most, effort))
            return false;
    return tiling_survey(tiling, effort) && shine(baker, 0.2);
}

static bool bounce(Baker *baker, const LightStore *store, const Graph *graph, Tally *tallies, Rgb *lights) {
    Site *sites = baker->tiling.sites.items;
    const size_t count = baker->tiling.sites.count;
    const bool has_photons = !baker->plan.without_photons;
    const double paths =
        fmax(baker->ration.paths, baker->ration.paths_a_site * (double)baker->tiling.corner_count) * baker->grade.work;
    const Transport transport = {baker->tiling.stage, baker->round > 0 ? store : NULL, has_photons};
    if (!gather_light(&baker->tiling, transport, (size_t)paths, effort_until(baker, baker->aim.has_work ? 0.6 : 1)))
        return false;
    for (size_t i = 0; i < count; i++) {
        Tally *tally = &tallies[i];
        *tally = sites[i].gathered;
        /* Paths are of a fixed number, so only their spread is noise. A few cannot tell how large that is. */
        tally->squares = max_f(tally->squares - square(rgb_luminance(tally->sum)) / (tally->weight + 1), 0);
        tallies[i].backdrop = (rgb_luminance(sites[i].direct + sites[i].caustic) + sites[i].live) * tallies[i].weight;
    }
    if (!denoise(graph, tallies, BOUNCED_TOLERANCE, &baker->effort, lights))
        return false;
    for (size_t i = 0; i < count; i++)
        sites[i].bounced = radiance_bounded(lights[i]);
    return true;
}

static bool focus_light(Baker *baker, const LightStore *store, const Graph *graph, Tally *tallies, Rgb *lights) {
    Site *sites = baker->tiling.sites.items;
    const size_t count = baker->tiling.sites.count;
    memset(tallies, 0, count * sizeof *tallies);
    if (!photons_shoot(&baker->tiling, store, &baker->aim, (size_t)(baker->ration.photons * baker->grade.work),
                       (uint32_t)baker->round, effort_until(baker, 1), tallies))
        return false;
    for (size_t i = 0; i < count; i++)
        tallies[i].backdrop = (rgb_luminance(sites[i].direct + sites[i].bounced) + sites[i].live) * tallies[i].weight;
    if (!denoise(graph, tallies, CAUSTIC_TOLERANCE, &baker->effort, lights))
        return false;
    for (size_t i = 0; i < count; i++)
        sites[i].caustic = radiance_bounded(lights[i]);
    return true;
}

static LightStore *run_round(Baker *baker) {
    Tiling *tiling = &baker->tiling;
    baker->ration = baker->round == 0                        ? FIRST_RATION
                    : baker->round + 1 < baker->grade.rounds ? MIDDLE_RATION
                                                             : LAST_RATION;
    LightStore *store = refine(baker) ? layout_store(tiling) : NULL;
    Graph graph = {0};
    bool ok = store && graph_build(&graph, tiling, &baker->effort);
    Tally *tallies = ARENA_ARRAY(&graph.arena, Tally, tiling->sites.count);
    Rgb *lights = ARENA_ARRAY(&graph.arena, Rgb, tiling->sites.count);
    ok = ok && !graph.arena.failed && bounce(baker, store, &graph, tallies, lights) &&
         (!baker->aim.has_work || focus_light(baker, store, &graph, tallies, lights)) && layout_light(tiling, store);
    arena_free(&graph.arena);

    if (!ok)
        light_store_free(store);
    return ok ? store : NULL;
}

LightStore *bake(const StillLife *still, BakePlan plan, Effort effort) {
    Baker baker = {.plan = plan, .grade = GRADES[plan.quality], .effort = effort};
    baker.grade.work *= plan.work > 0 ? plan.work : 1;
    progress_report(effort.progress, "baking", 0);
    bool ok = tiling_init(&baker.tiling, &still->stage, baker.grade.divisions, &effort);
    if (ok && !plan.without_photons && baker.tiling.sites.count > 0)
        aim_init(&baker.aim, &still->stage, baker.tiling.focus);
    LightStore *store = NULL;
    for (; ok && baker.round < baker.grade.rounds; baker.round++) {
        if (store && plan.watcher)
            plan.watcher(plan.context, store);
        else
            light_store_free(store);
        store = run_round(&baker);
        ok = store;
    }
    tiling_free(&baker.tiling);
    return store;
}
