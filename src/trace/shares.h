/* How a surface divides the light along a ray. Every kind of tracing goes by this, and so they agree. */
#pragma once

#include "base/vec3x4.h"
#include "trace/glass.h"
#include "trace/texture.h"

typedef struct Shares {
    Rgb diffuse, mirrored;
    Rgb straight; /* through holes, or a pane */
    Rgb bent;     /* into or out of solid glass */
    Vec3 bent_direction;
    float index_ratio; /* the ray's medium over the one that it is bent into */
} Shares;

/* Schlick's approximation. */
static inline float coat_reflectance(float head_on, Vec3 direction, Vec3 normal) {
    const float grazing = saturate(1 + vec3_dot(direction, normal));
    return head_on > 0 ? lerp(head_on, 1, square(square(grazing)) * grazing) : 0;
}

/* A mesh's winding is not trusted, so the ray itself has to know. */
static inline bool is_leaving_glass(const Surface *surface, bool in_glass) {
    return surface->actor->mesh ? in_glass : surface->from_inside;
}

/* `facet` is the shading normal, or that of a rough surface's microfacet. A solid takes half its tint at each face. */
static inline Shares shares_at(const Surface *surface, const Finish *finish, Vec3 direction, Vec3 facet,
                               bool in_glass) {
    const Material *material = surface->material;
    const float opacity = finish->color[3];
    const Rgb tint = finish->color * finish->clarity;
    Shares shares = {.straight = rgb_grey(1 - opacity), .index_ratio = 1};
    float fresnel = 0;
    if (finish->clarity == 0) {
        fresnel = coat_reflectance(material->coat, direction, facet);
    } else if (is_pane(surface)) {
        const float reflectance = pane_reflectance(direction, surface->normal, material->glass);
        shares.straight += tint * (1 - reflectance);
        fresnel = reflectance * finish->clarity;
    } else {
        shares.index_ratio = is_leaving_glass(surface, in_glass) ? material->glass : 1 / material->glass;
        const Refraction bent = refraction_at(direction, facet, shares.index_ratio);
        shares.bent =
            rgb(sqrtf(tint[0] * tint[3]), sqrtf(tint[1] * tint[3]), sqrtf(tint[2] * tint[3])) * (1 - bent.reflectance);
        shares.bent_direction = bent.direction;
        fresnel = bent.reflectance * finish->clarity;
    }
    shares.mirrored = (material->reflect * opacity + finish->color * finish->metal) * (1 - fresnel) + fresnel * opacity;
    shares.diffuse = finish->color * ((1 - fresnel) * (1 - finish->metal - finish->clarity));
    return shares;
}

/* A smoothed or rough normal can send a ray into the surface, which then reflects it again. */
static inline Vec3 mirrored_direction(const Surface *surface, Vec3 direction, Vec3 facet) {
    const Vec3 mirrored = vec3_reflect(direction, facet);
    return vec3_dot(mirrored, surface->normal) < 0 ? vec3_reflect(mirrored, surface->normal) : mirrored;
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
