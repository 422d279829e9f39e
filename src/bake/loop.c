#include "bake/loop.h"

#include <time.h>

#include "base/clock.h"
#include "base/scalar.h"

typedef struct RangeJob {
    const BakeLoop *bake;
    size_t count, grain;
    RangeTask *task;
    void *context;
    atomic_size_t finished;
} RangeJob;

BakeLoop bake_loop_begin(Pool *pool, Progress *progress, double cpu) {
    return (BakeLoop){pool, progress, cpu, clock_now_s(), clock_cpu_s(), 0, 0};
}

bool bake_loop_continues(const BakeLoop *bake) {
    while (!bake->progress || !bake->progress->cancelled) {
        if (bake->cpu == 0 || clock_cpu_s() - bake->began_cpu_s <= bake->cpu * (clock_now_s() - bake->began_s))
            return true;
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    }
    return false;
}

static void run_range(void *context, size_t index) {
    RangeJob *loop = context;
    const BakeLoop *bake = loop->bake;
    if (!bake_loop_continues(bake))
        return;
    const size_t first = index * loop->grain;
    const size_t end = min_size(first + loop->grain, loop->count);
    loop->task(loop->context, first, end);
    if (bake->next > bake->done) {
        const double share =
            (double)(atomic_fetch_add(&loop->finished, end - first) + end - first) / (double)loop->count;
        progress_report(bake->progress, "baking", bake->done + (bake->next - bake->done) * share);
    }
}

bool bake_loop_run(BakeLoop *bake, size_t count, size_t grain, RangeTask *task, void *context) {
    pool_run(bake->pool, groups_of(count, grain), run_range, &(RangeJob){bake, count, grain, task, context, 0});
    bake->done = bake->next;
    return bake_loop_continues(bake);
}
