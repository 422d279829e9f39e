#include "bake/lamps.h"

#include "trace/arrival.h"
#include "trace/dice.h"
#include "trace/directions.h"
#include "trace/shadow.h"
#include "trace/tracer.h"

enum { SITES_A_TASK = 128, FEWEST_SAMPLES = 4, DARK_SAVING = 16 };

typedef struct Job {
    const Tiling *tiling;
    unsigned samples;

    Glow *glows;
    Arrival *skies; /* from the origin */
} Job;

/* Shadow rays that wait for a full batch, and the sums that they go to. */
typedef struct Queue {
    const Stage *stage;
    Shadows shadows;
    Rgb *sums[RAY_BATCH_SIZE];
} Queue;

static void flush(Queue *queue) {
    shadows_cast(queue->stage, &queue->shadows);
    for (size_t i = 0; i < queue->shadows.count; i++)
        *queue->sums[i] += queue->shadows.lights[i];
    queue->shadows.count = 0;
}

/* Gathered paths that run into a lamp bring the rest of its light. */
static void enqueue(Queue *queue, const Arrival *arrival, const Site *site, Vec3 normal, Rgb *sum) {
    const float cosine = vec3_dot(normal, arrival->ray.direction);
    if (!(cosine > 0 && float4_max3(arrival->light) > 0))
        return;
    const float share = arrival->density > 0 ? share_by_density(arrival->density, cosine / PI) : 1;
    queue->sums[shadows_add(&queue->shadows, arrival->ray, arrival->light * (cosine * share), site->spacing, true)] =
        sum;
    if (queue->shadows.count == RAY_BATCH_SIZE)
        flush(queue);
}

static unsigned samples_for(const Job *job, const Site *site) {
    return (unsigned)max_size(max_size(site->lamp_samples, FEWEST_SAMPLES),
                              job->samples / (site->is_dark ? DARK_SAVING : 1));
}

static void shine(void *context, size_t first, size_t end) {
    const Job *job = context;
    const Stage *stage = job->tiling->stage;
    Site *sites = job->tiling->sites.items + first;
    Rgb direct[SITES_A_TASK] = {0};
    Rgb live[SITES_A_TASK] = {0};
    Queue queue;
    queue.stage = stage;
    queue.shadows.count = 0;
    for (size_t i = 0; i < end - first; i++) {
        const Site *site = &sites[i];
        const Vec3 normal = vec3_normalize(normal_unpack(site->normal));
        const unsigned samples = samples_for(job, site);
        for (unsigned k = site->lamp_samples; k < samples && stage->emitters.count > 0; k++) {
            const Arrival arrival = arrival_from_glow(&job->glows[k], site->origin);
            enqueue(&queue, &arrival, site, normal, &direct[i]);
        }
        for (unsigned k = site->lamp_samples; k < samples && stage->sky_peaks.rows > 0; k++) {
            Arrival arrival = job->skies[k];
            arrival.ray.origin = site->origin;
            enqueue(&queue, &arrival, site, normal, &direct[i]);
        }
        for (size_t k = 0; k < stage->own_light_count && site->lamp_samples == 0; k++) {
            const Arrival arrival = arrival_from_light(&stage->lights[k], site->origin, site->position);
            enqueue(&queue, &arrival, site, normal, &live[i]);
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

bool lamps_shine(Tiling *tiling, unsigned samples, Effort *effort) {
    const Stage *stage = tiling->stage;
    const unsigned count = (unsigned)max_size(samples, FEWEST_SAMPLES);
    Arena scratch = {0};
    Job job = {tiling, count, ARENA_ARRAY(&scratch, Glow, count), ARENA_ARRAY(&scratch, Arrival, count)};
    for (unsigned i = 0; !scratch.failed && i < count; i++) {
        const Vec2 at = dice_pair(&(Dice){.index = i});
        if (stage->emitters.count > 0)
            job.glows[i] = emitters_pick_evenly(stage, at);
        if (stage->sky_peaks.rows > 0)
            job.skies[i] = arrival_from_sky(stage, at, vec3_splat(0));
    }
    const bool ok = !scratch.failed && effort_run(effort, tiling->sites.count, SITES_A_TASK, shine, &job);
    arena_free(&scratch);
    return ok;
}
