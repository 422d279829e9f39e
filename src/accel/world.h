/* The upper level of the hierarchy: shapes and meshes placed in space. What moves has a tree of its own, so that a
 * frame rebuilds nothing else. */
#pragma once

#include "accel/mesh_tree.h"

typedef struct Instance {
    Shape shape;
    bool moves;
    const MeshTree *mesh; /* for SHAPE_MESH */
    Affine to_world;
    Affine to_local; /* set by world_build */
} Instance;

typedef enum WorldPart { WORLD_FIXED, WORLD_MOVING, WORLD_PART_COUNT } WorldPart;

typedef struct InstanceTree {
    Bvh bvh;
    BvhBox *boxes;    /* a leaf is one of these, whose id is the instance */
    uint32_t *planes; /* endless, and so outside the tree */
    size_t plane_count;
} InstanceTree;

typedef struct World {
    Instance *instances;
    size_t instance_count;
    InstanceTree parts[WORLD_PART_COUNT];
} World;

/* Takes all the memory that the world will need. `instances` stays the caller's. False if memory ran out. */
bool world_init(World *world, Instance *instances, size_t instance_count, Arena *arena);

/* Call for both parts before tracing, and for WORLD_MOVING whenever a `to_world` has changed. Allocates nothing.
 * An instance that is scaled to nothing, or beyond what floats can hold, is left out. */
void world_build(World *world, WorldPart part, Pool *pool);
