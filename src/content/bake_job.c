#include "content/bake_job.h"

#include <stdlib.h>

#include "bake/key.h"

static void publish(void *context, LightStore *store) {
    job_publish(context, store);
}

static void run(Job *job, Pool *pool) {
    BakeJob *bake_job = (BakeJob *)job;
    const BakeSettings settings = bake_job->settings;
    bake_job->entry = cache_entry(bake_key(&bake_job->fixed, settings.quality));
    LightStore *store = cache_load(&bake_job->entry, &bake_job->fixed.world);
    bake_job->was_cached = store;
    if (store && !settings.keeps_cache_unchanged)
        cache_note_use(&bake_job->entry);
    if (!store) {
        progress_report(&job->progress, "baking", 0);
        const BakePlan plan = {
            .quality = settings.quality, .listener = job->type->has_low_priority ? publish : NULL, .context = job};
        store = bake(&bake_job->fixed, plan, bake_loop_begin(pool, &job->progress, settings.cpu));
        if (store && !settings.keeps_cache_unchanged)
            cache_save(&bake_job->entry, store, CACHE_MAX_BYTES, &job->error);
    }
    if (store)
        job_publish(job, store);
    else
        error_format(&job->error, "out of memory for baking; try --bake-quality draft");
}

static void free_store(void *store) {
    light_store_free(store);
}

BakeJob *bake_job_start(const TraceScene *world, BakeSettings settings, unsigned threads, bool is_live, Error *error) {
    static const JobType TYPES[] = {{run, free_store, .borrows = true},
                                    {run, free_store, .borrows = true, .has_low_priority = true}};
    BakeJob *bake_job = calloc(1, sizeof *bake_job);
    if (bake_job) {
        static_scene_init(&bake_job->fixed, world);
        bake_job->settings = settings;
    }
    return job_start((Job *)bake_job, &TYPES[is_live], threads, error) ? bake_job : NULL;
}
