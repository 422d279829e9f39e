/* Finds the triangle that is nearest to a point. A triangle may be a mere edge or point. Any thread may search. */
#pragma once

#include "accel/blas.h"
#include "geometry/vec3d.h"

#define NO_TRIANGLE UINT32_MAX

typedef struct NearestTree {
    Arena arena;
    Blas blas;
    Vec3d origin; /* of the tree's own coordinates */
    double scale; /* into those; a power of two that keeps fourth powers of lengths within floats */
} NearestTree;

typedef struct Nearest {
    uint32_t triangle;
    double distance;
} Nearest;

/* Takes the mesh's positions, triangles, origin and bounds, and keeps no pointer to it. Free it even if this fails. */
bool nearest_tree_build(const Mesh *mesh, Pool *pool, const Progress *progress, NearestTree *tree_out, Error *error);
void nearest_tree_free(NearestTree *tree);

/* Gives NO_TRIANGLE and `limit` if nothing is nearer than that. A small limit is quick. */
Nearest nearest_tree_find(const NearestTree *tree, Vec3d point, double limit);
