/* How a surface divides the light along a ray. Every kind of tracing goes by this, and so they agree. */
#pragma once

#include "base/vec3x4.h"
#include "trace/glass.h"
#include "trace/texture.h"

typedef struct LobeWeights {
    Rgb diffuse, reflected;
    Rgb straight;  /* through holes, or a pane */
    Rgb refracted; /* into or out of solid glass */
    Vec3 refracted_direction;
    float eta; /* the ray's medium over the one that it is bent into */
} LobeWeights;

/* Schlick's approximation. */
static inline float coat_reflectance(float head_on, Vec3 direction, Vec3 normal) {
    const float grazing = saturate(1 + vec3_dot(direction, normal));
    return head_on > 0 ? lerp(head_on, 1, square(square(grazing)) * grazing) : 0;
}

/* A mesh's winding is not trusted, so the ray itself has to know. */
static inline bool is_leaving_glass(const Surface *surface, bool in_glass) {
    return surface->instance->mesh ? in_glass : surface->from_inside;
}

/* `facet` is the shading normal, or that of a rough surface's microfacet. A solid takes half its tint at each face. */
static inline LobeWeights lobe_weights_at(const Surface *surface, const MaterialParams *params, Vec3 direction,
                                          Vec3 facet, bool in_glass) {
    const Material *material = surface->material;
    const float opacity = params->color[3];
    const Rgb tint = params->color * params->transmission;
    LobeWeights lobes = {.straight = rgb_grey(1 - opacity), .eta = 1};
    float fresnel = 0;
    if (params->transmission == 0) {
        fresnel = coat_reflectance(material->coat.reflectance, direction, facet);
    } else if (is_pane(surface)) {
        const float reflectance = pane_reflectance(direction, surface->normal, material->glass);
        lobes.straight += tint * (1 - reflectance);
        fresnel = reflectance * params->transmission;
    } else {
        lobes.eta = is_leaving_glass(surface, in_glass) ? material->glass : 1 / material->glass;
        const Refraction refracted = refraction_at(direction, facet, lobes.eta);
        lobes.refracted = rgb(sqrtf(tint[0] * tint[3]), sqrtf(tint[1] * tint[3]), sqrtf(tint[2] * tint[3])) *
                          (1 - refracted.reflectance);
        lobes.refracted_direction = refracted.direction;
        fresnel = refracted.reflectance * params->transmission;
    }
    lobes.reflected = (material->reflect * opacity + params->color * params->metal) * (1 - fresnel) + fresnel * opacity;
    lobes.diffuse = params->color * ((1 - fresnel) * (1 - params->metal - params->transmission));
    return lobes;
}

/* A smoothed or rough normal can send a ray into the surface, which then reflects it again. */
static inline Vec3 reflected_direction(const Surface *surface, Vec3 direction, Vec3 facet) {
    const Vec3 reflected = vec3_reflect(direction, facet);
    return vec3_dot(reflected, surface->normal) < 0 ? vec3_reflect(reflected, surface->normal) : reflected;
}

/* Blinn's highlight ("Models of Light Reflection for Computer Synthesized Pictures", 1977), with its cosine. */
static inline Float4 highlights_toward(Vec3x4 normal, Vec3x4 to_eye, Vec3x4 to_light, Float4 shininess) {
    const Vec3x4 halfway = vec3x4_add(to_light, to_eye);
    const Float4 alignment = vec3x4_dot(normal, halfway) / float4_sqrt(vec3x4_dot(halfway, halfway) + 1e-30F);
    /* It fades, or it would end in a hard line at the terminator. */
    return float4_pow(float4_saturate(alignment), shininess) * float4_saturate(8 * vec3x4_dot(normal, to_light));
}

static inline float highlight_toward(Vec3 normal, Vec3 to_eye, Vec3 to_light, float shininess) {
    return highlights_toward(vec3x4_splat(normal), vec3x4_splat(to_eye), vec3x4_splat(to_light),
                             float4_splat(shininess))[0];
}
