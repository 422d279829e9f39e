#include "app/oven.h"

#include <stdlib.h>
#include <time.h>

#include "app/progress_bar.h"
#include "bake/key.h"
#include "base/clock.h"
#include "base/thread.h"

struct Oven {
    pthread_t thread;
    StillLife still;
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
    Oven *oven = context;
    light_store_free(atomic_exchange(&oven->newest, store));
}

static LightStore *bake_and_keep(Oven *oven) {
    Error *trouble = &oven->report.trouble;
    if (oven->is_live)
        thread_stand_back();
    Pool *pool = pool_create(oven->threads, trouble);
    if (!pool)
        return NULL;
    const BakePlan plan = {.quality = oven->quality, .watcher = oven->is_live ? hand_out : NULL, .context = oven};
    LightStore *store = bake(&oven->still, plan, effort_begin(pool, &oven->progress, oven->cpu));
    pool_destroy(pool);
    if (store && oven->may_write)
        cache_save(&oven->report.entry, store, CACHE_MAX_BYTES, trouble);
    if (!store)
        error_format(trouble, "out of memory for baking; try --bake-quality draft");
    return store;
}

static void *run(void *argument) {
    Oven *oven = argument;
    oven->report.entry = cache_entry(bake_key(&oven->still, oven->quality));
    LightStore *store = cache_load(&oven->report.entry, &oven->still.stage);
    oven->report.was_cached = store;
    if (store && oven->may_write)
        cache_note_use(&oven->report.entry);
    if (!store) {
        oven->state = OVEN_BAKING;
        store = bake_and_keep(oven);
    }
    if (store)
        hand_out(oven, store);
    oven->state = OVEN_ENDED;
    return NULL;
}

Oven *oven_start(const Stage *stage, const Context *context, bool is_live, Error *error) {
    Oven *oven = calloc(1, sizeof *oven);
    if (oven) {
        still_life_init(&oven->still, stage);
        oven->quality = context->options.bake_quality;
        oven->threads = pool_threads(context->pool);
        oven->cpu = context->options.cpu;
        oven->is_live = is_live;
        oven->may_write = !context->options.kiosk;
    }
    if (oven && thread_start(&oven->thread, run, oven))
        return oven;
    free(oven);
    error_format(error, "cannot start a thread for baking");
    return NULL;
}

OvenState oven_wait(const Oven *oven, OvenState state, double longest_s) {
    for (const double until_s = clock_now_s() + longest_s; oven->state < state && clock_now_s() < until_s;)
        nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
    return oven->state;
}

int oven_percent(const Oven *oven) {
    return clamp_i(oven->progress.percent, 0, 99);
}

LightStore *oven_take(Oven *oven) {
    return atomic_exchange(&oven->newest, NULL);
}

const OvenReport *oven_report(const Oven *oven) {
    return &oven->report;
}

void oven_stop(Oven *oven) {
    if (!oven)
        return;
    oven->progress.cancelled = true;
    pthread_join(oven->thread, NULL);
    light_store_free(oven_take(oven));
    free(oven);
}

LightStore *oven_bake_aloud(const Stage *stage, const Context *context, OvenReport *report_out, Error *error) {
    Oven *oven = oven_start(stage, context, false, error);
    if (!oven)
        return NULL;
    ProgressBar bar = progress_bar_start();
    while (oven_wait(oven, OVEN_ENDED, 0.1) != OVEN_ENDED)
        progress_bar_show(&bar, "baking", oven_percent(oven) / 100.0);
    progress_bar_clear(&bar);
    LightStore *store = oven_take(oven);
    *report_out = oven->report;
    if (!store)
        *error = report_out->trouble;
    oven_stop(oven);
    return store;
}
