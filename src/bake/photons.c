#include "bake/photons.h"

#include <stdlib.h>

#include "trace/scatter.h"
#include "trace/tracer.h"

/* Threads fill a bin for each volley, and the bins are added up in order, so that no sum depends on their timing. */
enum { VOLLEY = 2048, BINS = 128 };

typedef struct Landing {
    Blend blend;
    Rgb power;
} Landing;

typedef struct Bin {
    alignas(CACHE_LINE) ARRAY_OF(Landing) landings;
    bool failed;
} Bin;

typedef struct Job {
    const LightStore *store;
    const Aim *aim;
    float width; /* by which textures are filtered */
    uint32_t seed;
    size_t first;
    Bin bins[BINS];
} Job;

typedef struct Flight {
    Photon photon;
    Rgb weight;
    Dice dice;
    bool in_glass, has_turned;
} Flight;

/* The store is lit by the smoothed normal, and a photon falls by the true one. */
static void land(const Job *job, const Flight *flight, const Surface *surface, Bin *bin) {
    const Blend blend = light_store_blend(job->store, job->aim->stage, surface);
    const Vec3 direction = flight->photon.ray.direction;
    const float slant =
        clamp_f(vec3_dot(direction, surface->shading_normal) / vec3_dot(direction, surface->normal), 0, 3);
    if (blend.sites)
        bin->failed |= !ARRAY_PUSH(bin->landings,
                                   (Landing){blend, radiance_bounded(flight->photon.power * flight->weight * slant)});
}

static bool fly_on(const Job *job, Flight *flight, Hit hit, Bin *bin) {
    const Stage *stage = job->aim->stage;
    const Ray ray = flight->photon.ray;
    Surface surface;
    surface_at(stage, &ray, hit, &surface);
    if (flight->has_turned)
        land(job, flight, &surface, bin);
    const Finish finish = finish_at(stage, &surface, ray.direction, job->width);
    const Scatter next = scatter_from(&surface, &finish, ray.direction, flight->in_glass, false, &flight->dice);
    if (next.lobe == LOBE_NONE || (next.lobe != LOBE_STRAIGHT && !makes_caustics(finish.roughness, finish.clarity > 0)))
        return false;
    flight->has_turned |= next.lobe != LOBE_STRAIGHT;
    if (next.lobe == LOBE_BENT)
        flight->in_glass = !is_leaving_glass(&surface, flight->in_glass);
    flight->photon.ray = next.ray;
    flight->weight *= next.weight;
    /* Radiance is greater within glass by the square of its index, which rays from the eye do not take off again. */
    flight->photon.power *= square(next.index_ratio);
    return survives(&flight->weight, &flight->dice);
}

static void fly(const Job *job, Flight *flights, size_t count, Bin *bin) {
    const Stage *stage = job->aim->stage;
    for (int scatterings = 0; count > 0 && scatterings < MOST_SCATTERINGS; scatterings++) {
        RayBatch batch;
        batch.count = 0;
        for (size_t i = 0; i < count; i++)
            ray_batch_add(&batch, flights[i].photon.ray);
        stage->kernel->nearest(&stage->world, &batch);
        count = 0;
        for (size_t i = 0; i < batch.count; i++)
            if (batch.instance[i] != NO_INSTANCE && fly_on(job, &flights[i], ray_batch_hit(&batch, i), bin))
                flights[count++] = flights[i];
    }
}

static void shoot_volley(void *context, size_t first, size_t end) {
    Job *job = context;
    Bin *bin = &job->bins[first / VOLLEY];
    while (first < end) {
        Flight flights[RAY_BATCH_SIZE];
        size_t count = 0;
        for (; first < end && count < RAY_BATCH_SIZE; first++) {
            Flight *flight = &flights[count];
            *flight = (Flight){.weight = rgb_grey(1), .dice = {job->seed, (uint32_t)(job->first + first), 0}};
            flight->photon = aim_photon(job->aim, &flight->dice);
            count += float4_max3(flight->photon.power) > 0;
        }
        fly(job, flights, count, bin);
    }
}

static void empty_bin(Bin *bin, float scale, Tally *tallies) {
    for (size_t index = 0; index < bin->landings.count; index++) {
        const Landing *landing = &bin->landings.items[index];
        const float luminance = rgb_luminance(landing->power) * scale;
        for (int i = 0; i < 4; i++) {
            Tally *tally = &tallies[landing->blend.sites[i]];
            tally->sum += landing->power * (scale * landing->blend.weights[i]);
            tally->squares += square(luminance) * landing->blend.weights[i];
        }
    }
    bin->landings.count = 0;
}

bool photons_shoot(const Tiling *tiling, const LightStore *store, const Aim *aim, size_t count, uint32_t seed,
                   Effort *effort, Tally *tallies) {
    Job job = {store, aim, tiling->spacing / FINEST_DIVISION, seed, 0, {{{0}, false}}};
    const float unit = square(tiling->spacing); /* of area, which keeps the squares within range at any scale */
    const double from = effort->done;
    const double to = effort->next;
    bool ok = true;
    for (; ok && job.first < count; job.first += (size_t)VOLLEY * BINS) {
        const size_t wave = min_size(count - job.first, (size_t)VOLLEY * BINS);
        effort->next = from + (to - from) * (double)(job.first + wave) / (double)count;
        ok = effort_run(effort, wave, VOLLEY, shoot_volley, &job);
        for (size_t i = 0; i < BINS; i++) {
            ok = ok && !job.bins[i].failed;
            empty_bin(&job.bins[i], 1 / (unit * (float)count), tallies);
        }
    }
    for (size_t i = 0; i < BINS; i++)
        free(job.bins[i].landings.items);
    for (size_t i = 0; i < tiling->sites.count; i++)
        tallies[i].weight = tiling->sites.items[i].area / unit;
    return ok;
}
