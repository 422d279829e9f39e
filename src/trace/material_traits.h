/* What a material has, worked out once, so that shading can skip the rest. */
#pragma once

#include "scene/scene.h"

/* A rougher reflection makes no caustic. */
#define MAX_CAUSTIC_ROUGHNESS 0.35F

typedef enum MaterialFeature {
    FEATURE_TEXTURES = 1 << 0, /* or vertex colours */
    FEATURE_HOLES = 1 << 1,    /* it may be less than opaque */
    FEATURE_CULLING = 1 << 2,
    FEATURE_EMISSION = 1 << 3,
    FEATURE_HIGHLIGHT = 1 << 4,
    FEATURE_NORMAL_MAP = 1 << 5,
    FEATURE_GLOSS = 1 << 6, /* it mirrors or refracts; those below come with this */
    FEATURE_ROUGH = 1 << 7,
    FEATURE_GLASS = 1 << 8,
    FEATURE_ABSORPTION = 1 << 9,
    FEATURE_LAYERS = 1 << 10, /* a clear coat, or sheen */
} MaterialFeature;

typedef struct MaterialTraits {
    unsigned features;
    float emitted_luminance; /* the mean over its map */
} MaterialTraits;

MaterialTraits material_traits(const Scene *scene, const Material *material);

unsigned material_features(const Material *material);

/* Whether any of it may be lit by irradiance, and so have a use for a bake. */
bool material_has_matte_lobes(const Material *material);

bool material_may_make_caustics(const Material *material);
