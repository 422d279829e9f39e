/* A scene made ready to trace, and posed at one moment. Pose it from the frame thread; then any thread may trace it. */
#pragma once

#include "accel/kernel.h"
#include "base/progress.h"
#include "scene/placing.h"
#include "trace/sky_peaks.h"

/* What shading needs to know of an object, beside its Instance. */
typedef struct Actor {
    const Object *object;
    const Mesh *mesh;
    const bool *sheets; /* for each triangle, whether it is glass with no inside; NULL if there is no glass */
    Affine at_rest;     /* its place at time 0, by which solid textures go, so that they move with it */
    Vec3 scale;         /* the lengths of that map's axes */
    float extent;       /* the size of the numbers that place it, and so of their rounding errors */
    bool is_emitter;    /* what glows of it is among the Emitters */
} Actor;

typedef struct Emitter {
    uint32_t instance, triangle;
    float power_below; /* the share of all the power that those before it have */
} Emitter;

/* The shapes and triangles that glow. */
typedef struct Emitters {
    Emitter *items;
    size_t count;
    float power; /* the sum of luminance times area */
} Emitters;

typedef struct Stage {
    const Scene *scene;
    const Kernel *kernel;
    Arena lasting; /* for the trees and the noise */
    MeshTree *trees;
    Noise *noise;
    float linear[256]; /* of each sRGB code */

    Arena arena; /* for the rest, which stage_refresh makes again */
    World world;
    Actor *actors; /* one for each of the scene's objects, as are the world's instances */
    Placing *groups;
    Light *lights; /* in world space: the scene's own, and then the stand-ins */
    size_t own_light_count, light_count;
    Emitters emitters;
    SkyLight sky_light;
    SkyPeaks sky_peaks;
    float exposure; /* see exposure.h */
    bool moves;
    bool hides_movers; /* in a copy whose world has only its fixed part */
} Stage;

/* Builds every hierarchy, posed at time 0. The scene must outlast the stage. Free it even if this fails. */
bool stage_init(Stage *stage, const Scene *scene, const Kernel *kernel, Pool *pool, Progress *progress, Error *error);
void stage_free(Stage *stage);

/* Follows any change in the scene but to its meshes. After a failure the stage can only be freed. */
bool stage_refresh(Stage *stage, Pool *pool, Error *error);

/* Allocates nothing, and rebuilds no mesh. */
void stage_pose(Stage *stage, double time_s, Pool *pool);

/* Whether surfaces that glow, or a panorama, give more of the light than suns and points do. */
bool stage_is_lit_by_surfaces(const Stage *stage);

static inline const Material *stage_material_at(const Stage *stage, uint32_t instance, uint32_t element) {
    return &stage->scene->materials.items[object_material_at(stage->actors[instance].object, element)];
}
