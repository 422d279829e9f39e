#include "bake/direct_light.h"

#include "trace/light_sample.h"
#include "trace/sampling.h"
#include "trace/shadow.h"
#include "trace/sobol.h"
#include "trace/tracer.h"

enum { SITES_A_TASK = 128, FEWEST_SAMPLES = 4, DARK_SAVING = 16 };

typedef struct DirectLightJob {
    const Tiling *tiling;
    unsigned samples;

    EmitterPoint *glows;
    LightSample *skies; /* from the origin */
} DirectLightJob;

/* Shadow rays that wait for a full batch, and the sums that they go to. */
typedef struct Queue {
    const TraceScene *world;
    Shadows shadows;
    Rgb *sums[RAY_BATCH_SIZE];
} Queue;

static void flush(Queue *queue) {
    shadows_cast(queue->world, &queue->shadows);
    for (size_t i = 0; i < queue->shadows.count; i++)
        *queue->sums[i] += queue->shadows.lights[i];
    queue->shadows.count = 0;
}

/* Gathered paths that run into a lamp bring the rest of its light. */
static void enqueue(Queue *queue, const LightSample *light_sample, const Site *site, Vec3 normal, Rgb *sum) {
    const float cosine = vec3_dot(normal, light_sample->ray.direction);
    if (!(cosine > 0 && float4_max3(light_sample->light) > 0))
        return;
    const float share = light_sample->pdf > 0 ? power_heuristic(light_sample->pdf, cosine / PI) : 1;
    queue->sums[shadows_add(&queue->shadows, light_sample->ray, light_sample->light * (cosine * share), site->spacing,
                            true)] = sum;
    if (queue->shadows.count == RAY_BATCH_SIZE)
        flush(queue);
}

static unsigned samples_for(const DirectLightJob *job, const Site *site) {
    return (unsigned)max_size(max_size(site->lamp_samples, FEWEST_SAMPLES),
                              job->samples / (site->is_dark ? DARK_SAVING : 1));
}

static void shine(void *context, size_t first, size_t end) {
    const DirectLightJob *job = context;
    const TraceScene *world = job->tiling->world;
    Site *sites = job->tiling->sites.items + first;
    Rgb direct[SITES_A_TASK] = {0};
    Rgb live[SITES_A_TASK] = {0};
    Queue queue;
    queue.world = world;
    queue.shadows.count = 0;
    for (size_t i = 0; i < end - first; i++) {
        const Site *site = &sites[i];
        const Vec3 normal = vec3_normalize(normal_unpack(site->normal));
        const unsigned samples = samples_for(job, site);
        for (unsigned k = site->lamp_samples; k < samples && world->emitters.count > 0; k++) {
            const LightSample light_sample = sample_emitter(&job->glows[k], site->origin);
            enqueue(&queue, &light_sample, site, normal, &direct[i]);
        }
        for (unsigned k = site->lamp_samples; k < samples && world->environment.rows > 0; k++) {
            LightSample light_sample = job->skies[k];
            light_sample.ray.origin = site->origin;
            enqueue(&queue, &light_sample, site, normal, &direct[i]);
        }
        for (size_t k = 0; k < world->own_light_count && site->lamp_samples == 0; k++) {
            const LightSample light_sample = sample_delta_light(&world->lights[k], site->origin, site->position);
            enqueue(&queue, &light_sample, site, normal, &live[i]);
        }
    }
    flush(&queue);
    for (size_t i = 0; i < end - first; i++) {
        Site *site = &sites[i];
        const unsigned samples = samples_for(job, site);
        if (samples > site->lamp_samples)
            site->direct = radiance_bounded((site->direct * (float)site->lamp_samples + direct[i]) / (float)samples);
        site->live += rgb_luminance(radiance_bounded(live[i]));
        site->lamp_samples = (uint16_t)samples;
    }
}

bool direct_light_sample(Tiling *tiling, unsigned samples, BakeLoop *loop) {
    const TraceScene *world = tiling->world;
    const unsigned count = (unsigned)max_size(samples, FEWEST_SAMPLES);
    Arena scratch = {0};
    DirectLightJob job = {tiling, count, ARENA_ARRAY(&scratch, EmitterPoint, count),
                          ARENA_ARRAY(&scratch, LightSample, count)};
    for (unsigned i = 0; !scratch.failed && i < count; i++) {
        const Vec2 at = sobol_next_2d(&(SobolSequence){.index = i});
        if (world->emitters.count > 0)
            job.glows[i] = emitters_sample_2d(world, at);
        if (world->environment.rows > 0)
            job.skies[i] = sample_environment(world, at, vec3_splat(0));
    }
    const bool ok = !scratch.failed && bake_loop_run(loop, tiling->sites.count, SITES_A_TASK, shine, &job);
    arena_free(&scratch);
    return ok;
}
