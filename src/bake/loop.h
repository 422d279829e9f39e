/* A bake's parallel loops. They report progress, stop when told to, and keep under a cap on CPU time. */
#pragma once

#include "base/pool.h"
#include "base/progress.h"

typedef struct BakeLoop {
    Pool *pool;
    Progress *progress; /* may be NULL */
    double cpu;         /* the cores that the whole process may use; 0 for all */
    double began_s, began_cpu_s;
    double done, next; /* shares of the bake: so far, and once the next loop has ended */
} BakeLoop;

typedef void RangeTask(void *context, size_t first, size_t end);

BakeLoop bake_loop_begin(Pool *pool, Progress *progress, double cpu);

/* Whether to go on. It may sleep first. */
bool bake_loop_continues(const BakeLoop *loop);

/* Runs `task` over the numbers below `count`, `grain` at a time. False if it was cancelled, with some left undone. */
bool bake_loop_run(BakeLoop *loop, size_t count, size_t grain, RangeTask *task, void *context);
