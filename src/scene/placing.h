/* Where things are once their groups are applied. A survey's far origin and a group that brings it back nearly cancel,
 * so translations add up in double precision. */
#pragma once

#include "scene/scene.h"

typedef struct Placing {
    Affine map; /* its origin is the one below, rounded */
    double origin[3];
    bool moves; /* by itself, or with a group that it is in */
} Placing;

/* Fills in a placing for each group or, with `only_moving`, brings those that move up to date. */
void place_groups(const Contents *contents, double time_s, bool only_moving, Placing *groups_out);

/* The map from the object's unit shape, or from its mesh's positions. */
Placing place_object(const Scene *scene, const Object *object, const Placing *groups);

/* The same map, but into a space whose zero is at `origin`. */
Affine placing_from(const Placing *placing, const double origin[3]);
