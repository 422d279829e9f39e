/* The live view's light: which kind it is, and the bake that goes on behind the frames. */
#include "app/live.h"
#include "base/clock.h"

static const double FADE_S = 0.6;
static const double CACHE_WAIT_S = 0.1; /* a bake that is found as soon as this is there from the first frame */

static void take_store(Live *live, double now_s) {
    Subject *subject = live->subject;
    LightStore *store = oven_take(live->light.oven);
    if (!store)
        return;
    if (!subject->store)
        live->light.fade_ends_s = now_s + FADE_S;
    light_store_free(subject->store);
    subject->store = store;
    if (live->light.mode == LIGHTING_BAKED)
        live_require(live, NEED_SAMPLING);
}

void live_tend_light(Live *live, double now_s) {
    Illumination *light = &live->light;
    if (light->unbaked_share > 0 && light->mode == LIGHTING_BAKED)
        live_require(live, NEED_SAMPLING);
    if (!light->oven)
        return;
    const bool has_ended = oven_wait(light->oven, OVEN_ENDED, 0) == OVEN_ENDED;
    take_store(live, now_s);
    if (!has_ended)
        return;
    if (*oven_report(light->oven)->trouble.message)
        live_say(live, true, "%s", oven_report(light->oven)->trouble.message);
    oven_stop(light->oven);
    light->oven = NULL;
}

void live_apply_light(Live *live, double now_s) {
    Illumination *light = &live->light;
    const LightStore *store = light->mode == LIGHTING_BAKED ? live->subject->store : NULL;
    light->unbaked_share = store ? smoothstep(0, (float)FADE_S, (float)(light->fade_ends_s - now_s)) : 0;
    renderer_set_light(&live->renderer, light->mode, store, light->unbaked_share);
}

void live_choose_light(Live *live) {
    Illumination *light = &live->light;
    Subject *subject = live->subject;
    light->mode = light_mode_for(subject, light->chosen);
    live_require(live, NEED_SAMPLING);
    live->is_prepared = false;
    if (light->mode != LIGHTING_BAKED || light->oven || subject->store)
        return;
    Error error;
    light->oven = oven_start(&subject->stage, live->context, true, &error);
    if (!light->oven || !bake_holds_all(&subject->stage))
        live_say(live, !light->oven, "%s", light->oven ? BAKE_TOO_LARGE : error.message);
    if (light->oven && oven_wait(light->oven, OVEN_BAKING, CACHE_WAIT_S) == OVEN_ENDED)
        take_store(live, clock_now_s() - FADE_S);
}

void live_drop_light(Live *live) {
    oven_stop(live->light.oven);
    live->light.oven = NULL;
}

void live_cycle_light(Live *live) {
    Illumination *light = &live->light;
    light->chosen = light->mode == LIGHTING_PATH ? LIGHTING_DIRECT : light->mode + 1;
    live_say(live, false, "light: %s", LIGHT_MODE_NAMES[light->chosen]);
    if (light->oven) { /* an unfinished bake would take half of the time, for light that is not shown */
        live_drop_light(live);
        light_store_free(live->subject->store);
        live->subject->store = NULL;
    }
    live_choose_light(live);
}

void live_step_exposure(Live *live, int direction) {
    const float stops = clamp_f(live->light.stops + 0.5F * (float)direction, -MOST_STOPS, MOST_STOPS);
    live->light.stops = stops;
    subject_expose(live->subject, stops);
    live_say(live, false, "exposure: %+.1f stops", (double)stops);
    live_require(live, NEED_SAMPLING);
}
