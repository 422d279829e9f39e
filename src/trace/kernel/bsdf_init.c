/* From a material's parameters to the lobes that face one view. */
#include "trace/kernel/albedo.h"
#include "trace/kernel/bsdf.h"

static inline Lanes rough_or_mirror(Lanes roughness) {
    return lanes_where(~lanes_under(roughness, MIN_ROUGHNESS), roughness);
}

static inline Lanes3 lobe_albedo(const GgxLobe *lobe, GgxAlbedo albedo) {
    return lanes3_along(lanes3_scale(lobe->head_on, albedo.head_on), lobe->grazing, albedo.grazing);
}

/* Of the light that misses a mirror's first reflection, the share that gets out after more of them. */
static inline Lanes escaping_share(Lanes color, Lanes coat, Lanes mean_albedo) {
    const Lanes reflectance = lanes_min(color + (1 - color) * coat * (1.0F / 21), lanes_splat(1));
    return reflectance * reflectance * mean_albedo / (1 - reflectance * (1 - mean_albedo));
}

/* The mirror and the coat share one lobe, whose reflectance is the sum of theirs. */
static void init_base(const MaterialPacket *materials, Lanes transmission, Bsdf *bsdf) {
    const GlossParams *gloss = &materials->gloss;
    const Lanes opacity = materials->opacity;
    const Lanes body = 1 - gloss->metal - transmission;
    const Lanes3 mirror = lanes3_along(gloss->reflect, materials->color, gloss->metal);
    const Lanes3 over_metal = lanes3_scale(gloss->coat_head_on, gloss->coat_on_metal);
    const Lanes3 head_on = lanes3_add_product(lanes3_along(mirror, gloss->coat_head_on, body), over_metal,
                                              lanes3_sub(lanes3_all(gloss->metal), mirror));
    const Lanes3 grazing =
        lanes3_along(mirror, lanes3_sub(lanes3_all(body + gloss->metal), mirror), gloss->coat_grazing);
    GgxLobe *base = &bsdf->base;
    base->normal = bsdf->normal;
    base->roughness = rough_or_mirror(gloss->roughness);
    base->head_on = lanes3_scale(head_on, opacity);
    base->grazing = lanes3_scale(grazing, opacity);
    const GgxAlbedo albedo = ggx_albedo(bsdf->table, base->roughness, view_cosine(bsdf->normal, bsdf->to_eye));
    const GgxAlbedo mean = ggx_mean_albedo(bsdf->table, base->roughness);
    base->albedo = lobe_albedo(base, albedo);

    MatteLobes *matte = &bsdf->matte;
    matte->coat_head_on = lanes3_largest(gloss->coat_head_on);
    matte->coat_grazing = gloss->coat_grazing;
    const Lanes coat = matte->coat_head_on * albedo.head_on + matte->coat_grazing * albedo.grazing;
    const Lanes mean_coat = matte->coat_head_on * mean.head_on + matte->coat_grazing * mean.grazing;
    bsdf->matte_albedo = matte->diffuse = lanes3_scale(materials->color, opacity * body * (1 - coat));
    matte->diffuse_norm = 1 / lanes_at_least(1 - mean_coat, 1e-3F);
    matte->between_facets = lanes3_grey(0);
    matte->between_facets_norm = lanes_splat(0);
    const LaneMask is_rough = lanes_positive(base->roughness);
    if (!lanes_any(is_rough))
        return;
    const Lanes white = mean.head_on + mean.grazing;
    const Lanes mirror_share = lanes_select(lanes3_nonzero(gloss->reflect), lanes_splat(1), gloss->metal);
    const Lanes3 color = lanes3_select(lanes3_nonzero(gloss->reflect), mirror, materials->color);
    const Lanes3 escaping = {escaping_share(color.x, gloss->coat_grazing, white),
                             escaping_share(color.y, gloss->coat_grazing, white),
                             escaping_share(color.z, gloss->coat_grazing, white)};
    const Lanes missed = lanes_where(is_rough, lanes_at_least(1 - albedo.head_on - albedo.grazing, 0));
    matte->between_facets = lanes3_scale(escaping, opacity * mirror_share * missed);
    matte->between_facets_norm = 1 / lanes_at_least(1 - white, 1e-3F);
    bsdf->matte_albedo = lanes3_add(matte->diffuse, matte->between_facets);
}

/* A solid takes half its tint at each face. */
static void init_glass(const MaterialPacket *materials, LaneMask is_leaving, Bsdf *bsdf) {
    const GlassParams *params = &materials->glass;
    GlassLobe *glass = &bsdf->glass;
    glass->share = params->transmission * materials->opacity;
    glass->tint = lanes3_sqrt(materials->color);
    glass->eta = lanes_select(is_leaving, params->ior, 1 / params->ior);
    glass->is_pane = params->is_pane;
    glass->is_leaving = is_leaving;
    glass->through_pane = lanes3_grey(0);
    if (!lanes_any(params->is_pane))
        return;
    const Lanes reflectance = pane_reflectance(view_cosine(bsdf->normal, bsdf->to_eye), params->ior);
    glass->through_pane =
        lanes3_where(params->is_pane, lanes3_scale(materials->color, glass->share * (1 - reflectance)));
    lanes_set(&glass->share, params->is_pane, glass->share * reflectance);
}

/* What is under a layer gets the lesser of the shares that it lets through toward the eye and toward the light. That is
 * reciprocal and makes no light. For the matte lobes' albedo, the second is taken at its mean. */
static void init_layers(const MaterialPacket *materials, Bsdf *bsdf) {
    const LayerParams *params = &materials->layers;
    LayerLobes *layers = &bsdf->layers;
    GgxLobe *clearcoat = &layers->clearcoat;
    const Lanes weight = layers->clearcoat_weight = params->clearcoat;
    clearcoat->normal = params->clearcoat_normal;
    clearcoat->roughness = rough_or_mirror(params->clearcoat_roughness);
    clearcoat->head_on = lanes3_all(CLEARCOAT_REFLECTANCE * weight * materials->opacity);
    clearcoat->grazing = lanes3_all(weight * materials->opacity);
    const GgxAlbedo albedo =
        ggx_albedo(bsdf->table, clearcoat->roughness, view_cosine(clearcoat->normal, bsdf->to_eye));
    clearcoat->albedo = lobe_albedo(clearcoat, albedo);
    layers->under_clearcoat = 1 - weight * clearcoat_albedo(albedo);
    const Lanes mean_under_clearcoat =
        1 - weight * clearcoat_albedo(ggx_mean_albedo(bsdf->table, clearcoat->roughness));

    layers->sheen = lanes3_scale(params->sheen, materials->opacity);
    layers->sheen_roughness = params->sheen_roughness;
    layers->sheen_weight = lanes3_largest(params->sheen);
    const Lanes sheen = sheen_albedo(bsdf->table, params->sheen_roughness, view_cosine(bsdf->normal, bsdf->to_eye));
    const Lanes mean_sheen = lanes4_gather(bsdf->table->means, albedo_row(params->sheen_roughness)).xyz.z;
    layers->under_sheen = lanes_saturate(1 - layers->sheen_weight * sheen);

    const Lanes3 matte =
        lanes3_scale(bsdf->matte_albedo, lanes_min(layers->under_sheen, 1 - layers->sheen_weight * mean_sheen));
    bsdf->matte_albedo = lanes3_scale(lanes3_along(matte, layers->sheen, sheen),
                                      lanes_min(layers->under_clearcoat, mean_under_clearcoat));
    const Lanes under_both = layers->under_clearcoat * layers->under_sheen;
    bsdf->base.albedo = lanes3_scale(bsdf->base.albedo, under_both);
    if (bsdf->features & FEATURE_GLASS) {
        bsdf->glass.share *= under_both;
        bsdf->glass.through_pane = lanes3_scale(bsdf->glass.through_pane, under_both);
    }
}

void bsdf_init(const AlbedoTable *table, const MaterialPacket *materials, Lanes3 to_eye, LaneMask is_leaving,
               Bsdf *bsdf_out) {
    Bsdf *bsdf = bsdf_out;
    const unsigned features = bsdf->features = materials->features;
    bsdf->table = table;
    bsdf->to_eye = to_eye;
    bsdf->normal = materials->normal;
    bsdf->matte_albedo = lanes3_scale(materials->color, materials->opacity);
    bsdf->straight = lanes3_all(1 - materials->opacity);
    bsdf->skips_matte = lanes_none();
    if (features & FEATURE_GLOSS)
        init_base(materials, features & FEATURE_GLASS ? materials->glass.transmission : lanes_splat(0), bsdf);
    if (features & FEATURE_GLASS)
        init_glass(materials, is_leaving, bsdf);
    if (features & FEATURE_LAYERS)
        init_layers(materials, bsdf);
    if (features & FEATURE_GLASS)
        bsdf->straight = lanes3_add(bsdf->straight, bsdf->glass.through_pane);
    if (features & FEATURE_HIGHLIGHT)
        bsdf->highlight = (HighlightParams){lanes3_scale(materials->highlight.color, materials->opacity),
                                            materials->highlight.shininess};
}
