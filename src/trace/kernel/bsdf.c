/* Evaluating and sampling the lobes. */
#include "trace/kernel/bsdf.h"

#include "trace/kernel/albedo.h"

static inline Lanes alpha_squared(Lanes roughness) {
    return lanes_square(lanes_square(roughness));
}

static inline Lanes3 ggx_eval(const GgxLobe *lobe, Lanes3 to_eye, Lanes3 to_light, Lanes widening) {
    const Lanes cos_light = lanes3_dot(lobe->normal, to_light);
    const LaneMask counts = lanes_positive(lobe->roughness) & lanes_positive(cos_light);
    if (!lanes_any(counts))
        return lanes3_grey(0);
    const Lanes alpha2 = alpha_squared(lobe->roughness);
    const Lanes3 facet = lanes3_normalize(lanes3_add(to_eye, to_light));
    const Lanes3 reflectance = lanes3_lerp(lobe->head_on, lobe->grazing, schlick_weight(lanes3_dot(to_eye, facet)));
    const Lanes mirrored = ggx_distribution(lanes_min(alpha2 + widening, lanes_splat(1)), lobe->normal, facet) *
                           ggx_visibility(alpha2, view_cosine(lobe->normal, to_eye), cos_light) * cos_light;
    return lanes3_where(counts, lanes3_scale(reflectance, mirrored));
}

static inline Lanes ggx_pdf(const GgxLobe *lobe, Lanes3 to_eye, Lanes3 direction) {
    const Lanes alpha2 = alpha_squared(lobe->roughness);
    const Lanes3 facet = lanes3_normalize(lanes3_add(to_eye, direction));
    const Lanes pdf =
        ggx_distribution(alpha2, lobe->normal, facet) * ggx_pdf_factor(alpha2, view_cosine(lobe->normal, to_eye));
    return lanes_where(lanes_positive(lobe->roughness) & lanes_positive(lanes3_dot(lobe->normal, facet)), pdf);
}

/* A pane's transmission is counted apart, so here it reflects all. */
static inline Refraction glass_fresnel(const GlassLobe *glass, Lanes cosine) {
    const Refraction refraction = fresnel_dielectric(lanes_clamp(cosine, 1e-6F, 1), glass->eta);
    return (Refraction){lanes_select(glass->is_pane, lanes_splat(1), refraction.reflectance), refraction.cos_out};
}

GlassSplit bsdf_split_at_glass(const Bsdf *bsdf, const Lanes3 *facet) {
    const Lanes eta = bsdf->glass.eta;
    const Lanes cosine = lanes_clamp(lanes3_dot(bsdf->to_eye, *facet), 1e-6F, 1);
    const Refraction refraction = glass_fresnel(&bsdf->glass, cosine);
    return (GlassSplit){refraction.reflectance,
                        lanes3_along(lanes3_scale(bsdf->to_eye, -eta), *facet, eta * cosine - refraction.cos_out)};
}

GlassSplit bsdf_mean_split(const Bsdf *bsdf, Lanes widening) {
    const Lanes alpha = lanes_sqrt(lanes_min(alpha_squared(bsdf->base.roughness) + widening, lanes_splat(1)));
    GlassSplit mean = {lanes_splat(0), lanes3_scale(bsdf->to_eye, lanes_splat(-1e-6F))};
    for (int i = 0; i < GGX_FAN_FACETS; i++) {
        const Lanes3 facet = ggx_fan_facet(bsdf->normal, bsdf->to_eye, alpha, i);
        const GlassSplit split = bsdf_split_at_glass(bsdf, &facet);
        mean.reflectance += split.reflectance * (1.0F / GGX_FAN_FACETS);
        mean.refracted = lanes3_along(mean.refracted, split.refracted, 1 - split.reflectance);
    }
    mean.refracted = lanes3_normalize(mean.refracted);
    return mean;
}

/* The density with which visible facets of rough glass mirror or refract the eye's ray into a direction. */
static Lanes glass_facet_pdf(const Bsdf *bsdf, Lanes3 direction, LaneMask refracts, Lanes alpha2) {
    const Lanes eta = lanes_select(refracts, bsdf->glass.eta, lanes_splat(1));
    const Lanes3 half = lanes3_normalize(lanes3_along(direction, bsdf->to_eye, eta));
    const Lanes3 facet = lanes3_times_sign(half, lanes3_dot(half, bsdf->normal));
    const Lanes cos_in = lanes3_dot(bsdf->to_eye, facet);
    const Lanes cos_out = lanes3_dot(direction, facet);
    const Lanes reflectance = glass_fresnel(&bsdf->glass, cos_in).reflectance;
    const Lanes jacobian = -4 * cos_in * cos_out / lanes_at_least(lanes_square(eta * cos_in + cos_out), 1e-12F);
    const Lanes pdf = ggx_distribution(alpha2, bsdf->normal, facet) *
                      ggx_pdf_factor(alpha2, view_cosine(bsdf->normal, bsdf->to_eye)) *
                      lanes_select(refracts, (1 - reflectance) * jacobian, reflectance);
    return lanes_where(lanes_positive(cos_in) & lanes_positive(pdf), pdf);
}

/* Rough glass loses no light: a ray that a facet sends to the wrong side is folded back, so two facets lead to each
 * direction. This is its value too, but for its share and tint. */
static Lanes glass_pdf(const Bsdf *bsdf, Lanes3 direction, Lanes widening) {
    const LaneMask counts = lanes_positive(bsdf->base.roughness) & lanes_positive(bsdf->glass.share);
    if (!lanes_any(counts))
        return lanes_splat(0);
    const LaneMask refracts = lanes_under(lanes3_dot(direction, bsdf->normal), 0);
    const Lanes alpha2 = lanes_min(alpha_squared(bsdf->base.roughness) + widening, lanes_splat(1));
    return lanes_where(counts, glass_facet_pdf(bsdf, direction, refracts, alpha2) +
                                   glass_facet_pdf(bsdf, lanes3_reflect(direction, bsdf->normal), refracts, alpha2));
}

/* Each albedo toward the eye, times what the same lobe takes from the light's direction, over the mean of that. */
static inline Lanes3 matte_eval(const Bsdf *bsdf, Lanes cosine) {
    const MatteLobes *matte = &bsdf->matte;
    const GgxAlbedo albedo = ggx_albedo(bsdf->table, bsdf->base.roughness, cosine);
    const Lanes under_coat = 1 - matte->coat_head_on * albedo.head_on - matte->coat_grazing * albedo.grazing;
    const Lanes missed = lanes_at_least(1 - albedo.head_on - albedo.grazing, 0);
    const Lanes3 sum = lanes3_along(lanes3_scale(matte->diffuse, under_coat * matte->diffuse_norm),
                                    matte->between_facets, missed * matte->between_facets_norm);
    return lanes3_scale(sum, cosine * (1 / PI));
}

static void apply_layers(const Bsdf *bsdf, Lanes3 to_light, Lanes cosine, Lanes widening, BsdfValue *value) {
    const LayerLobes *layers = &bsdf->layers;
    const GgxLobe *clearcoat = &layers->clearcoat;
    const Lanes sheen_at_light = layers->sheen_weight * sheen_albedo(bsdf->table, layers->sheen_roughness, cosine);
    const Lanes under_sheen = lanes_min(layers->under_sheen, lanes_saturate(1 - sheen_at_light));
    const GgxAlbedo at_light = ggx_albedo(bsdf->table, clearcoat->roughness, lanes3_dot(clearcoat->normal, to_light));
    const Lanes under_clearcoat =
        lanes_min(layers->under_clearcoat, 1 - layers->clearcoat_weight * clearcoat_albedo(at_light));
    const Lanes cos_half = lanes3_dot(bsdf->normal, lanes3_normalize(lanes3_add(bsdf->to_eye, to_light)));
    const Lanes sheen =
        sheen_brdf(layers->sheen_roughness, view_cosine(bsdf->normal, bsdf->to_eye), cosine, cos_half) * cosine;
    value->matte =
        lanes3_scale(lanes3_along(lanes3_scale(value->matte, under_sheen), layers->sheen, sheen), under_clearcoat);
    value->gloss = lanes3_along(ggx_eval(clearcoat, bsdf->to_eye, to_light, widening), value->gloss,
                                under_sheen * under_clearcoat);
}

BsdfValue bsdf_eval(const Bsdf *bsdf, const Lanes3 *to_light, Lanes widening) {
    const Lanes signed_cosine = lanes3_dot(bsdf->normal, *to_light);
    const Lanes cosine = lanes_at_least(signed_cosine, 0);
    if (!(bsdf->features & FEATURE_GLOSS))
        return (BsdfValue){lanes3_scale(bsdf->matte_albedo, cosine * (1 / PI)), lanes3_grey(0)};
    BsdfValue value = {matte_eval(bsdf, cosine), ggx_eval(&bsdf->base, bsdf->to_eye, *to_light, widening)};
    if (bsdf->features & FEATURE_LAYERS)
        apply_layers(bsdf, *to_light, cosine, widening, &value);
    if (bsdf->features & FEATURE_GLASS) {
        const Lanes3 tint = lanes3_select(lanes_under(signed_cosine, 0), bsdf->glass.tint, lanes3_grey(1));
        value.gloss = lanes3_along(value.gloss, tint, bsdf->glass.share * glass_pdf(bsdf, *to_light, widening));
    }
    return value;
}

/* How likely each lobe is to be sampled: in proportion to its albedo. */
typedef struct LobeChances {
    Lanes matte, base, clearcoat, glass, straight;
} LobeChances;

static inline LobeChances lobe_chances(const Bsdf *bsdf) {
    const unsigned features = bsdf->features;
    const Lanes zero = lanes_splat(0);
    const LobeChances sizes = {lanes_where(~bsdf->skips_matte, lanes3_sum(bsdf->matte_albedo)),
                               features & FEATURE_GLOSS ? lanes3_sum(bsdf->base.albedo) : zero,
                               features & FEATURE_LAYERS ? lanes3_sum(bsdf->layers.clearcoat.albedo) : zero,
                               features & FEATURE_GLASS ? 3 * bsdf->glass.share : zero, lanes3_sum(bsdf->straight)};
    const Lanes scale =
        1 / lanes_at_least(sizes.matte + sizes.base + sizes.clearcoat + sizes.glass + sizes.straight, 1e-20F);
    return (LobeChances){sizes.matte * scale, sizes.base * scale, sizes.clearcoat * scale, sizes.glass * scale,
                         sizes.straight * scale};
}

BsdfPdf bsdf_pdf(const Bsdf *bsdf, const Lanes3 *direction) {
    BsdfPdf pdf = {lanes_at_least(lanes3_dot(bsdf->normal, *direction), 0) * (1 / PI), lanes_splat(0)};
    if (!bsdf_has_choice(bsdf))
        return pdf;
    const LobeChances chances = lobe_chances(bsdf);
    pdf.matte *= chances.matte;
    if (bsdf->features & FEATURE_GLOSS)
        pdf.gloss = chances.base * ggx_pdf(&bsdf->base, bsdf->to_eye, *direction);
    if (bsdf->features & FEATURE_LAYERS)
        pdf.gloss += chances.clearcoat * ggx_pdf(&bsdf->layers.clearcoat, bsdf->to_eye, *direction);
    if (bsdf->features & FEATURE_GLASS)
        pdf.gloss += chances.glass * glass_pdf(bsdf, *direction, lanes_splat(0));
    return pdf;
}

static inline Lanes3 sample_facet(const GgxLobe *lobe, Lanes3 to_eye, Lanes2 at, LaneMask mask) {
    const LaneMask is_rough = mask & lanes_positive(lobe->roughness);
    if (!lanes_any(is_rough))
        return lobe->normal;
    return lanes3_select(is_rough, ggx_sample_visible_normal(lobe->normal, to_eye, lanes_square(lobe->roughness), at),
                         lobe->normal);
}

/* Sets the weight as for a perfect mirror, and returns the lanes where it is not one. */
static inline LaneMask sample_ggx(const GgxLobe *lobe, Lanes3 to_eye, Lanes3 facet, Lanes chance, LaneMask mask,
                                  BsdfSample *sample) {
    lanes3_set(&sample->direction, mask, lanes3_reflect(lanes3_negate(to_eye), facet));
    lanes3_set(&sample->weight, mask, lanes3_scale(lobe->albedo, 1 / chance));
    return mask & lanes_positive(lobe->roughness);
}

/* The same for glass. `choice` decides between mirroring and refracting. */
static LaneMask sample_glass(const Bsdf *bsdf, Lanes3 facet, Lanes choice, Lanes chance, LaneMask mask,
                             BsdfSample *sample) {
    const GlassSplit split = bsdf_split_at_glass(bsdf, &facet);
    const LaneMask refracts = sample->is_refracted = mask & ~lanes_below(choice, split.reflectance);
    const Lanes3 direction =
        lanes3_select(refracts, split.refracted, lanes3_reflect(lanes3_negate(bsdf->to_eye), facet));
    const Lanes3 side = lanes3_scale(bsdf->normal, lanes_either(refracts, -1, 1));
    lanes3_set(&sample->direction, mask, folded_toward(direction, side));
    lanes3_set(&sample->weight, mask,
               lanes3_scale(lanes3_select(refracts, bsdf->glass.tint, lanes3_grey(1)), bsdf->glass.share / chance));
    return mask & lanes_positive(bsdf->base.roughness);
}

/* What a rough pane lets through is spread as its reflection is, as glTF has it. */
static void blur_panes(const Bsdf *bsdf, Lanes3 facet, Lanes choice, LaneMask mask, BsdfSample *sample) {
    mask &= lanes_below(choice * lanes3_sum(bsdf->straight), lanes3_sum(bsdf->glass.through_pane)) &
            lanes_positive(bsdf->base.roughness);
    const Lanes3 mirrored = lanes3_reflect(lanes3_negate(bsdf->to_eye), facet);
    lanes3_set(&sample->direction, mask, folded_toward(mirrored, lanes3_negate(bsdf->normal)));
}

/* Returns the lanes that took a rough lobe. */
static LaneMask sample_gloss(const Bsdf *bsdf, const LobeChances *chances, Lanes2 choice, Lanes2 at,
                             LaneMask blurs_panes, BsdfSample *sample) {
    const LaneMask mask = ~sample->is_matte & ~sample->is_straight;
    const LaneMask takes_clearcoat = mask & lanes_below(choice.x, chances->matte + chances->clearcoat);
    const LaneMask takes_glass =
        mask & ~takes_clearcoat & lanes_below(choice.x, chances->matte + chances->clearcoat + chances->glass);
    const LaneMask takes_base = mask & ~takes_clearcoat & ~takes_glass & lanes_positive(chances->base);
    const Lanes3 facet = sample_facet(&bsdf->base, bsdf->to_eye, at, ~sample->is_matte);
    LaneMask is_rough = sample_ggx(&bsdf->base, bsdf->to_eye, facet, chances->base, takes_base, sample);
    if (lanes_any(takes_clearcoat)) {
        const GgxLobe *clearcoat = &bsdf->layers.clearcoat;
        is_rough |= sample_ggx(clearcoat, bsdf->to_eye, sample_facet(clearcoat, bsdf->to_eye, at, takes_clearcoat),
                               chances->clearcoat, takes_clearcoat, sample);
    }
    if (lanes_any(takes_glass))
        is_rough |= sample_glass(bsdf, facet, choice.y, chances->glass, takes_glass, sample);
    if (bsdf->features & FEATURE_GLASS)
        blur_panes(bsdf, facet, choice.y, sample->is_straight & blurs_panes, sample);
    return is_rough;
}

BsdfSample bsdf_sample(const Bsdf *bsdf, Lanes2 choice, Lanes2 at, LaneMask blurs_panes) {
    const Lanes3 scattered = sample_cosine_hemisphere(bsdf->normal, at);
    BsdfSample sample = {scattered,      lanes3_where(~bsdf->skips_matte, bsdf->matte_albedo),
                         lanes_splat(0), ~lanes_none(),
                         lanes_none(),   lanes_none()};
    if (!bsdf_has_choice(bsdf)) {
        sample.pdf = lanes_at_least(lanes3_dot(bsdf->normal, scattered), 1e-6F) * (1 / PI);
        return sample;
    }
    const LobeChances chances = lobe_chances(bsdf);
    sample.is_matte = lanes_below(choice.x, chances.matte);
    sample.is_straight = ~sample.is_matte & lanes_below(1 - chances.straight, choice.x);
    lanes3_set(&sample.direction, sample.is_straight, lanes3_negate(bsdf->to_eye));
    sample.weight = lanes3_where(sample.is_straight, lanes3_scale(bsdf->straight, 1 / chances.straight));
    LaneMask has_pdf = sample.is_matte;
    if (bsdf->features & FEATURE_GLOSS)
        has_pdf |= sample_gloss(bsdf, &chances, choice, at, blurs_panes, &sample);
    if (!lanes_any(has_pdf))
        return sample;
    const BsdfValue value = bsdf_eval(bsdf, &sample.direction, lanes_splat(0));
    const BsdfPdf pdf = bsdf_pdf(bsdf, &sample.direction);
    sample.pdf = lanes_where(has_pdf, lanes_at_least(lanes_select(sample.is_matte, pdf.matte, pdf.gloss), 1e-12F));
    lanes3_set(&sample.weight, has_pdf,
               lanes3_scale(lanes3_select(sample.is_matte, value.matte, value.gloss), 1 / sample.pdf));
    return sample;
}
