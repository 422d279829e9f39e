/* The light that comes straight to a bake's sites. A wave of sites meets one sample of a light at a time. */
#include "trace/kernel/entries.h"
#include "trace/kernel/lights.h"
#include "trace/kernel/sampling.h"
#include "trace/kernel/shadows.h"

typedef struct ProbePacket {
    Lanes3 origin, position, normal;
    Lanes width;
    LaneInts first_sample, end_sample, slot;
    LaneMask used;
    Lanes3 sum;
} ProbePacket;

typedef struct ProbeWave {
    size_t count;
    ProbePacket packets[WAVE_PACKETS];
    ShadowWave shadows;
    ShadowQueue queue;
} ProbeWave;

static void load_probes(ProbeWave *wave, const IrradianceProbe *probes, size_t count) {
    wave->shadows.count = wave->count = groups_of(count, LANE_COUNT);
    for (size_t i = 0; i < wave->count; i++) {
        const LaneRecords records = lane_records_from(probes, sizeof *probes, i * LANE_COUNT, count);
        const Lanes4 origin = records_float4(&records, offsetof(IrradianceProbe, origin));
        const Lanes4 position = records_float4(&records, offsetof(IrradianceProbe, position));
        const Lanes4 normal = records_float4(&records, offsetof(IrradianceProbe, normal));
        wave->packets[i] = (ProbePacket){origin.xyz,
                                         position.xyz,
                                         normal.xyz,
                                         origin.w,
                                         (LaneInts)position.w,
                                         (LaneInts)normal.w,
                                         lanes_index() + (int32_t)(i * LANE_COUNT),
                                         packet_lanes(i, count),
                                         lanes3_grey(0)};
    }
}

/* Weighted by multiple importance sampling: gathered paths that hit a lamp bring the rest of its light. */
static inline void aim(ProbeWave *wave, size_t index, const LightPacket *light, LaneMask mask) {
    const ProbePacket *probes = &wave->packets[index];
    const Lanes pdf = lanes3_dot(probes->normal, light->direction) * (1 / PI);
    wave->shadows.active[index] = mask & probes->used & lanes_positive(pdf) & lanes3_nonzero(light->irradiance);
    wave->shadows.packets[index] =
        (ShadowPacket){{probes->origin, light->direction},
                       light->t_max,
                       lanes3_scale(light->irradiance, pdf * power_heuristic(light->pdf, pdf)),
                       probes->width,
                       probes->slot,
                       ints_splat(1),
                       ints_splat(0)};
}

static void cast(ProbeWave *wave) {
    shadows_cast(&wave->queue, &wave->shadows);
    for (size_t i = 0; i < wave->count; i++)
        lanes3_accumulate(&wave->packets[i].sum, wave->shadows.active[i], wave->shadows.packets[i].light);
}

static void start(ProbeWave *wave, const TraceScene *world, Rgb *sums, size_t count) {
    memset(sums, 0, count * sizeof *sums);
    shadow_queue_init(&wave->queue, world, sums);
}

static void finish(ProbeWave *wave) {
    shadow_queue_finish(&wave->queue);
    for (ProbePacket *probes = wave->packets; probes < wave->packets + wave->count; probes++) {
        lanes4_scatter_add(wave->queue.sums, probes->slot, probes->used, (Lanes4){probes->sum, lanes_splat(0)});
        probes->sum = lanes3_grey(0);
    }
}

static inline LaneMask wants_sample(const ProbePacket *probes, uint32_t sample) {
    return ints_under(probes->first_sample, (int32_t)sample + 1) & ~ints_under(probes->end_sample, (int32_t)sample + 1);
}

static void add_emitter(ProbeWave *wave, const EmitterPoint *point, uint32_t sample) {
    const EmitterPacket emitter = {lanes3_splat(point->position),    lanes3_splat(point->normal),
                                   lanes3_from_rgb(point->radiance), lanes_splat(point->pdf),
                                   lanes_splat(point->ray_epsilon),  lanes_all_if(point->is_two_sided)};
    for (size_t i = 0; i < wave->count; i++) {
        const LightPacket light = sample_emitter(&emitter, wave->packets[i].origin);
        aim(wave, i, &light, wants_sample(&wave->packets[i], sample));
    }
    cast(wave);
}

static void add_sky(ProbeWave *wave, const SkySample *sky, uint32_t sample) {
    const LightPacket light = {lanes3_splat(sky->direction), lanes_splat(RAY_T_MAX), lanes3_from_rgb(sky->light * PI),
                               lanes_splat(sky->pdf), lanes_splat(0)};
    for (size_t i = 0; i < wave->count; i++)
        aim(wave, i, &light, wants_sample(&wave->packets[i], sample));
    cast(wave);
}

void shader_probe_irradiance(const ProbeLights *lights, const IrradianceProbe *probes, size_t count, Rgb *sampled_out,
                             Rgb *delta_out) {
    const TraceScene *world = lights->world;
    ProbeWave wave;
    load_probes(&wave, probes, count);
    uint32_t first = UINT32_MAX;
    uint32_t end = 0;
    for (size_t i = 0; i < count; i++) {
        first = (uint32_t)min_size(first, probes[i].first_sample);
        end = (uint32_t)max_size(end, probes[i].end_sample);
    }
    start(&wave, world, sampled_out, count);
    for (uint32_t sample = first; sample < end && world->emitters.count > 0; sample++)
        add_emitter(&wave, &lights->emitters[sample], sample);
    for (uint32_t sample = first; sample < end && world->environment.rows > 0; sample++)
        add_sky(&wave, &lights->sky[sample], sample);
    finish(&wave);
    start(&wave, world, delta_out, count);
    for (size_t k = 0; k < world->lights.own_count && first == 0; k++) {
        for (size_t i = 0; i < wave.count; i++) {
            const LightPacket light =
                sample_light(&world->lights.own[k], wave.packets[i].origin, wave.packets[i].position);
            aim(&wave, i, &light, ints_equal(wave.packets[i].first_sample, 0));
        }
        cast(&wave);
    }
    finish(&wave);
}
