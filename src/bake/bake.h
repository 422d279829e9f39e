/* Fills a store of light, in rounds. Each refines the tiling by the light so far, gathers paths from the sites and
 * shoots photons at them, and ends in a store that can be shown. The amounts are counts and not times, so the result
 * depends on neither the clock nor the number of threads. */
#pragma once

#include "bake/effort.h"
#include "trace/light_store.h"

typedef enum BakeQuality { BAKE_GOOD, BAKE_DRAFT, BAKE_FINE } BakeQuality;

/* By BakeQuality, then NULL. */
extern const char *const BAKE_QUALITY_NAMES[];

/* What of a stage stands still. It shares the stage's memory, and may be traced while the stage is being posed. */
typedef struct StillLife {
    Stage stage;
    Light lights[SCENE_MAX_LIGHTS];
} StillLife;

/* From the thread that poses the stage. It must not be moved afterward. */
void still_life_init(StillLife *still, const Stage *stage);

/* Whether no object is left out for its size, and what to say if one is. */
bool bake_holds_all(const Stage *stage);
#define BAKE_TOO_LARGE "a bake holds 4 million triangles or points; objects past that keep direct light"

/* Is given each store but the last, to keep. */
typedef void BakeWatcher(void *context, LightStore *store);

typedef struct BakePlan {
    BakeQuality quality;
    double work;          /* if not 0, a factor on that quality's paths and photons */
    bool without_photons; /* to see what they are worth */
    BakeWatcher *watcher; /* may be NULL */
    void *context;
} BakePlan;

/* NULL if it was cancelled, or memory ran out. */
LightStore *bake(const StillLife *still, BakePlan plan, Effort effort);
