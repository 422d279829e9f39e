/* Photons scatter as paths do, but only at what makes caustics. */
#include "base/lane_stack.h"
#include "trace/kernel/bsdf.h"
#include "trace/kernel/caustic_lookup.h"
#include "trace/kernel/entries.h"
#include "trace/kernel/sampling.h"
#include "trace/kernel/store_lookup.h"

enum { MAX_PENDING = 2 * RAY_BATCH_SIZE, FIRST_DIMENSION = 2, DIMENSIONS_A_HIT = 3 };

typedef struct PhotonPacket {
    RayPacket rays;
    Lanes3 power, weight;
    SobolPacket sequence;
    LaneInts bounces;
    LaneInts in_glass, has_turned; /* 0 or 1 */
} PhotonPacket;

typedef struct PhotonWaves {
    const PhotonFlight *flight;
    PhotonHits *hits;
    LaneStack pending;
    float storage[LANE_STACK_FLOATS(PhotonPacket, MAX_PENDING)];
} PhotonWaves;

/* Surfaces are lit by the smoothed normal, and a photon falls by the true one. */
static void land(const PhotonWaves *waves, const PhotonPacket *photons, const SurfacePacket *surfaces, LaneMask mask) {
    const PhotonFlight *flight = waves->flight;
    SitePacket blend;
    if (flight->store) {
        light_store_sites(flight->store, flight->world, surfaces, mask, &blend);
        mask = blend.found;
    }
    const Lanes slant =
        lanes3_dot(surfaces->direction, surfaces->shading_normal) / lanes3_dot(surfaces->direction, surfaces->normal);
    const CausticCells cells =
        flight->store ? (CausticCells){.area = lanes_splat(1)} : caustic_cells(flight->grid, surfaces, lanes_none());
    const LaneUints coarse_keys = flight->store ? cells.key : caustic_cells(flight->grid, surfaces, ~lanes_none()).key;
    const Lanes3 power = lanes3_bounded(
        lanes3_scale(lanes3_mul(photons->power, photons->weight), lanes_clamp(slant, 0, 3) / cells.area));
    PhotonHits *hits = waves->hits;
    for (unsigned bits = lanes_bits(mask); bits && !(hits->cannot_grow && hits->landed.count == hits->landed.capacity);
         bits &= bits - 1) {
        const int lane = __builtin_ctz(bits);
        PhotonHit hit = {.power = lanes3_lane_rgb(power, lane), .cells = {cells.key[lane], coarse_keys[lane]}};
        for (int i = 0; i < 4 && flight->store; i++) {
            hit.sites[i] = (uint32_t)blend.sites[i][lane];
            hit.weights[i] = blend.weights[i][lane];
        }
        hits->failed |= !ARRAY_PUSH(hits->landed, hit);
    }
}

static void scatter(PhotonWaves *waves, PhotonPacket *photons, const HitPacket *hits) {
    const TraceScene *world = waves->flight->world;
    SurfacePacket surfaces;
    MaterialPacket materials;
    Bsdf bsdf;
    surfaces_at(world, &photons->rays, hits, hits_found(hits), &surfaces);
    materials_at(world, &surfaces, lanes_splat(waves->flight->width), lanes_none(), &materials);
    const LaneMask is_leaving = surfaces_leave_glass(&surfaces, ints_have(photons->in_glass, 1));
    photons->weight =
        lanes3_mul(photons->weight, materials_transmittance(&materials, surfaces.hits.distance, is_leaving));
    bsdf_init(world->albedos, &materials, lanes3_negate(surfaces.direction), is_leaving, &bsdf);
    const LaneMask lands = surfaces.active & ints_have(photons->has_turned, 1);
    if (lanes_any(lands))
        land(waves, photons, &surfaces, waves->flight->store ? lands : lands & lanes3_nonzero(bsdf.matte_albedo));
    if (!bsdf_has_choice(&bsdf))
        return;

    bsdf.skips_matte = ~lanes_none();
    const LaneInts dimension = FIRST_DIMENSION + DIMENSIONS_A_HIT * photons->bounces;
    const BsdfSample sample = bsdf_sample(&bsdf, sobol_2d(&photons->sequence, dimension),
                                          sobol_2d(&photons->sequence, dimension + 1), lanes_none());
    photons->rays = (RayPacket){surfaces_exit(&surfaces, lanes_either(sample.is_straight | sample.is_refracted, -1, 1)),
                                sample.direction};
    photons->weight = lanes3_mul(photons->weight, sample.weight);
    /* Radiance is greater within glass by the square of its index, which rays from the eye do not take off again. */
    if (lanes_any(sample.is_refracted))
        lanes3_set(&photons->power, sample.is_refracted, lanes3_scale(photons->power, lanes_square(bsdf.glass.eta)));
    photons->in_glass = ints_select(sample.is_refracted, ints_either(is_leaving, 0, 1), photons->in_glass);
    photons->has_turned |= ints_either(sample.is_straight, 0, 1);
    photons->bounces += 1;
    const LaneMask survives = russian_roulette(&photons->weight, &photons->sequence, dimension + 2);
    lane_stack_push(&waves->pending, photons, sizeof *photons,
                    surfaces.active & survives & (sample.is_straight | bsdf_makes_caustics(&bsdf)) &
                        ints_under(photons->bounces, MAX_SCATTERINGS));
}

/* Follows pending photons for as long as there are that many. */
static void run_pending(PhotonWaves *waves, size_t least) {
    const TraceScene *world = waves->flight->world;
    while (waves->pending.count >= least) {
        PhotonPacket photons[WAVE_PACKETS];
        const size_t count = lane_stack_pop(&waves->pending, RAY_BATCH_SIZE, photons, sizeof *photons);
        RayBatch batch;
        batch.count = 0;
        for (size_t i = 0; i * LANE_COUNT < count; i++)
            batch_set_packet(&batch, i, &photons[i].rays, lanes_splat(RAY_T_MAX), packet_lanes(i, count));
        world->kernel->nearest(&world->tlas, &batch);
        for (size_t i = 0; i * LANE_COUNT < count; i++) {
            const HitPacket hits = batch_hits(&batch, i);
            if (lanes_any(hits_found(&hits)))
                scatter(waves, &photons[i], &hits);
        }
    }
}

void shader_fly_photons(const PhotonFlight *flight, const Photon *photons, size_t count, PhotonHits *hits) {
    PhotonWaves waves;
    waves.flight = flight;
    waves.hits = hits;
    waves.pending = (LaneStack){waves.storage, MAX_PENDING, 0};
    for (size_t first = 0; first < count; first += LANE_COUNT) {
        const LaneRecords records = lane_records_from(photons, sizeof *photons, first, count);
        const PhotonPacket packet = {.rays = {records_float4(&records, offsetof(Photon, ray.origin)).xyz,
                                              records_float4(&records, offsetof(Photon, ray.direction)).xyz},
                                     .power = records_float4(&records, offsetof(Photon, power)).xyz,
                                     .weight = lanes3_grey(1),
                                     .sequence = {flight->seed + (LaneUints){0},
                                                  flight->first_index + (uint32_t)first + (LaneUints)lanes_index()}};
        lane_stack_push(&waves.pending, &packet, sizeof packet,
                        lanes_leading(count - first) & lanes3_nonzero(packet.power));
        run_pending(&waves, RAY_BATCH_SIZE);
    }
    run_pending(&waves, 1);
}
