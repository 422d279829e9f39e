/* Next event estimation. Each part of the BSDF is weighed against its own sampling. A highlight has none, so it is left
 * whole. */
#include "trace/kernel/paths.h"

enum { LIGHTS_A_HIT = 4 }; /* of the suns and points; where there are more, each hit takes some by chance */

typedef enum LightSource { SOURCE_EMITTERS, SOURCE_SKY, SOURCE_LIGHTS } LightSource;

/* Each turn picks from its own share of the lights. */
static LightPacket sample_own_lights(const TraceScene *world, const PathVertices *vertices, size_t turn) {
    const ShadingPoints *points = &vertices->points;
    const size_t count = world->lights.own_count;
    if (count <= LIGHTS_A_HIT)
        return sample_light(&world->lights.own[turn], points->shadow_origin, points->position);
    const float stride = (float)count / LIGHTS_A_HIT;
    const Lanes chance = sobol_2d(&vertices->paths->sequence, path_dimension(vertices->paths, CHOICE_LIGHT)).x;
    const LaneInts picks =
        ints_clamp(ints_from_lanes(((float)turn + chance) * stride), 0, ints_splat((int32_t)count - 1));
    LightPacket all = {0};
    for (LaneMask left = points->active; lanes_any(left);) {
        int32_t pick = 0;
        const LaneMask alike = lanes_take_alike(&left, picks, &pick);
        const LightPacket own = sample_light(&world->lights.own[pick], points->shadow_origin, points->position);
        lanes3_set(&all.direction, alike, own.direction);
        lanes_set(&all.t_max, alike, own.t_max);
        lanes3_set(&all.irradiance, alike, lanes3_scale(own.irradiance, lanes_splat(stride)));
        lanes_set(&all.widening, alike, own.widening);
    }
    return all;
}

static LightPacket sample_source(const TraceScene *world, const PathVertices *vertices, LightSource source,
                                 size_t turn) {
    const PathPacket *paths = vertices->paths;
    if (source == SOURCE_LIGHTS)
        return sample_own_lights(world, vertices, turn);
    if (source == SOURCE_SKY)
        return sample_environment(world, sobol_2d(&paths->sequence, path_dimension(paths, CHOICE_SKY)));
    Lanes2 at = sobol_2d(&paths->sequence, path_dimension(paths, CHOICE_EMITTER));
    const LaneInts picks = emitters_pick(&world->emitters, &at.x);
    EmitterPacket emitter;
    emitters_points(world, picks, at, &emitter);
    return sample_emitter(&emitter, vertices->points.shadow_origin);
}

static Lanes3 reflected_share(const PathVertices *vertices, const LightPacket *light, LightSource source) {
    const Bsdf *bsdf = &vertices->points.bsdf;
    const bool is_delta = source == SOURCE_LIGHTS;
    const BsdfValue value = bsdf_eval(bsdf, &light->direction, light->widening + (is_delta ? LEAST_WIDENING : 0));
    const Lanes lamp_share = source == SOURCE_SKY ? environment_lamp_share(light->pdf) : lanes_splat(1);
    Lanes matte = lanes_splat(1);
    Lanes gloss = 1 - lanes_where(vertices->leaves_gloss, lamp_share);
    if (!is_delta) {
        const BsdfPdf pdf = bsdf_pdf(bsdf, &light->direction);
        matte = lanes_where(~bsdf->skips_matte, power_heuristic(light->pdf, pdf.matte) * vertices->occlusion);
        gloss *= power_heuristic(light->pdf, pdf.gloss) * vertices->occlusion;
    }
    const Lanes3 sum = lanes3_along(lanes3_scale(value.matte, matte), value.gloss, gloss);
    return bsdf->features & FEATURE_HIGHLIGHT ? lanes3_add(sum, bsdf_highlight(bsdf, light->direction, light->widening))
                                              : sum;
}

/* The store has the matte light of emitters and of the sky. */
static bool needs_source(const ShadingPoints *points, LightSource source) {
    return lanes_any(points->active) &&
           (source == SOURCE_LIGHTS || lanes_any(points->active & ~points->bsdf.skips_matte) ||
            points->bsdf.features & (FEATURE_ROUGH | FEATURE_HIGHLIGHT));
}

static void add_source(ShadowQueue *queue, PathVertices *wave, size_t packet_count, LightSource source, size_t turn) {
    ShadowWave shadows;
    shadows.count = packet_count;
    for (size_t i = 0; i < packet_count; i++) {
        shadows.active[i] = lanes_none();
        if (!needs_source(&wave[i].points, source))
            continue;
        const LightPacket light = sample_source(queue->world, &wave[i], source, turn);
        shadow_wave_set(&shadows, i, &wave[i].points, &light, reflected_share(&wave[i], &light, source), 0,
                        wave[i].glass_blocks_shadows);
    }
    shadows_cast(queue, &shadows);
    for (size_t i = 0; i < packet_count; i++)
        shadow_wave_collect(&shadows, i, &wave[i].points);
}

void paths_light(ShadowQueue *queue, PathVertices *wave, size_t packet_count) {
    const TraceScene *world = queue->world;
    if (world->emitters.count > 0)
        add_source(queue, wave, packet_count, SOURCE_EMITTERS, 0);
    if (world->environment.rows > 0)
        add_source(queue, wave, packet_count, SOURCE_SKY, 0);
    for (size_t turn = 0; turn < min_size(world->lights.own_count, LIGHTS_A_HIT); turn++)
        add_source(queue, wave, packet_count, SOURCE_LIGHTS, turn);
}
