/* Looks up the shares of light that lobes reflect in all. */
#pragma once

#include "base/lanes_memory.h"
#include "trace/kernel/microfacet.h"

/* A GGX lobe's albedo is its head-on reflectance times the first of these, plus its grazing one times the second
 * (Karis, "Real Shading in Unreal Engine 4", 2013). */
typedef struct GgxAlbedo {
    Lanes head_on, grazing;
} GgxAlbedo;

KERNEL_INLINE LaneInts albedo_row(Lanes roughness) {
    return ints_clamp(ints_from_lanes(roughness * (ALBEDO_ROUGHNESSES - 1) + 0.5F), 0,
                      ints_splat(ALBEDO_ROUGHNESSES - 1));
}

/* Interpolates the two pairs of an AlbedoTable's entry. */
KERNEL_INLINE Lanes2 albedo_lookup(const Float4 *entries, Lanes roughness, Lanes cosine) {
    const Lanes place = lanes_sqrt(lanes_saturate(cosine)) * ALBEDO_COSINES;
    const LaneInts column = ints_clamp(ints_from_lanes(place), 0, ints_splat(ALBEDO_COSINES - 1));
    const Lanes4 entry = lanes4_gather(entries, albedo_row(roughness) * ALBEDO_COSINES + column);
    const Lanes within = place - lanes_from_ints(column);
    return (Lanes2){lanes_lerp(entry.xyz.x, entry.xyz.z, within), lanes_lerp(entry.xyz.y, entry.w, within)};
}

/* Perfect mirrors need no table. */
KERNEL_INLINE GgxAlbedo ggx_albedo(const AlbedoTable *table, Lanes roughness, Lanes cosine) {
    const Lanes grazing = schlick_weight(cosine);
    const LaneMask is_rough = lanes_positive(roughness);
    if (!lanes_any(is_rough))
        return (GgxAlbedo){1 - grazing, grazing};
    const Lanes2 rough = albedo_lookup(table->ggx, roughness, cosine);
    return (GgxAlbedo){lanes_select(is_rough, rough.x, 1 - grazing), lanes_select(is_rough, rough.y, grazing)};
}

/* Over all directions, weighted by their cosines. */
KERNEL_INLINE GgxAlbedo ggx_mean_albedo(const AlbedoTable *table, Lanes roughness) {
    const LaneMask is_rough = lanes_positive(roughness);
    const GgxAlbedo smooth = {lanes_splat(20.0F / 21), lanes_splat(1.0F / 21)};
    if (!lanes_any(is_rough))
        return smooth;
    const Lanes3 means = lanes4_gather(table->means, albedo_row(roughness)).xyz;
    return (GgxAlbedo){lanes_select(is_rough, means.x, smooth.head_on),
                       lanes_select(is_rough, means.y, smooth.grazing)};
}

KERNEL_INLINE Lanes sheen_albedo(const AlbedoTable *table, Lanes roughness, Lanes cosine) {
    return albedo_lookup(table->sheen, roughness, cosine).x;
}

/* A clear coat's head-on reflectance, for its index of 1.5. */
#define CLEARCOAT_REFLECTANCE 0.04F

KERNEL_INLINE Lanes clearcoat_albedo(GgxAlbedo albedo) {
    return CLEARCOAT_REFLECTANCE * albedo.head_on + albedo.grazing;
}
