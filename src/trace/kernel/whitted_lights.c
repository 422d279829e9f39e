#include "trace/kernel/whitted.h"

/* How much of a light counts for each lobe. A proxy light must not add what the store or the sky has already. */
typedef struct LightWeights {
    float matte, baked_matte;
    float gloss, highlight;
    bool is_found_by_rays; /* it stands for a surface that glows */
} LightWeights;

static LightWeights weights_of(const TraceContext *context, const LightGroup *group, const Light *light) {
    const TraceScene *world = context->world;
    const float baked = context->store ? 1 - context->unbaked_share : 0;
    if (group->role == LIGHT_ROLE_OWN)
        return (LightWeights){1, 1, 1, 1, false};
    if (group->role == LIGHT_ROLE_SKY)
        return (LightWeights){.highlight = world->scene->sky.panorama.pixels ? 1 : baked};
    const float direct = world->lights.lamps_give_direct_light ? 1 - baked : 0;
    return (LightWeights){direct + baked, direct + (light->moves ? baked : 0), direct + baked, direct + baked, true};
}

static bool takes_any(const WhittedHits *hits, const LightWeights *weights) {
    const ShadingPoints *points = &hits->points;
    if (!lanes_any(points->active))
        return false;
    return weights->baked_matte > 0 || (weights->matte > 0 && lanes_any(points->active & ~hits->is_baked)) ||
           (weights->gloss > 0 && points->bsdf.features & FEATURE_ROUGH) ||
           (weights->highlight > 0 && points->bsdf.features & FEATURE_HIGHLIGHT);
}

static inline Lanes3 reflected_share(const WhittedHits *hits, const LightPacket *light, const LightWeights *weights) {
    const Bsdf *bsdf = &hits->points.bsdf;
    const Lanes widening = light->widening + LEAST_WIDENING + lanes_square(lanes_square(hits->blur));
    const BsdfValue value = bsdf_eval(bsdf, &light->direction, widening);
    Lanes3 sum = lanes3_scale(value.matte, lanes_either(hits->is_baked, weights->baked_matte, weights->matte));
    sum = lanes3_along(sum, value.gloss,
                       weights->gloss * (weights->is_found_by_rays ? hits->lamp_gloss : lanes_splat(1)));
    if (bsdf->features & FEATURE_HIGHLIGHT)
        sum =
            lanes3_along(sum, bsdf_highlight(bsdf, light->direction, light->widening), lanes_splat(weights->highlight));
    return sum;
}

static void add_group(Whitted *tracer, const LightGroup *group, WhittedHits *wave, size_t packet_count) {
    const TraceContext *context = tracer->context;
    const LightTree *tree = &context->world->lights.tree;
    const LightNode *node = &tree->nodes[group->node];
    const LightWeights weights = weights_of(context, group, &node->light);
    const LaneMask store_has_caustics = lanes_all_if(!node->light.moves && context->unbaked_share < 0.5F);
    const float least = trace_limits(context->quality).least_shadowed / context->world->exposure;
    ShadowWave shadows;
    shadows.count = packet_count;
    for (size_t i = 0; i < packet_count; i++) {
        const ShadingPoints *points = &wave[i].points;
        shadows.active[i] = lanes_none();
        if (!takes_any(&wave[i], &weights))
            continue;
        const LightPacket light = node->children ? sample_light_cluster(tree, group->node, &points->position,
                                                                        &points->bsdf.normal, points->active)
                                                 : sample_light(&node->light, points->shadow_origin, points->position);
        /* Rays that rough glass refracts bring what it passes, so its own body stops its shadow rays. */
        const LaneMask is_rough_glass = bsdf_is_glass(&points->bsdf) & lanes_positive(bsdf_roughness(&points->bsdf));
        shadow_wave_set(&shadows, i, points, &light, reflected_share(&wave[i], &light, &weights), least,
                        (wave[i].is_baked & store_has_caustics) | is_rough_glass);
    }
    shadows_cast(&tracer->shadows, &shadows);
    for (size_t i = 0; i < packet_count; i++)
        shadow_wave_collect(&shadows, i, &wave[i].points);
}

/* It stands at the eye, and comes up gradually on the way into a model. */
static Rgb headlight_color(const TraceContext *context) {
    const Headlight *headlight = &context->world->scene->headlight;
    const Vec3 eye = context->camera.position;
    const Vec3 beyond =
        vec3_max(vec3_max(vec3_sub(headlight->within.min, eye), vec3_sub(eye, headlight->within.max)), vec3_splat(0));
    return headlight->color * smoothstep(0.25F, 0, vec3_length(beyond));
}

/* What the eye sees needs no shadow ray. */
static void add_headlight(const TraceContext *context, Rgb color, ShadingPoints *points) {
    const Bsdf *bsdf = &points->bsdf;
    const Lanes3 offset = lanes3_sub(lanes3_splat(context->camera.position), points->position);
    const Lanes facing = 0.3F + 0.7F * lanes_saturate(lanes3_dot(bsdf->normal, bsdf->to_eye));
    const Lanes3 albedo = bsdf->features & FEATURE_GLOSS
                              ? lanes3_along(bsdf->matte_albedo, bsdf->base.albedo, bsdf->base.roughness)
                              : bsdf->matte_albedo;
    const Lanes3 light = lanes3_scale(lanes3_from_rgb(color), facing / (1 + 2 * lanes3_dot(offset, offset)));
    lanes3_accumulate(&points->radiance.xyz, points->active, lanes3_mul(lanes3_mul(points->weight, albedo), light));
}

void whitted_light(Whitted *tracer, WhittedHits *wave, size_t packet_count) {
    const TraceContext *context = tracer->context;
    const LightTree *tree = &context->world->lights.tree;
    for (size_t i = 0; i < tree->group_count; i++)
        add_group(tracer, &tree->groups[i], wave, packet_count);
    if (float4_max3(context->world->scene->headlight.color) == 0)
        return;
    const Rgb headlight = headlight_color(context);
    for (size_t i = 0; i < packet_count && float4_max3(headlight) > 0; i++)
        if (lanes_any(wave[i].points.active))
            add_headlight(context, headlight, &wave[i].points);
}
