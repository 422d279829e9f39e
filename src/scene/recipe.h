/* A mesh that a scene describes, in place of a file that it names. */
#pragma once

#include "base/bounds.h"

enum {
    RECIPE_MAX_PARTS = 256, /* limbs, rings, or lines of text */
    LATHE_MAX_SIDES = 1024,
    BLOB_MAX_STEPS = 400,
    TEXT_MAX_CHARACTERS = 2000,
    RECIPES_MAX_TRIANGLES = 4000000, /* in a whole scene */
    BLOBS_MAX_CELLS = 200000000,     /* cubes of one step, in a whole scene */
};

typedef enum RecipeKind { RECIPE_BLOB, RECIPE_LATHE, RECIPE_TEXT, RECIPE_VILLAGE, RECIPE_BLOSSOM } RecipeKind;

/* A cone with a ball on each end. */
typedef struct Limb {
    Vec3 ends[2];
    float radii[2];
    float blend; /* the width of the fillet that joins it to those before it */
    bool carves;
} Limb;

/* Letters that stand on the line y = 0 and face +Z, with their depth centred on z = 0. */
typedef struct Lettering {
    const char *const *lines; /* UTF-8 */
    const char *font;         /* the path of a font file; NULL for the built-in letters */
    Vec3 position;
    float height, depth; /* the height is that of a capital */
    float weight;        /* the width of a built-in letter's strokes, as a share of the height */
    float alignment;     /* the share of each line that lies to the left of `position` */
} Lettering;

typedef struct Recipe {
    RecipeKind kind;
    size_t count; /* of limbs, rings, lines, points or splats */

    const Limb *limbs;
    Bounds bounds;
    float step; /* the size of a blob's triangles */

    const Vec2 *rings; /* the radius and the height of each */
    int sides;
    bool is_faceted, staggers;

    Lettering lettering;
} Recipe;
