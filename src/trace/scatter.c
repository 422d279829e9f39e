#include "trace/scatter.h"

#include "trace/sampling.h"

static Lobe pick_lobe(const Rgb lobes[LOBE_STRAIGHT + 1], float chance, float *probability_out) {
    float sizes[LOBE_STRAIGHT + 1];
    float total = 0;
    for (Lobe lobe = LOBE_DIFFUSE; lobe <= LOBE_STRAIGHT; lobe++)
        total += sizes[lobe] = max_f(float4_sum3(lobes[lobe]), 0);
    float left = chance * total;
    for (Lobe lobe = LOBE_DIFFUSE; lobe <= LOBE_STRAIGHT; left -= sizes[lobe++])
        if (left < sizes[lobe]) {
            *probability_out = sizes[lobe] / total;
            return lobe;
        }
    return LOBE_NONE;
}

Scatter scatter_from(const Surface *surface, const MaterialParams *params, Vec3 direction, bool in_glass,
                     bool may_diffuse, SobolSequence *sequence) {
    const Vec3 normal = surface->shading_normal;
    const Vec3 to_eye = vec3_scale(direction, -1);
    const float alpha = params->roughness >= MIN_ROUGHNESS ? square(params->roughness) : 0;
    LobeWeights lobes = lobe_weights_at(surface, params, direction, normal, in_glass);
    const Rgb diffuse = may_diffuse ? lobes.diffuse : rgb_grey(0);
    const Vec3 facet = alpha > 0 ? ggx_sample_visible_normal(normal, to_eye, alpha, sobol_next_2d(sequence)) : normal;
    if (alpha > 0)
        lobes = lobe_weights_at(surface, params, direction, facet, in_glass);
    const Rgb by_lobe[] = {rgb_grey(0), diffuse, lobes.reflected, lobes.refracted, lobes.straight};
    float probability = 1;
    const bool has_choice = float4_max3(lobes.reflected + lobes.refracted + lobes.straight) > 0;
    const Lobe lobe = pick_lobe(by_lobe, has_choice ? sobol_next_2d(sequence).x : 0, &probability);
    const float side = lobe >= LOBE_REFRACTED ? -1 : 1;
    Scatter next = {lobe, by_lobe[lobe] / probability, {surface_exit(surface, side), direction, RAY_T_MAX}, 0, 1};
    if (lobe == LOBE_DIFFUSE) {
        next.ray.direction = sample_cosine_hemisphere(normal, sobol_next_2d(sequence));
        next.pdf = max_f(vec3_dot(next.ray.direction, normal), 1e-6F) / PI;
    } else if (lobe == LOBE_REFLECTED) {
        next.ray.direction =
            alpha > 0 ? vec3_reflect(direction, facet) : reflected_direction(surface, direction, facet);
        next.pdf = is_glossy(params) ? ggx_reflection_pdf(normal, to_eye, alpha, facet) : 0;
    } else if (lobe == LOBE_REFRACTED) {
        next.ray.direction = lobes.refracted_direction;
        next.eta = lobes.eta;
    }
    if (alpha > 0 && (lobe == LOBE_REFLECTED || lobe == LOBE_REFRACTED))
        next.weight *= smith_g1(alpha, side * vec3_dot(next.ray.direction, normal));
    return next;
}
