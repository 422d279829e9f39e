/* Finished bakes, one file each, in $XDG_CACHE_HOME/raytty. A file appears whole or not at all, so any number of
 * programs may share the folder with no lock. */
#pragma once

#include <limits.h>

#include "trace/light_store.h"

#define CACHE_MAX_BYTES ((size_t)1 << 30)

typedef struct CacheEntry {
    uint64_t key;
    char path[PATH_MAX]; /* empty if the environment names no folder */
} CacheEntry;

CacheEntry cache_entry(uint64_t key);

/* NULL if it is missing, damaged or stale. */
LightStore *cache_load(const CacheEntry *entry, const TraceScene *world);

/* Puts it last in line for removal. */
void cache_note_use(const CacheEntry *entry);

/* First removes the bakes that were used longest ago, so as to stay under `most_bytes`. */
bool cache_save(const CacheEntry *entry, const LightStore *store, size_t most_bytes, Error *error);
