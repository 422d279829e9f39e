/* How a surface scatters light: the one model that direct, baked and path-traced light and photons all use.
 *
 * It is glTF's layering. The base mixes a matte body under a coat, metal and glass. Sheen lies over that, and a clear
 * coat over all. What a rough surface's facets reflect between them is put back (Kulla and Conty, "Revisiting
 * Physically Based Shading at Imageworks", 2017), and the body gets what its coat lets through on the way in and out
 * (Kelemen and Szirmay-Kalos, 2001). So white things vanish in a furnace, and all but glass is reciprocal.
 *
 * Its lobes come in two parts. The matte ones are wide, so irradiance is enough to light them: the body, the light
 * between facets, and sheen. The glossy ones follow the mirrored or the refracted ray. */
#pragma once

#include "trace/kernel/materials.h"

/* A GGX reflection, with Schlick's approximation of Fresnel's equations. */
typedef struct GgxLobe {
    Lanes3 normal;
    Lanes roughness; /* 0 for a perfect mirror */
    Lanes3 head_on, grazing;
    Lanes3 albedo; /* toward the eye, under the layers above it */
} GgxLobe;

/* With FEATURE_GLOSS. The colours are albedos toward the eye, before any layers. */
typedef struct MatteLobes {
    Lanes3 diffuse, between_facets;
    Lanes coat_head_on, coat_grazing;
    Lanes diffuse_norm, between_facets_norm; /* over the mean of what each gets from all directions */
} MatteLobes;

/* With FEATURE_GLASS. It has the normal and the roughness of the base. */
typedef struct GlassLobe {
    Lanes share; /* of the light, that meets it; of a pane, only what that reflects */
    Lanes3 tint; /* of one face */
    Lanes eta;   /* the index on the eye's side over that on the other */
    LaneMask is_pane, is_leaving;
    Lanes3 through_pane; /* a part of `straight`, which roughness blurs */
} GlassLobe;

/* With FEATURE_LAYERS. */
typedef struct LayerLobes {
    GgxLobe clearcoat;
    Lanes3 sheen;
    Lanes sheen_roughness;
    Lanes clearcoat_weight, sheen_weight;
    Lanes under_clearcoat, under_sheen; /* the shares that they let through toward the eye */
} LayerLobes;

typedef struct Bsdf {
    unsigned features; /* as in MaterialPacket; they say which members are set */
    const AlbedoTable *table;
    Lanes3 to_eye, normal;
    Lanes3 matte_albedo;
    Lanes3 straight;      /* the share that goes on unturned, through holes or a pane */
    LaneMask skips_matte; /* lanes where bsdf_sample is never to choose that part */
    GgxLobe base;         /* with FEATURE_GLOSS */
    MatteLobes matte;
    GlassLobe glass;
    LayerLobes layers;
    HighlightParams highlight;
} Bsdf;

/* `to_eye` is against the ray that came, and `is_leaving` says where that ran inside glass. */
#define bsdf_init WITH_SET(bsdf_init, KERNEL_SET)
void bsdf_init(const AlbedoTable *table, const MaterialPacket *materials, Lanes3 to_eye, LaneMask is_leaving,
               Bsdf *bsdf_out);

/* The BSDF times the cosine at the light. Perfect mirrors and clear glass have no part in it. */
typedef struct BsdfValue {
    Lanes3 matte, gloss;
} BsdfValue;

/* A light that has a size widens the glossy lobes: `widening` is added to the square of their alpha. */
#define bsdf_eval WITH_SET(bsdf_eval, KERNEL_SET)
BsdfValue bsdf_eval(const Bsdf *bsdf, const Lanes3 *to_light, Lanes widening);

/* How likely bsdf_sample is to choose each part and then that direction, for each steradian. */
typedef struct BsdfPdf {
    Lanes matte, gloss;
} BsdfPdf;

#define bsdf_pdf WITH_SET(bsdf_pdf, KERNEL_SET)
BsdfPdf bsdf_pdf(const Bsdf *bsdf, const Lanes3 *direction);

typedef struct BsdfSample {
    Lanes3 direction;
    Lanes3 weight; /* the chosen part's value over its pdf; black where the light is absorbed */
    Lanes pdf;     /* of that part; 0 for a perfect mirror, clear glass, or going straight on */
    LaneMask is_matte, is_refracted, is_straight; /* the other lanes are mirrored */
} BsdfSample;

/* `choice` picks a lobe and `at` a direction; both are in the unit square. A rough pane blurs what is behind it only in
 * the lanes `blurs_panes`, since shadow rays go straight through it. */
#define bsdf_sample WITH_SET(bsdf_sample, KERNEL_SET)
BsdfSample bsdf_sample(const Bsdf *bsdf, Lanes2 choice, Lanes2 at, LaneMask blurs_panes);

/* Whether bsdf_sample has more than the matte part to choose from. */
KERNEL_INLINE bool bsdf_has_choice(const Bsdf *bsdf) {
    return bsdf->features & (FEATURE_GLOSS | FEATURE_HOLES);
}

KERNEL_INLINE Lanes bsdf_roughness(const Bsdf *bsdf) {
    return bsdf->features & FEATURE_GLOSS ? bsdf->base.roughness : lanes_splat(0);
}

KERNEL_INLINE LaneMask bsdf_is_glass(const Bsdf *bsdf) {
    return bsdf->features & FEATURE_GLASS ? lanes_positive(bsdf->glass.share) : lanes_none();
}

/* Whether what it mirrors or bends is sharp enough to make caustics, which photons carry. */
KERNEL_INLINE LaneMask bsdf_makes_caustics(const Bsdf *bsdf) {
    return lanes_under(bsdf_roughness(bsdf), MAX_CAUSTIC_ROUGHNESS) | bsdf_is_glass(bsdf);
}

/* What one facet of glass does with the eye's ray. */
typedef struct GlassSplit {
    Lanes reflectance;
    Lanes3 refracted; /* the direction */
} GlassSplit;

#define bsdf_split_at_glass WITH_SET(bsdf_split_at_glass, KERNEL_SET)
GlassSplit bsdf_split_at_glass(const Bsdf *bsdf, const Lanes3 *facet);

/* The mean over the facets of rough glass, for a tracer that follows one ray each way. See bsdf_eval for `widening`. */
#define bsdf_mean_split WITH_SET(bsdf_mean_split, KERNEL_SET)
GlassSplit bsdf_mean_split(const Bsdf *bsdf, Lanes widening);

/* Smoothed normals can trap a ray in glass for ever. This lets the mask's rays that would leave smooth glass go
 * straight out, so that their light is not lost. */
KERNEL_INLINE void bsdf_release_trapped(Bsdf *bsdf, LaneMask mask) {
    if (bsdf->features & FEATURE_GLASS)
        lanes_set(&bsdf->glass.eta, mask & bsdf->glass.is_leaving & ~lanes_positive(bsdf->base.roughness),
                  lanes_splat(1));
}

/* A tilted normal can send a ray to the wrong side of a surface. This mirrors it to the side that `normal` is on. */
KERNEL_INLINE Lanes3 folded_toward(Lanes3 direction, Lanes3 normal) {
    return lanes3_along(direction, normal, 2 * lanes_at_least(-lanes3_dot(direction, normal), 0));
}

/* Blinn's highlight ("Models of Light Reflection for Computer Synthesized Pictures", 1977), in bsdf_eval's units. It is
 * painted on by lamps alone, and takes no light from the rest. With FEATURE_HIGHLIGHT. */
KERNEL_INLINE Lanes3 bsdf_highlight(const Bsdf *bsdf, Lanes3 to_light, Lanes widening) {
    const Lanes alignment = lanes3_dot(bsdf->normal, lanes3_normalize(lanes3_add(to_light, bsdf->to_eye)));
    const Lanes dimming = 1 / (1 + 0.5F * widening * bsdf->highlight.shininess); /* which keeps its energy */
    const Lanes fading = lanes_saturate(8 * lanes3_dot(bsdf->normal, to_light)); /* or it would end in a hard line */
    return lanes3_scale(bsdf->highlight.color,
                        lanes_pow(lanes_saturate(alignment), bsdf->highlight.shininess * dimming) * fading * dimming *
                            (1 / PI));
}
