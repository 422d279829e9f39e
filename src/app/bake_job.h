/* Gets a scene's baked light, from the cache or by baking it and keeping it there, on threads of its own. */
#pragma once

#include "app/commands.h"
#include "bake/bake.h"
#include "bake/cache.h"

typedef struct BakeJob BakeJob;

typedef enum OvenState { OVEN_SEARCHING, OVEN_BAKING, OVEN_ENDED } OvenState;

typedef struct OvenReport {
    bool was_cached;
    CacheEntry entry;
    Error trouble; /* why there is no final store, or why it is not in the cache; else empty */
} OvenReport;

/* Until it is stopped, the scene may be posed and traced, but not refreshed or freed. For the live view it yields to
 * other threads, and hands out each round's store. NULL on failure. */
BakeJob *bake_job_start(const TraceScene *world, const Context *context, bool is_live, Error *error);

/* Waits that long at most for it to reach a state, and returns the one that it is in. */
OvenState bake_job_wait(const BakeJob *bake_job, OvenState state, double longest_s);

int bake_job_percent(const BakeJob *bake_job);

/* The newest store, for the caller to keep; NULL if there has been none since the last call. */
LightStore *bake_job_take(BakeJob *bake_job);

/* Once it has ended. */
const OvenReport *bake_job_report(const BakeJob *bake_job);

/* Cancels and releases it. Takes NULL. */
void bake_job_stop(BakeJob *bake_job);

/* All of that for a command with no screen, with a progress bar if standard error is a terminal. NULL on failure. */
LightStore *bake_job_bake_aloud(const TraceScene *world, const Context *context, OvenReport *report_out, Error *error);
