/* Gaussian splats drawn by brute force, as they are in training: all are sorted by depth, and each is projected to an
 * ellipse and blended over the picture (Zwicker et al., "EWA Splatting", 2002). */
#pragma once

#include "accel/splat_tree.h"
#include "scene/mesh.h"

/* A square pinhole camera, in the space of the mesh's positions. */
typedef struct SplatView {
    Vec3 eye, right, down, forward;
    float focal; /* in pixels */
    int side;
} SplatView;

SplatView splat_view_toward(Vec3 eye, Vec3 target, Vec3 up, float fov_degrees, int side);
Ray splat_view_ray(const SplatView *view, int x, int y);

/* Display values over black, with the transmittance in the fourth lane. The caller frees them. */
Float4 *splats_rasterize(const Mesh *mesh, const SplatView *view);

/* The mean ΔE between that picture and the traced one, over the pixels that the splats cover. */
double splats_mean_error(SplatBlender *blend, const SplatQuery *query, const SplatView *view, const Float4 *expected);

SplatSet splat_set_of(const Mesh *mesh);
