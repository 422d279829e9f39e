/* A mesh that a scene describes, in place of a file that it names. */
#pragma once

#include "base/bounds.h"

enum { RECIPE_MAX_PARTS = 256, LATHE_MAX_SIDES = 1024, BLOB_MAX_STEPS = 400 };

/* A cone with a ball on each end. */
typedef struct Limb {
    Vec3 ends[2];
    float radii[2];
    float blend; /* the width of the fillet that joins it to those before it */
    bool carves;
} Limb;

/* A blob has limbs, and a lathe has rings. */
typedef struct Recipe {
    const Limb *limbs;
    Bounds bounds;
    float step; /* the size of a blob's triangles */

    const Vec2 *rings; /* the radius and the height of each */
    int sides;
    bool is_faceted, staggers;

    size_t count;
} Recipe;
