/* A persistent pool of threads for parallel loops. Start loops from one thread only, and never from inside a loop. */
#pragma once

#include <stddef.h>

#include "base/error.h"

enum { POOL_MAX_THREADS = 256 };

typedef struct Pool Pool;

/* One turn of a loop. */
typedef void PoolTask(void *context, size_t index);

/* `threads` counts the caller, which works too. */
Pool *pool_create(unsigned threads, Error *error);
void pool_destroy(Pool *pool);
unsigned pool_threads(const Pool *pool);

/* How long its loops of several tasks have taken so far. The caller's other time is serial. */
double pool_shared_s(const Pool *pool);

/* Runs `task` for each index below `count`, and returns when all are done. A NULL pool runs them on the caller. */
void pool_run(Pool *pool, size_t count, PoolTask *task, void *context);
