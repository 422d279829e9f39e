/* A splat's colour from one side. Part of the kernel. */
#pragma once

#include "accel/splat_tree.h"
#include "base/lanes.h"

/* The real spherical harmonics of a unit vector, with the signs of 3D Gaussian Splatting. The first is 1, since a
 * splat keeps its mean colour whole. */
KERNEL_INLINE void harmonic_basis(Vec3 v, float basis_out[MAX_HARMONICS]) {
    const float xx = v.x * v.x;
    const float yy = v.y * v.y;
    const float zz = v.z * v.z;
    const float basis[MAX_HARMONICS] = {
        1,
        -0.48860251F * v.y,
        0.48860251F * v.z,
        -0.48860251F * v.x,
        1.09254843F * v.x * v.y,
        -1.09254843F * v.y * v.z,
        0.31539157F * (2 * zz - xx - yy),
        -1.09254843F * v.x * v.z,
        0.54627422F * (xx - yy),
        -0.59004359F * v.y * (3 * xx - yy),
        2.89061144F * v.x * v.y * v.z,
        -0.45704580F * v.y * (4 * zz - xx - yy),
        0.37317633F * v.z * (2 * zz - 3 * xx - 3 * yy),
        -0.45704580F * v.x * (4 * zz - xx - yy),
        1.44530572F * v.z * (xx - yy),
        -0.59004359F * v.x * (xx - 3 * yy),
    };
    memcpy(basis_out, basis, sizeof basis);
}

KERNEL_INLINE float sum_of_all_harmonics(const Harmonic *harmonics, const float basis[MAX_HARMONICS]) {
    typedef Harmonic Harmonics __attribute__((vector_size(sizeof(Harmonic) * LANE_COUNT)));
    Lanes sums = {0};
    for (size_t i = 0; i < MAX_HARMONICS; i += LANE_COUNT) {
        Harmonics some;
        memcpy(&some, &harmonics[i], sizeof some);
        const Lanes numbers = __builtin_convertvector(__builtin_convertvector(some, LaneInts), Lanes);
        sums = lanes_madd(numbers, lanes_load(&basis[i]), sums);
    }
    Float4 quarters[LANE_COUNT / 4];
    memcpy(quarters, &sums, sizeof sums);
    const Float4 four = LANE_COUNT > 4 ? quarters[0] + quarters[LANE_COUNT / 4 - 1] : quarters[0];
    return (four[0] + four[2]) + (four[1] + four[3]);
}

KERNEL_INLINE const Harmonic *splat_harmonics(const SplatTree *tree, uint32_t id) {
    return tree->harmonics + 3 * harmonic_count(tree->degree) * id;
}

/* The harmonics for the last direction that was asked for. Start it zeroed. */
typedef struct BasisCache {
    Vec3 direction;
    float basis[MAX_HARMONICS];
} BasisCache;

/* As seen along `offset`, from the eye to the splat's centre. */
KERNEL_INLINE Float4 splat_color(const SplatTree *tree, uint32_t id, Vec3 offset, BasisCache *cache) {
    const float same_side2 = 0.99996F; /* a cosine squared: within a third of a degree, the colour is the same */
    if (tree->degree > 0 && !(square(vec3_dot(offset, cache->direction)) > same_side2 * vec3_dot(offset, offset)))
        harmonic_basis(cache->direction = vec3_normalize(offset), cache->basis);
    const float *basis = cache->basis;
    const size_t count = harmonic_count(tree->degree);
    const Harmonic *harmonics = splat_harmonics(tree, id);
    float sums[3];
    for (size_t channel = 0; channel < 3; channel++, harmonics += count) {
        sums[channel] = count == MAX_HARMONICS ? sum_of_all_harmonics(harmonics, basis) : harmonics[0];
        for (size_t i = 1; i < count % MAX_HARMONICS; i++)
            sums[channel] += basis[i] * harmonics[i];
    }
    return float4_max((Float4){sums[0], sums[1], sums[2], 0} * (1.0F / HARMONIC_ONE), float4_splat(0));
}
