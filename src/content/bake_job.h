/* Gets a scene's baked light, from the cache or by baking it and keeping it there. Its results are LightStores. */
#pragma once

#include "bake/bake.h"
#include "bake/cache.h"
#include "content/job.h"

typedef struct BakeSettings {
    BakeQuality quality;
    double cpu; /* the cores that the whole process may use; 0 for all */
    bool keeps_cache_unchanged;
} BakeSettings;

typedef struct BakeJob {
    Job job; /* its progress has no step while it is looking in the cache */
    StaticScene fixed;
    BakeSettings settings;
    bool was_cached; /* these two are set once it has ended */
    CacheEntry entry;
} BakeJob;

/* Until the job is stopped, the scene may be posed and traced, but not refreshed or freed. A live job yields to other
 * threads, and publishes each round's store. NULL on failure. */
BakeJob *bake_job_start(const TraceScene *world, BakeSettings settings, unsigned threads, bool is_live, Error *error);
