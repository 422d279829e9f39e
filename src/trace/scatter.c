#include "trace/scatter.h"

#include "trace/directions.h"

static Lobe pick_lobe(const Rgb shares[LOBE_STRAIGHT + 1], float chance, float *probability_out) {
    float sizes[LOBE_STRAIGHT + 1];
    float total = 0;
    for (Lobe lobe = LOBE_DIFFUSE; lobe <= LOBE_STRAIGHT; lobe++)
        total += sizes[lobe] = max_f(float4_sum3(shares[lobe]), 0);
    float left = chance * total;
    for (Lobe lobe = LOBE_DIFFUSE; lobe <= LOBE_STRAIGHT; left -= sizes[lobe++])
        if (left < sizes[lobe]) {
            *probability_out = sizes[lobe] / total;
            return lobe;
        }
    return LOBE_NONE;
}

Scatter scatter_from(const Surface *surface, const Finish *finish, Vec3 direction, bool in_glass, bool may_diffuse,
                     Dice *dice) {
    const Vec3 normal = surface->shading_normal;
    const Vec3 to_eye = vec3_scale(direction, -1);
    const float alpha = finish->roughness >= LEAST_ROUGHNESS ? square(finish->roughness) : 0;
    Shares shares = shares_at(surface, finish, direction, normal, in_glass);
    const Rgb diffuse = may_diffuse ? shares.diffuse : rgb_grey(0);
    const Vec3 facet = alpha > 0 ? facet_pick(normal, to_eye, alpha, dice_pair(dice)) : normal;
    if (alpha > 0)
        shares = shares_at(surface, finish, direction, facet, in_glass);
    const Rgb by_lobe[] = {rgb_grey(0), diffuse, shares.mirrored, shares.bent, shares.straight};
    float probability = 1;
    const bool has_choice = float4_max3(shares.mirrored + shares.bent + shares.straight) > 0;
    const Lobe lobe = pick_lobe(by_lobe, has_choice ? dice_pair(dice).x : 0, &probability);
    const float side = lobe >= LOBE_BENT ? -1 : 1;
    Scatter next = {lobe, by_lobe[lobe] / probability, {surface_exit(surface, side), direction, RAY_ENDLESS}, 0, 1};
    if (lobe == LOBE_DIFFUSE) {
        next.ray.direction = cosine_direction(normal, dice_pair(dice));
        next.density = max_f(vec3_dot(next.ray.direction, normal), 1e-6F) / PI;
    } else if (lobe == LOBE_MIRRORED) {
        next.ray.direction = alpha > 0 ? vec3_reflect(direction, facet) : mirrored_direction(surface, direction, facet);
        next.density = is_glossy(finish) ? facet_density(normal, to_eye, alpha, facet) : 0;
    } else if (lobe == LOBE_BENT) {
        next.ray.direction = shares.bent_direction;
        next.index_ratio = shares.index_ratio;
    }
    if (alpha > 0 && (lobe == LOBE_MIRRORED || lobe == LOBE_BENT))
        next.weight *= facets_unmasked(alpha, side * vec3_dot(next.ray.direction, normal));
    return next;
}
