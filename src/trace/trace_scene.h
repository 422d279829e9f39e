/* A scene made ready to trace, and posed at one moment. Pose it from the frame thread; then any thread may trace it. */
#pragma once

#include "accel/kernel.h"
#include "base/progress.h"
#include "scene/world_transform.h"
#include "trace/albedo_table.h"
#include "trace/environment.h"
#include "trace/light_tree.h"
#include "trace/material_traits.h"
#include "trace/posed_meshes.h"

/* Radiance is cut off here, so that sums of it stay finite. */
#define MAX_RADIANCE 1e15F

typedef enum InstanceFlag {
    INSTANCE_IS_CLOUD = 1 << 0,
    INSTANCE_IS_EMITTER = 1 << 1,   /* what glows of it is among the Emitters */
    INSTANCE_PASSES_LIGHT = 1 << 2, /* some material of it does */
    INSTANCE_HAS_SUBMESHES = 1 << 3,
    INSTANCE_HAS_SHEETS = 1 << 4,
    INSTANCE_HAS_UVS = 1 << 5,
    INSTANCE_HAS_COLORS = 1 << 6,
    INSTANCE_IS_COMBINED = 1 << 9,    /* it is a leaf of a CSG tree */
    INSTANCE_IS_SUBTRACTED = 1 << 10, /* see BvhInstance */
} InstanceFlag;

/* What every hit needs, as one row for a vector to load. */
typedef struct InstanceSummary {
    uint32_t shape;
    uint32_t material; /* unless it has submeshes */
    uint32_t flags;
    float extent; /* the size of the numbers that place it, and so of their rounding errors */
} InstanceSummary;

/* What shading needs to know of an object, beside its BvhInstance. */
typedef struct Instance {
    const Object *object;
    const Mesh *mesh;
    const bool *sheets; /* for each triangle, whether it is glass with no inside; NULL if there is no glass */
    Affine at_rest;     /* its place at time 0, by which solid textures go, so that they move with it */
    Vec3 scale;         /* the lengths of that map's axes */
    InstanceSummary summary;
} Instance;

typedef enum EmitterFlag {
    EMITTER_SHAPE = 0xFF, /* these bits hold its Shape */
    EMITTER_MOVES = 1 << 8,
    EMITTER_IS_TWO_SIDED = 1 << 9,
} EmitterFlag;

typedef struct Emitter {
    uint32_t instance, triangle;
    float power_cdf; /* the share of all the power that those before it have */
    uint32_t flags;
} Emitter;

/* The shapes and triangles that glow. */
typedef struct Emitters {
    Emitter *items; /* and one more, whose `power_cdf` is 1 */
    size_t count;
    float power; /* the sum of luminance times area */
    bool moves;  /* any of them */
} Emitters;

/* The lights in world space. */
typedef struct SceneLights {
    Light *own; /* the scene's suns, points and spots */
    size_t own_count;
    Light *lamps, *sky; /* see proxy_lights.h */
    size_t lamp_count, sky_count;
    LightTree tree;               /* of all those */
    bool lamps_give_direct_light; /* they are left out of it where the scene's own lights give more */
} SceneLights;

typedef struct TraceScene {
    const Scene *scene;
    const Kernel *kernel;
    const Shader *shader;
    Arena lasting; /* for the trees, the posed meshes and the noise */
    Blas *blases;
    PosedMeshes posed;
    Noise *noise;

    Arena arena; /* for the rest, which trace_scene_refresh makes again */
    Tlas tlas;
    Instance *instances; /* one for each of the scene's objects, as are the world's instances */
    WorldTransform *groups;
    MaterialTraits *materials; /* one for each of the scene's */
    AlbedoTable *albedos;      /* both are NULL if no material is rough */
    BlurredSky *blurred_sky;
    SceneLights lights;
    Emitters emitters;
    SkyIrradiance sky_irradiance;
    Rgb bounced_light; /* the part of that which exposure_meter adds for direct light */
    EnvironmentDistribution environment;
    float exposure; /* see exposure.h */
    bool moves;
    bool has_translucency; /* some instance passes light */
    bool is_static_only;   /* in a copy whose world has only its fixed part */
} TraceScene;

/* Builds every hierarchy, posed at time 0. The scene must outlast the result. Free it even if this fails. */
bool trace_scene_init(TraceScene *world, const Scene *scene, const Kernel *kernel, Pool *pool, Progress *progress,
                      Error *error);
void trace_scene_free(TraceScene *world);

/* Follows any change in the scene but to its meshes. After a failure the scene can only be freed. */
bool trace_scene_refresh(TraceScene *world, Pool *pool, Error *error);

/* Allocates nothing, and only refits the trees of meshes that bend. */
void trace_scene_pose(TraceScene *world, double time_s, Pool *pool);

static inline const Material *trace_scene_material_at(const TraceScene *world, uint32_t instance, uint32_t element) {
    return &world->scene->materials.items[object_material_at(world->instances[instance].object, element)];
}
