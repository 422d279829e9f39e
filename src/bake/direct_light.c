#include "bake/direct_light.h"

#include "trace/shader.h"

enum { SITES_A_TASK = 256, FEWEST_SAMPLES = 4, DARK_SAVING = 16 };

typedef struct DirectLightJob {
    const Tiling *tiling;
    unsigned samples;
    ProbeLights lights;
} DirectLightJob;

/* Sites that wait for a full batch. */
typedef struct ProbeBatch {
    size_t count;
    IrradianceProbe probes[RAY_BATCH_SIZE];
    Site *sites[RAY_BATCH_SIZE];
} ProbeBatch;

static void measure(const DirectLightJob *job, ProbeBatch *batch) {
    Rgb sampled[RAY_BATCH_SIZE];
    Rgb live[RAY_BATCH_SIZE];
    job->lights.world->shader->probe_irradiance(&job->lights, batch->probes, batch->count, sampled, live);
    for (size_t i = 0; i < batch->count; i++) {
        Site *site = batch->sites[i];
        const uint32_t samples = batch->probes[i].end_sample;
        site->direct = radiance_bounded((site->direct * (float)site->lamp_samples + sampled[i]) / (float)samples);
        site->live += rgb_luminance(radiance_bounded(live[i]));
        site->lamp_samples = (uint16_t)samples;
    }
    batch->count = 0;
}

static void shine(void *context, size_t first, size_t end) {
    const DirectLightJob *job = context;
    ProbeBatch batches[2]; /* dark sites take fewer samples, so they go together */
    batches[0].count = batches[1].count = 0;
    for (Site *site = job->tiling->sites.items + first; site < job->tiling->sites.items + end; site++) {
        const uint32_t samples = (uint32_t)max_size(job->samples / (site->is_dark ? DARK_SAVING : 1), FEWEST_SAMPLES);
        if (samples <= site->lamp_samples)
            continue;
        ProbeBatch *batch = &batches[site->is_dark];
        batch->sites[batch->count] = site;
        batch->probes[batch->count++] = (IrradianceProbe){site->origin,
                                                          site->spacing,
                                                          site->position,
                                                          site->lamp_samples,
                                                          vec3_normalize(normal_unpack(site->normal)),
                                                          samples};
        if (batch->count == RAY_BATCH_SIZE)
            measure(job, batch);
    }
    measure(job, &batches[0]);
    measure(job, &batches[1]);
}

bool direct_light_sample(Tiling *tiling, unsigned samples, BakeLoop *loop) {
    const TraceScene *world = tiling->world;
    const unsigned count = (unsigned)max_size(samples, FEWEST_SAMPLES);
    Arena scratch = {0};
    Vec2 *places = ARENA_ARRAY(&scratch, Vec2, count);
    EmitterPoint *emitters = ARENA_ARRAY(&scratch, EmitterPoint, count);
    SkySample *sky = ARENA_ARRAY(&scratch, SkySample, count);
    if (!scratch.failed) {
        world->shader->sobol_points(0, 0, 0, count, places);
        world->shader->sample_emitters(world, NULL, places, world->emitters.count > 0 ? count : 0, emitters);
        world->shader->sample_sky(world, places, world->environment.rows > 0 ? count : 0, sky);
    }
    DirectLightJob job = {tiling, count, {world, emitters, sky}};
    const bool ok = !scratch.failed && bake_loop_run(loop, tiling->sites.count, SITES_A_TASK, shine, &job);
    arena_free(&scratch);
    return ok;
}
