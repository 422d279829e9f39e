#include "bake/effort.h"

#include <time.h>

#include "base/clock.h"
#include "base/scalar.h"

typedef struct Loop {
    const Effort *effort;
    size_t count, grain;
    RangeTask *task;
    void *context;
    atomic_size_t finished;
} Loop;

Effort effort_begin(Pool *pool, Progress *progress, double cpu) {
    return (Effort){pool, progress, cpu, clock_now_s(), clock_cpu_s(), 0, 0};
}

bool effort_continues(const Effort *effort) {
    while (!effort->progress || !effort->progress->cancelled) {
        if (effort->cpu == 0 || clock_cpu_s() - effort->began_cpu_s <= effort->cpu * (clock_now_s() - effort->began_s))
            return true;
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    }
    return false;
}

static void run_range(void *context, size_t index) {
    Loop *loop = context;
    const Effort *effort = loop->effort;
    if (!effort_continues(effort))
        return;
    const size_t first = index * loop->grain;
    const size_t end = min_size(first + loop->grain, loop->count);
    loop->task(loop->context, first, end);
    if (effort->next > effort->done) {
        const double share =
            (double)(atomic_fetch_add(&loop->finished, end - first) + end - first) / (double)loop->count;
        progress_report(effort->progress, "baking", effort->done + (effort->next - effort->done) * share);
    }
}

bool effort_run(Effort *effort, size_t count, size_t grain, RangeTask *task, void *context) {
    pool_run(effort->pool, groups_of(count, grain), run_range, &(Loop){effort, count, grain, task, context, 0});
    effort->done = effort->next;
    return effort_continues(effort);
}
