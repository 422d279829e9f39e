#include "trace/kernel/splats.h"

#include "base/tone_map.h"

void splats_along(const TraceScene *world, const RayBatch *batch, SplatPurpose purpose, SplatPacket *packets_out) {
    Ray rays[RAY_BATCH_SIZE];
    SplatBlend blends[RAY_BATCH_SIZE];
    size_t count = 0;
    for (size_t i = 0; i < batch->count; i++) {
        rays[count] = (Ray){{batch->origin[0][i], batch->origin[1][i], batch->origin[2][i]},
                            {batch->direction[0][i], batch->direction[1][i], batch->direction[2][i]},
                            batch->distance[i]};
        count += batch->distance[i] > 0;
    }
    tlas_blend_splats(&world->tlas, KERNEL_KIND, purpose, rays, count, blends);
    const SplatBlend *next = blends;
    for (size_t first = 0; first < batch->count; first += LANE_COUNT) {
        Float4 values[LANE_COUNT];
        for (size_t lane = 0; lane < LANE_COUNT; lane++) {
            const SplatBlend blend = batch->distance[first + lane] > 0 ? *next++ : (SplatBlend){.transmittance = 1};
            values[lane] = (Float4){blend.color[0], blend.color[1], blend.color[2], blend.transmittance};
        }
        const Lanes4 lanes = lanes4_load(values, LANE_COUNT);
        *packets_out++ = (SplatPacket){lanes.xyz, lanes.w};
    }
}

/* These two are IEC 61966-2-1, for any positive number. */
static Lanes decoded(Lanes value) {
    return lanes_select(lanes_over(value, 0.04045F), lanes_pow((value + 0.055F) * (1 / 1.055F), lanes_splat(2.4F)),
                        value * (1 / 12.92F));
}

static Lanes encoded(Lanes value) {
    return lanes_select(lanes_over(value, 0.0031308F), 1.055F * lanes_pow(value, lanes_splat(1 / 2.4F)) - 0.055F,
                        value * 12.92F);
}

/* For a colour that has been multiplied by its opacity. */
static Lanes3 convert(Lanes (*curve)(Lanes), Lanes3 color, Lanes opacity, float most) {
    const Lanes3 pure = lanes3_min(lanes3_scale(color, 1 / lanes_at_least(opacity, 1e-6F)), lanes3_grey(most));
    return lanes3_scale((Lanes3){curve(pure.x), curve(pure.y), curve(pure.z)}, opacity);
}

Lanes3 splats_radiance(const TraceScene *world, const SplatPacket *splats, LaneMask undoes_tone_map, Lanes3 *weight) {
    const float headroom = 1 - TONE_MAP_KNEE;
    const Lanes3 light = convert(decoded, splats->color, 1 - splats->transmittance, 1);
    const Lanes peak = lanes_clamp(lanes3_largest(light), TONE_MAP_KNEE, 0.98F);
    const Lanes gain = (headroom * headroom / (1 - peak) - headroom + TONE_MAP_KNEE) / peak;
    const Lanes3 radiance =
        lanes3_scale(lanes3_mul(*weight, light), lanes_select(undoes_tone_map, gain, lanes_splat(1)) / world->exposure);
    *weight = lanes3_scale(*weight, splats->transmittance);
    return radiance;
}

void splats_lay_over(const Float4 *overlays, float scale, bool clips, size_t count, Rgb *colors) {
    const float most = clips ? 1 : MAX_RADIANCE;
    for (size_t first = 0; first < count; first += LANE_COUNT) {
        const Lanes4 over = lanes4_load(&overlays[first], count - first);
        const Lanes4 under = lanes4_load(&colors[first], count - first);
        const Lanes transmittance = 1 - over.w * scale;
        const Lanes transparency = under.w * transmittance;
        const Lanes3 shown = lanes3_along(lanes3_scale(over.xyz, lanes_splat(scale)),
                                          convert(encoded, under.xyz, 1 - under.w, most), transmittance);
        const Lanes3 blended =
            lanes3_select(lanes_positive(over.w), convert(decoded, shown, 1 - transparency, most), under.xyz);
        lanes4_store(&colors[first], count - first, (Lanes4){blended, transparency});
    }
}
