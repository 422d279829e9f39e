/* The light from far away: what a ray sees if it hits nothing, and what that adds to every surface. */
#pragma once

#include "scene/scene.h"
#include "trace/noise.h"

/* `spread` is the angle that the ray stands for, in radians. */
Rgb sky_radiance(const Sky *sky, const Noise *noise, Vec3 direction, float spread);

/* Nine harmonics (Ramamoorthi and Hanrahan, "An Efficient Representation for Irradiance Environment Maps"). */
typedef struct SkyIrradiance {
    Rgb terms[9];
} SkyIrradiance;

SkyIrradiance sky_irradiance_create(const Sky *sky, const Noise *noise);

/* The radiance of a white surface that faces `normal`, with nothing between it and the sky. */
Rgb sky_irradiance_at(const SkyIrradiance *light, Vec3 normal);
