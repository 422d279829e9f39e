/* Turns a scene's unions, intersections and differences into the trees that the kernel traces. */
#pragma once

#include "accel/tlas.h"
#include "scene/scene.h"

/* There is an instance for each of the scene's objects. Those that are combined get their `csg` and `is_subtracted`,
 * and if any leaf of a tree moves, all of them count as moving. False if memory ran out. */
bool csg_trees_build(const Scene *scene, BvhInstance *instances, Arena *arena);
