/* Sends a ray on from a surface, by chance. Paths from the eye and photons from the lights both go this way. */
#pragma once

#include "trace/lobes.h"
#include "trace/microfacet.h"
#include "trace/sobol.h"

enum { MOST_SCATTERINGS = 48 };

typedef enum Lobe { LOBE_NONE, LOBE_DIFFUSE, LOBE_REFLECTED, LOBE_REFRACTED, LOBE_STRAIGHT } Lobe;

typedef struct Scatter {
    Lobe lobe;
    Rgb weight; /* what is left of the light, over the chance of going this way */
    Ray ray;
    float pdf; /* of the direction, for each steradian; 0 unless lights are also sampled for that lobe */
    float eta;
} Scatter;

/* Without `may_diffuse`, the diffuse share is lost. */
Scatter scatter_from(const Surface *surface, const MaterialParams *params, Vec3 direction, bool in_glass,
                     bool may_diffuse, SobolSequence *sequence);

/* Whether what it mirrors is blurred enough for lights to be sampled. Glass is left to chance. */
static inline bool is_glossy(const MaterialParams *params) {
    return params->roughness >= MIN_ROUGHNESS && params->transmission == 0;
}

/* Whether what it mirrors or bends is sharp enough to make caustics, which photons carry. */
static inline bool makes_caustics(float roughness, bool is_glass) {
    return roughness < 0.35F || is_glass;
}

/* Russian roulette, once the weight has fallen. False ends the path. */
static inline bool russian_roulette(Rgb *weight, SobolSequence *sequence) {
    const float chance = min_f(float4_max3(*weight) * 4, 1);
    if (!(sobol_hashed_1d(sequence, 1) < chance))
        return false;
    *weight /= chance;
    return true;
}
