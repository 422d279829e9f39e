/* Sends a ray on from a surface, by chance. Paths from the eye and photons from the lights both go this way. */
#pragma once

#include "trace/dice.h"
#include "trace/microfacet.h"
#include "trace/shares.h"

enum { MOST_SCATTERINGS = 48 };

typedef enum Lobe { LOBE_NONE, LOBE_DIFFUSE, LOBE_MIRRORED, LOBE_BENT, LOBE_STRAIGHT } Lobe;

typedef struct Scatter {
    Lobe lobe;
    Rgb weight; /* what is left of the light, over the chance of going this way */
    Ray ray;
    float density; /* of the direction, for each steradian; 0 unless lights are also sampled for that lobe */
    float index_ratio;
} Scatter;

/* Without `may_diffuse`, the diffuse share is lost. */
Scatter scatter_from(const Surface *surface, const Finish *finish, Vec3 direction, bool in_glass, bool may_diffuse,
                     Dice *dice);

/* Whether what it mirrors is blurred enough for lights to be sampled. Glass is left to chance. */
static inline bool is_glossy(const Finish *finish) {
    return finish->roughness >= LEAST_ROUGHNESS && finish->clarity == 0;
}

/* Whether what it mirrors or bends is sharp enough to make caustics, which photons carry. */
static inline bool makes_caustics(float roughness, bool is_glass) {
    return roughness < 0.35F || is_glass;
}

/* Russian roulette, once the weight has fallen. False ends the path. */
static inline bool survives(Rgb *weight, Dice *dice) {
    const float chance = min_f(float4_max3(*weight) * 4, 1);
    if (!(dice_chance(dice, 1) < chance))
        return false;
    *weight /= chance;
    return true;
}
