/* A Gaussian splat (Kerbl et al., "3D Gaussian Splatting for Real-Time Radiance Field Rendering", 2023). */
#pragma once

#include "base/vec.h"

/* Its shape about its centre. */
typedef struct Gaussian {
    Vec3 scale;        /* the standard deviations along its own axes; all positive */
    float opacity;     /* at the centre, from 0 to 1 */
    float rotation[4]; /* a unit quaternion: w, x, y, z */
} Gaussian;

/* Its colour is a sum of spherical harmonics, in display (sRGB) values. A splat has all of its red coefficients, then
 * the green, then the blue. The first of each is the mean colour itself. */
typedef int16_t Harmonic;

enum { HARMONIC_ONE = 2048, MAX_HARMONIC_DEGREE = 3, MAX_HARMONICS = 16 };

/* Of one colour channel. */
static inline size_t harmonic_count(unsigned degree) {
    return (size_t)(degree + 1) * (degree + 1);
}
