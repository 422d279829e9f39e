/* Gets a stage's baked light, from the cache or by baking it and keeping it there, on threads of its own. */
#pragma once

#include "app/commands.h"
#include "bake/bake.h"
#include "bake/cache.h"

typedef struct Oven Oven;

typedef enum OvenState { OVEN_SEARCHING, OVEN_BAKING, OVEN_ENDED } OvenState;

typedef struct OvenReport {
    bool was_cached;
    CacheEntry entry;
    Error trouble; /* why there is no final store, or why it is not in the cache; else empty */
} OvenReport;

/* Until it is stopped, the stage may be posed and traced, but not refreshed or freed. For the live view it yields to
 * other threads, and hands out each round's store. NULL on failure. */
Oven *oven_start(const Stage *stage, const Context *context, bool is_live, Error *error);

/* Waits that long at most for it to reach a state, and returns the one that it is in. */
OvenState oven_wait(const Oven *oven, OvenState state, double longest_s);

int oven_percent(const Oven *oven);

/* The newest store, for the caller to keep; NULL if there has been none since the last call. */
LightStore *oven_take(Oven *oven);

/* Once it has ended. */
const OvenReport *oven_report(const Oven *oven);

/* Cancels and releases it. Takes NULL. */
void oven_stop(Oven *oven);

/* All of that for a command with no screen, with a progress bar if standard error is a terminal. NULL on failure. */
LightStore *oven_bake_aloud(const Stage *stage, const Context *context, OvenReport *report_out, Error *error);
