/* A scene made ready to trace, and posed at one moment. Pose it from the frame thread; then any thread may trace it. */
#pragma once

#include "accel/kernel.h"
#include "trace/sky.h"

/* What shading needs to know of an object, beside its Instance. */
typedef struct Actor {
    const Material *material;
    const Mesh *mesh;
    Affine at_rest; /* its place at time 0, by which solid textures go, so that they move with it */
    Vec3 scale;     /* the lengths of that map's axes */
    float extent;   /* the size of the numbers that place it, and so of their rounding errors */
} Actor;

typedef struct Stage {
    Arena arena;
    const Scene *scene;
    const Kernel *kernel;
    World world;
    Actor *actors;     /* one for each of the scene's objects, as are the world's instances */
    Affine *groups;    /* each group's map to the world */
    bool *group_moves; /* by itself, or with a group that it is in */
    Light *lights;     /* in world space */
    size_t light_count;
    Noise *noise;
    SkyLight sky_light;
    bool moves;
} Stage;

/* Builds every hierarchy, posed at time 0. The scene must outlast the stage. */
bool stage_init(Stage *stage, const Scene *scene, const Kernel *kernel, Pool *pool, Error *error);
void stage_free(Stage *stage);

/* Allocates nothing, and rebuilds no mesh. */
void stage_pose(Stage *stage, double time_s, Pool *pool);
