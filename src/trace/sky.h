/* What is worked out once about the light from far away. */
#pragma once

#include "scene/scene.h"
#include "trace/noise.h"

typedef struct Shader Shader; /* see shader.h */

enum { SKY_MAX_COLUMNS = 1024 }; /* of the grids that a panorama is summed over */

/* A sky, and what it takes to evaluate it. */
typedef struct SkySource {
    const Sky *sky;
    const Noise *noise;
    const Shader *shader;
} SkySource;

/* Nine harmonics (Ramamoorthi and Hanrahan, "An Efficient Representation for Irradiance Environment Maps"). */
typedef struct SkyIrradiance {
    Rgb terms[9];
} SkyIrradiance;

enum { BLURRED_SKY_LEVELS = 6, BLURRED_SKY_SIDE = 33, BLURRED_SKY_NODES = BLURRED_SKY_SIDE * BLURRED_SKY_SIDE };

#define BLURRED_SKY_FINEST 0.25F

/* The sky in rough mirrors (Karis, "Real Shading in Unreal Engine 4", 2013). Its levels are even steps of roughness
 * from the finest to 1. Each is a square of nodes on an unfolded octahedron, with nodes on its very edges, so it has no
 * seams. */
typedef struct BlurredSky {
    Rgb nodes[BLURRED_SKY_LEVELS * BLURRED_SKY_NODES];
} BlurredSky;

/* A small part of the sky. */
typedef struct SkyBin {
    Rgb light; /* radiance times solid angle */
    Vec3 direction;
    float solid_angle;
} SkyBin;

/* `blurred_out` may be NULL. */
SkyIrradiance sky_integrate(SkySource source, BlurredSky *blurred_out);
