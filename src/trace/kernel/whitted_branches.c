/* A blurred reflection cannot be had from one ray. Under direct light, as roughness grows, the mirrored ray gives way
 * to the blurred sky. Under baked light every hit is only a look-up, so a fan of rays is cheap. It is the same fan
 * everywhere, so there is no noise. Either way the lobe brings just its albedo. */
#include "trace/kernel/microfacet.h"
#include "trace/kernel/sky.h"
#include "trace/kernel/whitted.h"

enum { MAX_BOUNCES = 12, LAST_FANNING_BOUNCE = 1 };

/* Where glass splits a ray and one branch is fainter than this, the other takes its light. In a picture for display,
 * that is one 8-bit step of the difference between what they see. */
static const float LEAST_DISPLAYED_SPLIT = 1.0F / 255;

/* A ray inside rough glass that is fainter than this leaves at its first chance. */
static const float LEAST_SCATTERED_WEIGHT = 0.025F;

/* Under this, one ray shows a rough surface well enough. */
static const float LEAST_FANNED_ROUGHNESS = 0.12F;

/* The share of a rough surface's blur that each ray of its fan has; their scatter makes up the rest. */
static const float BLUR_IN_FAN = 0.7F;

typedef struct Branching {
    Whitted *tracer;
    const WhittedRays *rays;
    const SurfacePacket *surfaces;
    const AmbientLight *ambient;
    WhittedHits *hits;
    Lanes least_weight;
    float least_split;
} Branching;

/* How a branch differs from the ray that came. */
typedef struct Branch {
    Lanes3 direction, share;
    float side; /* see surfaces_exit */
    Lanes roughness, spread;
    LaneInts flags;
    int32_t bounces;
} Branch;

/* The variances of two blurs add, and each goes with the fourth power of its roughness. */
static inline Lanes blurred_further(Lanes blur, Lanes roughness) {
    if (!lanes_any(lanes_positive(lanes_min(blur, roughness))))
        return lanes_max(blur, roughness);
    return lanes_sqrt(lanes_sqrt(lanes_saturate(lanes_square(blur * blur) + lanes_square(roughness * roughness))));
}

static inline void add_branch(const Branching *from, LaneMask mask, const Branch *branch) {
    const WhittedRays *rays = from->rays;
    const Lanes3 weight = lanes3_mul(from->hits->points.weight, branch->share);
    const Lanes least = lanes_select(ints_have(branch->flags, WHITTED_HAS_FANNED),
                                     lanes_splat(trace_limits(QUALITY_FINAL).least_weight), from->least_weight);
    mask &= lanes_at_most(least, lanes3_largest(weight)) & ints_under(rays->bounces + branch->bounces, MAX_BOUNCES + 1);
    if (!lanes_any(mask))
        return;
    const WhittedRays next = {{{surfaces_exit(from->surfaces, lanes_splat(branch->side)), branch->direction},
                               rays->cone.width,
                               rays->cone.spread + branch->spread + lanes_square(branch->roughness)},
                              weight,
                              blurred_further(rays->blur, branch->roughness),
                              rays->pixel,
                              rays->bounces + branch->bounces,
                              branch->flags};
    Generation *generation = from->tracer->next;
    lane_stack_push(branch->side > 0 ? &generation->mirrored : &generation->passed, &next, sizeof next, mask);
}

static inline void add_mirrored(const Branching *from, LaneMask mask, Lanes3 facet, Lanes3 share, Lanes roughness,
                                LaneInts flags) {
    const SurfacePacket *surfaces = from->surfaces;
    add_branch(from, mask,
               &(Branch){folded_toward(lanes3_reflect(surfaces->direction, facet), surfaces->normal), share, 1,
                         roughness, 2 * surfaces->curvature * from->rays->cone.width, flags, 1});
}

/* Adds the branch that glass refracts. Returns the albedo of all that the surface mirrors. */
static Lanes3 add_refracted(const Branching *from, LaneMask mask, GlassSplit split, float share, Lanes roughness,
                            LaneInts flags) {
    const Bsdf *bsdf = &from->hits->points.bsdf;
    const GlassLobe *glass = &bsdf->glass;
    const Lanes weight = share * glass->share * lanes3_largest(from->hits->points.weight);
    const Lanes least =
        lanes_either(ints_have(flags, WHITTED_HAS_FANNED), trace_limits(QUALITY_FINAL).least_weight, from->least_split);
    const LaneMask is_lopsided = lanes_below(lanes_min(split.reflectance, 1 - split.reflectance) * weight, least);
    const LaneMask is_spent =
        glass->is_leaving & ~glass->is_pane & lanes_positive(roughness) & lanes_under(weight, LEAST_SCATTERED_WEIGHT);
    const Lanes whole = lanes_select(is_spent, lanes_floor(split.reflectance), lanes_floor(split.reflectance + 0.5F));
    lanes_set(&split.reflectance, is_lopsided | is_spent, whole);
    const Lanes bending = lanes_max(glass->eta, 1 / glass->eta) - 1;
    add_branch(from, mask,
               &(Branch){folded_toward(split.refracted, lanes3_negate(bsdf->normal)),
                         lanes3_scale(glass->tint, share * glass->share * (1 - split.reflectance)), -1, roughness,
                         bending * from->surfaces->curvature * from->rays->cone.width,
                         (flags & ~WHITTED_IN_GLASS) | ints_either(glass->is_leaving, 0, WHITTED_IN_GLASS), 1});
    return lanes3_add(bsdf->base.albedo, lanes3_all(glass->share * split.reflectance));
}

/* A rough lobe leans from the mirrored direction toward the normal (Lagarde and de Rousiers, "Moving Frostbite to
 * Physically Based Rendering", 2014). Under baked light, the sky is shadowed as much as the ambient light is, and what
 * the ambient light has beyond the sky's is added, up to the scene's mean of scattered light. */
static Lanes3 blurred_surroundings(const Branching *from, const GgxLobe *lobe, LaneMask mask) {
    const TraceContext *context = from->tracer->context;
    const AmbientLight *ambient = from->ambient;
    const Lanes alpha = lanes_square(lobe->roughness);
    const Lanes3 mirrored = lanes3_reflect(from->surfaces->direction, lobe->normal);
    const Lanes3 direction =
        lanes3_normalize(lanes3_lerp(lobe->normal, mirrored, (1 - alpha) * (lanes_sqrt(1 - alpha) + alpha)));
    Lanes3 light = sky_blurred(context->world, &direction, from->rays->cone.spread,
                               lanes_max(lobe->roughness, from->rays->blur), mask);
    light = lanes3_add(light, lanes3_from_rgb(context->world->bounced_light));
    if (context->store) {
        const Lanes open = lanes_saturate(lanes3_luminance(ambient->total) /
                                          lanes_at_least(lanes3_luminance(ambient->open_sky), 1e-20F));
        const Lanes3 beyond = lanes3_max(lanes3_sub(ambient->total, ambient->open_sky), lanes3_grey(0));
        light = lanes3_along(lanes3_min(beyond, lanes3_from_rgb(context->store->ambient)), light, open);
    }
    return lanes3_scale(light, ambient->occlusion);
}

/* Takes the share `blur` of a lobe's albedo from the blurred surroundings, and returns the rest. */
static inline Lanes3 add_blurred(const Branching *from, const GgxLobe *lobe, Lanes3 albedo, Lanes blur, LaneMask mask) {
    mask &= lanes_positive(blur);
    if (!lanes_any(mask))
        return albedo;
    WhittedHits *hits = from->hits;
    const Lanes3 share = lanes3_scale(lanes3_mul(hits->points.weight, albedo), blur);
    lanes3_accumulate(&hits->points.radiance.xyz, mask, lanes3_mul(share, blurred_surroundings(from, lobe, mask)));
    lanes_set(&hits->lamp_gloss, mask, lanes_max(hits->lamp_gloss, blur));
    return lanes3_scale(albedo, 1 - blur);
}

static inline Lanes blur_without_fan(Lanes roughness) {
    return lanes_smoothstep(0.05F, 0.5F, roughness);
}

/* `share` is that of the mirrored light which the fan is to bring. */
static void add_fan(const Branching *from, LaneMask mask, Lanes share) {
    const Bsdf *bsdf = &from->hits->points.bsdf;
    const LaneInts flags = from->rays->flags | WHITTED_HAS_FANNED | WHITTED_SKIPS_LAMPS;
    const Lanes roughness = bsdf->base.roughness * BLUR_IN_FAN;
    lanes_set(&from->hits->lamp_gloss, mask, lanes_splat(1));
    for (int i = 0; i < GGX_FAN_FACETS; i++) {
        const Lanes3 facet = ggx_fan_facet(bsdf->normal, bsdf->to_eye, lanes_square(bsdf->base.roughness), i);
        const Lanes3 albedo =
            lanes_any(mask & bsdf_is_glass(bsdf))
                ? add_refracted(from, mask, bsdf_split_at_glass(bsdf, &facet), 1.0F / GGX_FAN_FACETS, roughness, flags)
                : bsdf->base.albedo;
        add_mirrored(from, mask, facet, lanes3_scale(albedo, share * (1.0F / GGX_FAN_FACETS)), roughness, flags);
    }
}

/* Returns the lanes that it took. A reflection that is both faint and very rough is not worth a fan. */
static LaneMask add_fans(const Branching *from) {
    const Bsdf *bsdf = &from->hits->points.bsdf;
    const GgxLobe *base = &bsdf->base;
    const LaneMask mask = from->surfaces->active & ~ints_have(from->rays->flags, WHITTED_HAS_FANNED) &
                          ints_under(from->rays->bounces, LAST_FANNING_BOUNCE + 1) &
                          ~lanes_under(base->roughness, LEAST_FANNED_ROUGHNESS);
    const Lanes blur =
        lanes_where(~bsdf_is_glass(bsdf), lanes_smoothstep(0.45F, 0.65F, base->roughness) *
                                              lanes_smoothstep(0.3F, 0.15F, lanes3_largest(base->head_on)));
    add_blurred(from, base, base->albedo, blur, mask);
    if (lanes_any(mask & lanes_under(blur, 1)))
        add_fan(from, mask, 1 - blur);
    return mask;
}

/* One ray goes each way from glass. Where it is rough they stand for all its facets, and could not find a small lamp,
 * so proxy lights bring the lamps' light. The blurred sky is no stand-in for what the inside of glass mirrors, and a
 * bake cannot tell how much of it glass sees. */
static void add_glass(const Branching *from, LaneMask mask) {
    const TraceContext *context = from->tracer->context;
    const Bsdf *bsdf = &from->hits->points.bsdf;
    const Lanes roughness = bsdf->base.roughness;
    const LaneMask is_rough = mask & ~lanes_under(roughness, LEAST_FANNED_ROUGHNESS);
    GlassSplit split = bsdf_split_at_glass(bsdf, &bsdf->normal);
    LaneInts flags = from->rays->flags;
    if (lanes_any(is_rough)) {
        const GlassSplit mean = bsdf_mean_split(bsdf, lanes_square(lanes_square(from->rays->blur)));
        lanes_set(&split.reflectance, is_rough, mean.reflectance);
        lanes3_set(&split.refracted, is_rough, mean.refracted);
        lanes_set(&from->hits->lamp_gloss, is_rough, lanes_splat(1));
        if (context->store || context->world->lights.lamps_give_direct_light)
            flags |= ints_either(is_rough, WHITTED_SKIPS_LAMPS, 0);
    }
    const Lanes3 albedo = add_refracted(from, mask, split, 1, roughness, flags);
    const Lanes blur =
        lanes_where(lanes_all_if(!context->store) & ~bsdf->glass.is_leaving, blur_without_fan(roughness));
    add_mirrored(from, mask, bsdf->normal, add_blurred(from, &bsdf->base, albedo, blur, mask), roughness, flags);
}

static void add_single_mirror(const Branching *from, const GgxLobe *lobe, LaneMask mask) {
    mask &= lanes3_nonzero(lobe->albedo);
    if (lanes_any(mask))
        add_mirrored(from, mask, lobe->normal,
                     add_blurred(from, lobe, lobe->albedo, blur_without_fan(lobe->roughness), mask), lobe->roughness,
                     from->rays->flags);
}

static void add_base(const Branching *from) {
    const Bsdf *bsdf = &from->hits->points.bsdf;
    LaneMask mask = from->surfaces->active;
    if (from->tracer->context->store && bsdf->features & FEATURE_ROUGH)
        mask &= ~add_fans(from);
    if (lanes_any(mask & bsdf_is_glass(bsdf)))
        add_glass(from, mask & bsdf_is_glass(bsdf));
    add_single_mirror(from, &bsdf->base, mask & ~bsdf_is_glass(bsdf));
}

/* A rough pane blurs the textures and the sky behind it, though not outlines. */
static void add_straight(const Branching *from) {
    const Bsdf *bsdf = &from->hits->points.bsdf;
    const Lanes roughness = bsdf->features & FEATURE_GLASS
                                ? lanes_where(lanes3_nonzero(bsdf->glass.through_pane), bsdf->base.roughness)
                                : lanes_splat(0);
    add_branch(from, from->surfaces->active,
               &(Branch){from->surfaces->direction, bsdf->straight, -1, roughness, lanes_square(roughness),
                         from->rays->flags, 0});
}

void whitted_branch(Whitted *tracer, const WhittedRays *rays, const SurfacePacket *surfaces,
                    const AmbientLight *ambient, WhittedHits *hits) {
    const TraceContext *context = tracer->context;
    const float least_weight = trace_limits(context->quality).least_weight;
    const Branching from = {tracer,
                            rays,
                            surfaces,
                            ambient,
                            hits,
                            lanes_splat(least_weight),
                            max_f(least_weight, context->tone_mapped ? LEAST_DISPLAYED_SPLIT : 0)};
    const unsigned features = hits->points.bsdf.features;
    bsdf_release_trapped(&hits->points.bsdf, ints_equal(rays->bounces, MAX_BOUNCES - 1));
    if (features & (FEATURE_HOLES | FEATURE_GLASS))
        add_straight(&from);
    if (features & FEATURE_GLOSS)
        add_base(&from);
    if (features & FEATURE_LAYERS)
        add_single_mirror(&from, &hits->points.bsdf.layers.clearcoat, surfaces->active);
}
