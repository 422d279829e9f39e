#include "bake/photons.h"

#include <stdlib.h>

#include "trace/shader.h"

/* Threads fill a bin for each batch of photons, and the bins are added up in order, so that no sum depends on their
 * timing. */
enum { PHOTON_BATCH = 2048, BINS = 128 };

typedef struct Bin {
    alignas(CACHE_LINE) PhotonHits hits;
} Bin;

typedef struct PhotonJob {
    const LightStore *store;
    const PhotonSource *source;
    float width; /* by which textures are filtered */
    uint32_t seed;
    size_t first;
    Bin bins[BINS];
} PhotonJob;

static void trace_photon_batch(void *context, size_t first, size_t end) {
    PhotonJob *job = context;
    const PhotonFlight flight = {
        job->source->world, job->store, job->width, job->seed, (uint32_t)(job->first + first), NULL};
    Photon photons[PHOTON_BATCH];
    photons_emit(job->source, flight.seed, flight.first_index, end - first, photons);
    flight.world->shader->fly_photons(&flight, photons, end - first, &job->bins[first / PHOTON_BATCH].hits);
}

static void empty_bin(Bin *bin, float scale, Estimate *estimates) {
    for (size_t index = 0; index < bin->hits.landed.count; index++) {
        const PhotonHit *deposit = &bin->hits.landed.items[index];
        const float luminance = rgb_luminance(deposit->power) * scale;
        for (int i = 0; i < 4; i++) {
            Estimate *estimate = &estimates[deposit->sites[i]];
            estimate->sum += deposit->power * (scale * deposit->weights[i]);
            estimate->squares += square(luminance) * deposit->weights[i];
        }
    }
    bin->hits.landed.count = 0;
}

bool photons_shoot(const Tiling *tiling, const LightStore *store, const PhotonSource *source, size_t count,
                   uint32_t seed, BakeLoop *loop, Estimate *estimates) {
    PhotonJob job = {store, source, tiling->spacing / FINEST_DIVISION, seed, 0, {{{{0}, false, false}}}};
    const float unit = square(tiling->spacing); /* of area, which keeps the squares within range at any scale */
    const double from = loop->done;
    const double to = loop->next;
    bool ok = true;
    for (; ok && job.first < count; job.first += (size_t)PHOTON_BATCH * BINS) {
        const size_t wave = min_size(count - job.first, (size_t)PHOTON_BATCH * BINS);
        loop->next = from + (to - from) * (double)(job.first + wave) / (double)count;
        ok = bake_loop_run(loop, wave, PHOTON_BATCH, trace_photon_batch, &job);
        for (size_t i = 0; i < BINS; i++) {
            ok = ok && !job.bins[i].hits.failed;
            empty_bin(&job.bins[i], 1 / (unit * (float)count), estimates);
        }
    }
    for (size_t i = 0; i < BINS; i++)
        free(job.bins[i].hits.landed.items);
    for (size_t i = 0; i < tiling->sites.count; i++)
        estimates[i].weight = tiling->sites.items[i].area / unit;
    return ok;
}
