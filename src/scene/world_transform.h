/* Where things are once their groups are applied. A survey's far origin and a group that brings it back nearly cancel,
 * so translations add up in double precision. */
#pragma once

#include "scene/scene.h"

typedef struct WorldTransform {
    Affine map; /* its origin is the one below, rounded */
    double origin[3];
    bool moves; /* by itself, or with a group that it is in */
} WorldTransform;

/* Fills in a placing for each group or, with `only_moving`, brings those that move up to date. */
void group_transforms(const Contents *contents, double time_s, bool only_moving, WorldTransform *groups_out);

/* The map from the object's unit shape, or from its mesh's positions. */
WorldTransform object_transform(const Scene *scene, const Object *object, const WorldTransform *groups);

/* The same map, but into a space whose zero is at `origin`. */
Affine world_transform_from(const WorldTransform *transform, const double origin[3]);
