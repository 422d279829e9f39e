/* Fills a store of light, in rounds. Each refines the tiling by the light so far, gathers paths from the sites and
 * shoots photons at them, and ends in a store that can be shown. The amounts are counts and not times, so the result
 * depends on neither the clock nor the number of threads. */
#pragma once

#include "bake/loop.h"
#include "trace/light_store.h"

typedef enum BakeQuality { BAKE_GOOD, BAKE_DRAFT, BAKE_FINE } BakeQuality;

/* By BakeQuality, then NULL. */
extern const char *const BAKE_QUALITY_NAMES[];

/* The part of a scene that does not move. It shares the scene's memory, and may be traced while the scene is being
 * posed. */
typedef struct StaticScene {
    TraceScene world;
    Light lights[SCENE_MAX_LIGHTS];
} StaticScene;

/* From the thread that poses the scene. It must not be moved afterward. */
void static_scene_init(StaticScene *fixed, const TraceScene *world);

/* Whether no object is left out for its size, and what to say if one is. */
bool bake_holds_all(const TraceScene *world);
#define BAKE_TOO_LARGE "a bake holds 4 million triangles or points; objects past that keep direct light"

/* Is given each store but the last, to keep. */
typedef void BakeListener(void *context, LightStore *store);

typedef struct BakePlan {
    BakeQuality quality;
    double work;            /* if not 0, a factor on that quality's paths and photons */
    bool without_photons;   /* to see what they are worth */
    BakeListener *listener; /* may be NULL */
    void *context;
} BakePlan;

/* NULL if it was cancelled, or memory ran out. */
LightStore *bake(const StaticScene *fixed, BakePlan plan, BakeLoop loop);
