/* The live view's light: which kind it is, and the bake that goes on behind the frames. */
#include "app/live.h"
#include "base/clock.h"

static const double FADE_S = 0.6;
static const double CACHE_WAIT_S = 0.1; /* a bake that is found as soon as this is there from the first frame */

static void take_store(Live *live, double now_s) {
    Document *document = live->document;
    LightStore *store = bake_job_take(live->light.bake_job);
    if (!store)
        return;
    if (!document->store)
        live->light.fade_ends_s = now_s + FADE_S;
    light_store_free(document->store);
    document->store = store;
    if (live->light.mode == LIGHTING_BAKED)
        live_require(live, NEED_SAMPLING);
}

void live_tend_light(Live *live, double now_s) {
    Illumination *light = &live->light;
    if (light->unbaked_share > 0 && light->mode == LIGHTING_BAKED)
        live_require(live, NEED_SAMPLING);
    if (!light->bake_job)
        return;
    const bool has_ended = bake_job_wait(light->bake_job, OVEN_ENDED, 0) == OVEN_ENDED;
    take_store(live, now_s);
    if (!has_ended)
        return;
    if (*bake_job_report(light->bake_job)->trouble.message)
        live_say(live, true, "%s", bake_job_report(light->bake_job)->trouble.message);
    bake_job_stop(light->bake_job);
    light->bake_job = NULL;
}

void live_apply_light(Live *live, double now_s) {
    Illumination *light = &live->light;
    const LightStore *store = light->mode == LIGHTING_BAKED ? live->document->store : NULL;
    light->unbaked_share = store ? smoothstep(0, (float)FADE_S, (float)(light->fade_ends_s - now_s)) : 0;
    renderer_set_light(&live->renderer, light->mode, store, light->unbaked_share);
}

void live_choose_light(Live *live) {
    Illumination *light = &live->light;
    Document *document = live->document;
    light->mode = light_mode_for(document, light->chosen);
    live_require(live, NEED_SAMPLING);
    live->is_prepared = false;
    if (light->mode != LIGHTING_BAKED || light->bake_job || document->store)
        return;
    Error error;
    light->bake_job = bake_job_start(&document->world, live->context, true, &error);
    if (!light->bake_job || !bake_holds_all(&document->world))
        live_say(live, !light->bake_job, "%s", light->bake_job ? BAKE_TOO_LARGE : error.message);
    if (light->bake_job && bake_job_wait(light->bake_job, OVEN_BAKING, CACHE_WAIT_S) == OVEN_ENDED)
        take_store(live, clock_now_s() - FADE_S);
}

void live_drop_light(Live *live) {
    bake_job_stop(live->light.bake_job);
    live->light.bake_job = NULL;
}

void live_cycle_light(Live *live) {
    Illumination *light = &live->light;
    light->chosen = light->mode == LIGHTING_PATH ? LIGHTING_DIRECT : light->mode + 1;
    live_say(live, false, "light: %s", LIGHT_MODE_NAMES[light->chosen]);
    if (light->bake_job) { /* an unfinished bake would take half of the time, for light that is not shown */
        live_drop_light(live);
        light_store_free(live->document->store);
        live->document->store = NULL;
    }
    live_choose_light(live);
}

void live_step_exposure(Live *live, int direction) {
    const float stops = clamp_f(live->light.stops + 0.5F * (float)direction, -MOST_STOPS, MOST_STOPS);
    live->light.stops = stops;
    document_expose(live->document, stops);
    live_say(live, false, "exposure: %+.1f stops", (double)stops);
    live_require(live, NEED_SAMPLING);
}
