/* A scene made ready to trace, and posed at one moment. Pose it from the frame thread; then any thread may trace it. */
#pragma once

#include "accel/kernel.h"
#include "base/progress.h"
#include "scene/world_transform.h"
#include "trace/environment.h"

/* What shading needs to know of an object, beside its BvhInstance. */
typedef struct Instance {
    const Object *object;
    const Mesh *mesh;
    const bool *sheets; /* for each triangle, whether it is glass with no inside; NULL if there is no glass */
    Affine at_rest;     /* its place at time 0, by which solid textures go, so that they move with it */
    Vec3 scale;         /* the lengths of that map's axes */
    float extent;       /* the size of the numbers that place it, and so of their rounding errors */
    bool is_emitter;    /* what glows of it is among the Emitters */
} Instance;

typedef struct Emitter {
    uint32_t instance, triangle;
    float power_cdf; /* the share of all the power that those before it have */
} Emitter;

/* The shapes and triangles that glow. */
typedef struct Emitters {
    Emitter *items;
    size_t count;
    float power; /* the sum of luminance times area */
} Emitters;

typedef struct TraceScene {
    const Scene *scene;
    const Kernel *kernel;
    Arena lasting; /* for the trees and the noise */
    Blas *blases;
    Noise *noise;
    float linear[256]; /* of each sRGB code */

    Arena arena; /* for the rest, which trace_scene_refresh makes again */
    Tlas tlas;
    Instance *instances; /* one for each of the scene's objects, as are the world's instances */
    WorldTransform *groups;
    Light *lights; /* in world space: the scene's own, and then the proxy lights */
    size_t own_light_count, light_count;
    Emitters emitters;
    SkyIrradiance sky_irradiance;
    EnvironmentDistribution environment;
    float exposure; /* see exposure.h */
    bool moves;
    bool is_static_only; /* in a copy whose world has only its fixed part */
} TraceScene;

/* Builds every hierarchy, posed at time 0. The scene must outlast the scene. Free it even if this fails. */
bool trace_scene_init(TraceScene *world, const Scene *scene, const Kernel *kernel, Pool *pool, Progress *progress,
                      Error *error);
void trace_scene_free(TraceScene *world);

/* Follows any change in the scene but to its meshes. After a failure the scene can only be freed. */
bool trace_scene_refresh(TraceScene *world, Pool *pool, Error *error);

/* Allocates nothing, and rebuilds no mesh. */
void trace_scene_pose(TraceScene *world, double time_s, Pool *pool);

/* Whether surfaces that glow, or a panorama, give more of the light than suns and points do. */
bool trace_scene_is_lit_by_surfaces(const TraceScene *world);

static inline const Material *trace_scene_material_at(const TraceScene *world, uint32_t instance, uint32_t element) {
    return &world->scene->materials.items[object_material_at(world->instances[instance].object, element)];
}
