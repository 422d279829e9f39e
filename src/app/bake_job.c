#include "app/bake_job.h"

#include <stdlib.h>
#include <time.h>

#include "app/progress_bar.h"
#include "bake/key.h"
#include "base/clock.h"
#include "base/thread.h"

struct BakeJob {
    pthread_t thread;
    StaticScene fixed;
    BakeQuality quality;
    unsigned threads;
    double cpu;
    bool is_live, may_write;
    Progress progress;
    _Atomic(OvenState) state;
    _Atomic(LightStore *) newest;
    OvenReport report;
};

static void hand_out(void *context, LightStore *store) {
    BakeJob *bake_job = context;
    light_store_free(atomic_exchange(&bake_job->newest, store));
}

static LightStore *bake_and_keep(BakeJob *bake_job) {
    Error *trouble = &bake_job->report.trouble;
    if (bake_job->is_live)
        thread_lower_priority();
    Pool *pool = pool_create(bake_job->threads, trouble);
    if (!pool)
        return NULL;
    const BakePlan plan = {
        .quality = bake_job->quality, .listener = bake_job->is_live ? hand_out : NULL, .context = bake_job};
    LightStore *store = bake(&bake_job->fixed, plan, bake_loop_begin(pool, &bake_job->progress, bake_job->cpu));
    pool_destroy(pool);
    if (store && bake_job->may_write)
        cache_save(&bake_job->report.entry, store, CACHE_MAX_BYTES, trouble);
    if (!store)
        error_format(trouble, "out of memory for baking; try --bake-quality draft");
    return store;
}

static void *run(void *argument) {
    BakeJob *bake_job = argument;
    bake_job->report.entry = cache_entry(bake_key(&bake_job->fixed, bake_job->quality));
    LightStore *store = cache_load(&bake_job->report.entry, &bake_job->fixed.world);
    bake_job->report.was_cached = store;
    if (store && bake_job->may_write)
        cache_note_use(&bake_job->report.entry);
    if (!store) {
        bake_job->state = OVEN_BAKING;
        store = bake_and_keep(bake_job);
    }
    if (store)
        hand_out(bake_job, store);
    bake_job->state = OVEN_ENDED;
    return NULL;
}

BakeJob *bake_job_start(const TraceScene *world, const Context *context, bool is_live, Error *error) {
    BakeJob *bake_job = calloc(1, sizeof *bake_job);
    if (bake_job) {
        static_scene_init(&bake_job->fixed, world);
        bake_job->quality = context->options.bake_quality;
        bake_job->threads = pool_threads(context->pool);
        bake_job->cpu = context->options.cpu;
        bake_job->is_live = is_live;
        bake_job->may_write = !context->options.kiosk;
    }
    if (bake_job && thread_start(&bake_job->thread, run, bake_job))
        return bake_job;
    free(bake_job);
    error_format(error, "cannot start a thread for baking");
    return NULL;
}

OvenState bake_job_wait(const BakeJob *bake_job, OvenState state, double longest_s) {
    for (const double until_s = clock_now_s() + longest_s; bake_job->state < state && clock_now_s() < until_s;)
        nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
    return bake_job->state;
}

int bake_job_percent(const BakeJob *bake_job) {
    return clamp_i(bake_job->progress.percent, 0, 99);
}

LightStore *bake_job_take(BakeJob *bake_job) {
    return atomic_exchange(&bake_job->newest, NULL);
}

const OvenReport *bake_job_report(const BakeJob *bake_job) {
    return &bake_job->report;
}

void bake_job_stop(BakeJob *bake_job) {
    if (!bake_job)
        return;
    bake_job->progress.cancelled = true;
    pthread_join(bake_job->thread, NULL);
    light_store_free(bake_job_take(bake_job));
    free(bake_job);
}

LightStore *bake_job_bake_aloud(const TraceScene *world, const Context *context, OvenReport *report_out, Error *error) {
    BakeJob *bake_job = bake_job_start(world, context, false, error);
    if (!bake_job)
        return NULL;
    ProgressBar bar = progress_bar_start();
    while (bake_job_wait(bake_job, OVEN_ENDED, 0.1) != OVEN_ENDED)
        progress_bar_show(&bar, "baking", bake_job_percent(bake_job) / 100.0);
    progress_bar_clear(&bar);
    LightStore *store = bake_job_take(bake_job);
    *report_out = bake_job->report;
    if (!store)
        *error = report_out->trouble;
    bake_job_stop(bake_job);
    return store;
}
