#include "bake/photons.h"

#include <stdlib.h>

#include "trace/scatter.h"
#include "trace/tracer.h"

/* Threads fill a bin for each volley, and the bins are added up in order, so that no sum depends on their timing. */
enum { PHOTON_BATCH = 2048, BINS = 128 };

typedef struct PhotonHit {
    SiteWeights blend;
    Rgb power;
} PhotonHit;

typedef struct Bin {
    alignas(CACHE_LINE) ARRAY_OF(PhotonHit) landings;
    bool failed;
} Bin;

typedef struct PhotonJob {
    const LightStore *store;
    const PhotonSource *source;
    float width; /* by which textures are filtered */
    uint32_t seed;
    size_t first;
    Bin bins[BINS];
} PhotonJob;

typedef struct PhotonPath {
    Photon photon;
    Rgb weight;
    SobolSequence sequence;
    bool in_glass, has_turned;
} PhotonPath;

/* The store is lit by the smoothed normal, and a photon falls by the true one. */
static void land(const PhotonJob *job, const PhotonPath *path, const Surface *surface, Bin *bin) {
    const SiteWeights blend = light_store_weights(job->store, job->source->world, surface);
    const Vec3 direction = path->photon.ray.direction;
    const float slant =
        clamp_f(vec3_dot(direction, surface->shading_normal) / vec3_dot(direction, surface->normal), 0, 3);
    if (blend.sites)
        bin->failed |=
            !ARRAY_PUSH(bin->landings, (PhotonHit){blend, radiance_bounded(path->photon.power * path->weight * slant)});
}

static bool scatter_photon(const PhotonJob *job, PhotonPath *path, Hit hit, Bin *bin) {
    const TraceScene *world = job->source->world;
    const Ray ray = path->photon.ray;
    Surface surface;
    surface_at(world, &ray, hit, &surface);
    if (path->has_turned)
        land(job, path, &surface, bin);
    const MaterialParams params = material_params_at(world, &surface, ray.direction, job->width);
    const Scatter next = scatter_from(&surface, &params, ray.direction, path->in_glass, false, &path->sequence);
    if (next.lobe == LOBE_NONE ||
        (next.lobe != LOBE_STRAIGHT && !makes_caustics(params.roughness, params.transmission > 0)))
        return false;
    path->has_turned |= next.lobe != LOBE_STRAIGHT;
    if (next.lobe == LOBE_REFRACTED)
        path->in_glass = !is_leaving_glass(&surface, path->in_glass);
    path->photon.ray = next.ray;
    path->weight *= next.weight;
    /* Radiance is greater within glass by the square of its index, which rays from the eye do not take off again. */
    path->photon.power *= square(next.eta);
    return russian_roulette(&path->weight, &path->sequence);
}

static void trace_photons(const PhotonJob *job, PhotonPath *flights, size_t count, Bin *bin) {
    const TraceScene *world = job->source->world;
    for (int scatterings = 0; count > 0 && scatterings < MOST_SCATTERINGS; scatterings++) {
        RayBatch batch;
        batch.count = 0;
        for (size_t i = 0; i < count; i++)
            ray_batch_add(&batch, flights[i].photon.ray);
        world->kernel->nearest(&world->tlas, &batch);
        count = 0;
        for (size_t i = 0; i < batch.count; i++)
            if (batch.instance[i] != NO_INSTANCE && scatter_photon(job, &flights[i], ray_batch_hit(&batch, i), bin))
                flights[count++] = flights[i];
    }
}

static void trace_photon_batch(void *context, size_t first, size_t end) {
    PhotonJob *job = context;
    Bin *bin = &job->bins[first / PHOTON_BATCH];
    while (first < end) {
        PhotonPath flights[RAY_BATCH_SIZE];
        size_t count = 0;
        for (; first < end && count < RAY_BATCH_SIZE; first++) {
            PhotonPath *path = &flights[count];
            *path = (PhotonPath){.weight = rgb_grey(1), .sequence = {job->seed, (uint32_t)(job->first + first), 0}};
            path->photon = photon_emit(job->source, &path->sequence);
            count += float4_max3(path->photon.power) > 0;
        }
        trace_photons(job, flights, count, bin);
    }
}

static void empty_bin(Bin *bin, float scale, Estimate *estimates) {
    for (size_t index = 0; index < bin->landings.count; index++) {
        const PhotonHit *deposit = &bin->landings.items[index];
        const float luminance = rgb_luminance(deposit->power) * scale;
        for (int i = 0; i < 4; i++) {
            Estimate *estimate = &estimates[deposit->blend.sites[i]];
            estimate->sum += deposit->power * (scale * deposit->blend.weights[i]);
            estimate->squares += square(luminance) * deposit->blend.weights[i];
        }
    }
    bin->landings.count = 0;
}

bool photons_shoot(const Tiling *tiling, const LightStore *store, const PhotonSource *source, size_t count,
                   uint32_t seed, BakeLoop *loop, Estimate *estimates) {
    PhotonJob job = {store, source, tiling->spacing / FINEST_DIVISION, seed, 0, {{{0}, false}}};
    const float unit = square(tiling->spacing); /* of area, which keeps the squares within range at any scale */
    const double from = loop->done;
    const double to = loop->next;
    bool ok = true;
    for (; ok && job.first < count; job.first += (size_t)PHOTON_BATCH * BINS) {
        const size_t wave = min_size(count - job.first, (size_t)PHOTON_BATCH * BINS);
        loop->next = from + (to - from) * (double)(job.first + wave) / (double)count;
        ok = bake_loop_run(loop, wave, PHOTON_BATCH, trace_photon_batch, &job);
        for (size_t i = 0; i < BINS; i++) {
            ok = ok && !job.bins[i].failed;
            empty_bin(&job.bins[i], 1 / (unit * (float)count), estimates);
        }
    }
    for (size_t i = 0; i < BINS; i++)
        free(job.bins[i].landings.items);
    for (size_t i = 0; i < tiling->sites.count; i++)
        estimates[i].weight = tiling->sites.items[i].area / unit;
    return ok;
}
