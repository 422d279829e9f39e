#include "bake/denoise.h"

enum { SWEEPS = 8, NODES_A_TASK = 4096 }; /* an even number, so that the result ends where it began */

static const float PRIOR_SAMPLES = 8; /* that the cluster's level and noise count for, beside a node's own samples */
static const float STEP_SIGMAS = 3;
static const float CHANCE_SPREAD = 3; /* Fisher's F, up to which a cluster's nodes may differ by noise alone */
static const float DAMPING = 0.8F;    /* or a chequerboard would only change places */

typedef struct Noisiness {
    float grain;    /* the variance of a unit of weight over its mean: for photons, the size of one */
    float reach;    /* the weight that it takes to bring the noise down to the tolerance */
    float mean;     /* of its own samples */
    float variance; /* of that mean */
} Noisiness;

typedef struct Deviation {
    float squares; /* of how far its nodes are from a cluster's mean, in standard errors */
    float nodes;
} Deviation;

typedef struct DenoiseLevel {
    const GraphLevel *level;
    const struct DenoiseLevel *above;
    float tolerance;
    const Estimate *estimates;
    Deviation *spreads;
    Noisiness *noise;
    float *conductances; /* for each link */
    Rgb *lights, *next;
} DenoiseLevel;

static Rgb mean_of(const Estimate *estimate) {
    return estimate->sum / max_f(estimate->weight, 1e-12F);
}

/* A node starts with its cluster's value, unless the cluster's nodes differ by more than their noise (James and Stein,
 * 1961). */
static void start_nodes(void *context, size_t first, size_t end) {
    const DenoiseLevel *layer = context;
    const DenoiseLevel *above = layer->above;
    for (size_t node = first; node < end; node++) {
        const Estimate *estimate = &layer->estimates[node];
        const float weight = max_f(estimate->weight, 1e-12F);
        const float sum = rgb_luminance(estimate->sum);
        const uint32_t cluster = above ? layer->level->clusters[node] : NO_SITE;
        float alike = 0;
        float prior_grain = 0;
        layer->lights[node] = mean_of(estimate);
        if (cluster != NO_SITE) {
            const Deviation *spread = &above->spreads[cluster];
            alike = estimate->weight > 0
                        ? square(square(min_f(CHANCE_SPREAD * (spread->nodes - 1) / spread->squares, 1)))
                        : 1;
            prior_grain = above->noise[cluster].grain;
            layer->lights[node] = float4_lerp(layer->lights[node], above->lights[cluster], alike);
        }
        const float prior = PRIOR_SAMPLES * alike * prior_grain;
        const float grain = (estimate->squares + prior * prior_grain) / (sum + prior + 1e-30F);
        const float expected = (sum + prior) / (weight + prior / (rgb_luminance(layer->lights[node]) + 1e-30F));
        const float tolerated = layer->tolerance * (expected + estimate->backdrop / weight) + 1e-30F;
        layer->noise[node] = (Noisiness){grain, min_f(grain / tolerated * (expected / tolerated), 1e12F), sum / weight,
                                         grain * expected / weight};
    }
}

static void open_links(void *context, size_t first, size_t end) {
    const DenoiseLevel *layer = context;
    const GraphLevel *level = layer->level;
    for (size_t node = first; node < end; node++)
        for (uint32_t link = level->starts[node]; link < level->starts[node + 1]; link++) {
            const Noisiness *a = &layer->noise[node];
            const Noisiness *b = &layer->noise[level->links[link]];
            const float step = square(a->mean - b->mean) / (square(STEP_SIGMAS) * (a->variance + b->variance) + 1e-30F);
            layer->conductances[link] = min_f(a->reach, b->reach) * expf(-min_f(step, 30));
        }
}

static void sweep(void *context, size_t first, size_t end) {
    const DenoiseLevel *layer = context;
    const GraphLevel *level = layer->level;
    for (size_t node = first; node < end; node++) {
        Rgb sum = layer->estimates[node].sum;
        float conductance = 0;
        for (uint32_t link = level->starts[node]; link < level->starts[node + 1]; link++) {
            sum += layer->lights[level->links[link]] * layer->conductances[link];
            conductance += layer->conductances[link];
        }
        const float inertia = conductance * (1 / DAMPING - 1) + 1e-12F;
        layer->next[node] =
            (sum + layer->lights[node] * inertia) / (layer->estimates[node].weight + conductance + inertia);
    }
}

static bool solve(DenoiseLevel *layer, BakeLoop *loop) {
    const size_t count = layer->level->count;
    bool ok = bake_loop_run(loop, count, NODES_A_TASK, start_nodes, layer) &&
              bake_loop_run(loop, count, NODES_A_TASK, open_links, layer);
    for (int i = 0; ok && i < SWEEPS; i++) {
        ok = bake_loop_run(loop, count, NODES_A_TASK, sweep, layer);
        Rgb *swept = layer->next;
        layer->next = layer->lights;
        layer->lights = swept;
    }
    return ok;
}

static const Estimate *merge_estimates(const DenoiseLevel *below, size_t count, Arena *arena) {
    Estimate *pooled = ARENA_ARRAY(arena, Estimate, count);
    for (size_t node = 0; !arena->failed && node < below->level->count; node++) {
        if (below->level->clusters[node] == NO_SITE)
            continue;
        const Estimate *part = &below->estimates[node];
        Estimate *whole = &pooled[below->level->clusters[node]];
        *whole = (Estimate){whole->sum + part->sum, whole->weight + part->weight, whole->squares + part->squares,
                            whole->backdrop + part->backdrop};
    }
    return pooled;
}

static Deviation *measure_spreads(const DenoiseLevel *below, const DenoiseLevel *layer, Arena *arena) {
    Deviation *spreads = ARENA_ARRAY(arena, Deviation, layer->level->count);
    for (size_t node = 0; !arena->failed && node < below->level->count; node++) {
        const uint32_t cluster = below->level->clusters[node];
        const Estimate *part = &below->estimates[node];
        if (cluster == NO_SITE || part->weight == 0)
            continue;
        const Estimate *whole = &layer->estimates[cluster];
        const float variance = max_f(part->squares / part->weight, whole->squares / whole->weight) / part->weight;
        spreads[cluster].squares += square(rgb_luminance(mean_of(part) - mean_of(whole))) / (variance + 1e-30F);
        spreads[cluster].nodes++;
    }
    return spreads;
}

bool denoise(const Graph *graph, const Estimate *estimates, float tolerance, BakeLoop *loop, Rgb *lights_out) {
    Arena scratch = {0};
    DenoiseLevel layers[GRAPH_MAX_LEVELS];
    for (size_t i = 0; i < graph->level_count; i++) {
        const GraphLevel *level = &graph->levels[i];
        layers[i] = (DenoiseLevel){level,
                                   i + 1 < graph->level_count ? &layers[i + 1] : NULL,
                                   tolerance,
                                   i == 0 ? estimates : merge_estimates(&layers[i - 1], level->count, &scratch),
                                   NULL,
                                   ARENA_ARRAY(&scratch, Noisiness, level->count),
                                   ARENA_ARRAY(&scratch, float, level->starts[level->count]),
                                   i == 0 ? lights_out : ARENA_ARRAY(&scratch, Rgb, level->count),
                                   ARENA_ARRAY(&scratch, Rgb, level->count)};
        if (i > 0)
            layers[i].spreads = measure_spreads(&layers[i - 1], &layers[i], &scratch);
    }
    bool ok = !scratch.failed;
    for (size_t i = graph->level_count; ok && i-- > 0;)
        ok = solve(&layers[i], loop);
    arena_free(&scratch);
    return ok;
}
