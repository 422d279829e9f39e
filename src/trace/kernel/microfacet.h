/* Rough surfaces as tiny mirrors, by the GGX distribution (Walter et al., "Microfacet Models for Refraction through
 * Rough Surfaces", 2007), and what each mirror reflects. `alpha` is the square of a material's roughness. */
#pragma once

#include "trace/albedo_table.h"
#include "trace/kernel/sampling.h"

/* A shading normal may face away from the eye, and is then taken to graze it. */
KERNEL_INLINE Lanes view_cosine(Lanes3 normal, Lanes3 to_eye) {
    return lanes_clamp(lanes3_dot(normal, to_eye), 1e-3F, 1);
}

/* By the sine, which keeps its digits where the cosine is nearly 1. */
KERNEL_INLINE Lanes ggx_distribution(Lanes alpha2, Lanes3 normal, Lanes3 facet) {
    const Lanes3 tilt = lanes3_cross(normal, facet);
    return alpha2 / (PI * lanes_square(alpha2 + (1 - alpha2) * lanes3_dot(tilt, tilt)));
}

/* The cosine times 1 + 2 Lambda, where Lambda is Smith's function. */
KERNEL_INLINE Lanes smith_term(Lanes alpha2, Lanes cosine) {
    return lanes_sqrt(alpha2 + (1 - alpha2) * cosine * cosine);
}

/* Masking and shadowing over four times both cosines (Heitz, "Understanding the Masking-Shadowing Function", 2014). */
KERNEL_INLINE Lanes ggx_visibility(Lanes alpha2, Lanes cos_eye, Lanes cos_light) {
    return 0.5F / (cos_light * smith_term(alpha2, cos_eye) + cos_eye * smith_term(alpha2, cos_light));
}

/* The pdf of the direction that a visible facet mirrors the eye to, over the distribution there. */
KERNEL_INLINE Lanes ggx_pdf_factor(Lanes alpha2, Lanes cos_eye) {
    return 0.5F / (cos_eye + smith_term(alpha2, cos_eye));
}

/* A facet that the eye sees (Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical Caps", 2023). */
KERNEL_INLINE Lanes3 ggx_sample_visible_normal(Lanes3 normal, Lanes3 to_eye, Lanes alpha, Lanes2 at) {
    const LaneMatrix frame = frame_about(normal);
    const Lanes3 local = lane_matrix_covector(&frame, to_eye);
    const Lanes3 eye = lanes3_normalize((Lanes3){alpha * local.x, alpha * local.y, lanes_at_least(local.z, 1e-3F)});
    const Lanes height = (1 - at.x) * (1 + eye.z) - eye.z;
    const Lanes2 ring = lanes_on_circle(lanes_sqrt(lanes_saturate(1 - height * height)), at.y);
    const Lanes3 facet = {alpha * (eye.x + ring.x), alpha * (eye.y + ring.y), lanes_at_least(eye.z + height, 1e-6F)};
    return lanes3_normalize(lane_matrix_vector(&frame, facet));
}

enum { GGX_FAN_FACETS = 8 };

/* One of a few facets that between them stand for all that the eye sees. They lie on a sunflower's spiral. */
KERNEL_INLINE Lanes3 ggx_fan_facet(Lanes3 normal, Lanes3 to_eye, Lanes alpha, int index) {
    const Lanes2 at = {lanes_splat(((float)index + 0.5F) / GGX_FAN_FACETS), lanes_splat((float)index * 0.381966F)};
    return ggx_sample_visible_normal(normal, to_eye, alpha, at);
}

/* How far reflectance has gone from its head-on value to its grazing one (Schlick, 1994). */
KERNEL_INLINE Lanes schlick_weight(Lanes cosine) {
    const Lanes grazing = lanes_saturate(1 - cosine);
    return lanes_square(lanes_square(grazing)) * grazing;
}

/* Light at the boundary of a clear medium: Snell's law and Fresnel's equations, unpolarised. */
typedef struct Refraction {
    Lanes reflectance; /* 1 where reflection is total */
    Lanes cos_out;
} Refraction;

/* `eta` is the index on the ray's side over that on the other. */
KERNEL_INLINE Refraction fresnel_dielectric(Lanes cos_in, Lanes eta) {
    const Lanes cos_out = lanes_sqrt(lanes_at_least(1 - eta * eta * (1 - cos_in * cos_in), 0));
    const Lanes s_wave = (eta * cos_in - cos_out) / (eta * cos_in + cos_out);
    const Lanes p_wave = (cos_in - eta * cos_out) / (cos_in + eta * cos_out);
    return (Refraction){0.5F * (s_wave * s_wave + p_wave * p_wave), cos_out};
}

/* Sums the bounces between a pane's two faces. */
KERNEL_INLINE Lanes pane_reflectance(Lanes cosine, Lanes ior) {
    const Lanes one_face = fresnel_dielectric(cosine, 1 / ior).reflectance;
    return 2 * one_face / (1 + one_face);
}

/* The BRDF of white cloth: Estevez and Kulla's distribution of fibres ("Production Friendly Microfacet Sheen BRDF",
 * 2017), with Neubelt and Pettineo's visibility (2013). */
KERNEL_INLINE Lanes sheen_brdf(Lanes roughness, Lanes cos_eye, Lanes cos_light, Lanes cos_half) {
    const Lanes exponent = 1 / lanes_square(lanes_at_least(roughness, MIN_SHEEN_ROUGHNESS));
    const Lanes fibres =
        (2 + exponent) * (0.5F / PI) * lanes_pow(lanes_saturate(1 - cos_half * cos_half), 0.5F * exponent);
    return fibres / (4 * (cos_eye + cos_light - cos_eye * cos_light));
}
