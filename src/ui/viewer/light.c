/* The viewer's light: which kind it is, and the bake that goes on behind the frames. */
#include "base/clock.h"
#include "content/studio_lights.h"
#include "ui/viewer/viewer.h"

static const double FADE_S = 0.6;
static const double CACHE_WAIT_S = 0.1; /* a bake that is found as soon as this is there from the first frame */

void viewer_light_stop(ViewerLight *light) {
    job_stop((Job *)light->job);
    light->job = NULL;
}

void viewer_light_abandon(ViewerLight *light, Mode *mode) {
    if (!light->job)
        return;
    viewer_light_stop(light);
    light_store_free(mode->document->store);
    mode->document->store = NULL;
}

void viewer_light_update(ViewerLight *light, Mode *mode, double now_s) {
    Document *document = mode->document;
    Job *job = (Job *)light->job;
    const bool has_ended = job && job_wait(job, 0);
    LightStore *store = job ? job_take(job) : NULL;
    if (store) {
        light->fade_ends_s = document->store ? light->fade_ends_s : now_s + FADE_S;
        light_store_free(document->store);
        document->store = store;
    }
    if (store || light->unbaked_share > 0)
        pipeline_require(&mode->workspace->pipeline, NEED_RESTART);
    if (has_ended && *job->error.message)
        say_error(&mode->workspace->messages, "%s", job->error.message);
    if (has_ended)
        viewer_light_stop(light);
}

void viewer_light_apply(ViewerLight *light, const Document *document, double now_s, FrameView *view) {
    view->renderer = light->mode == LIGHTING_PATH ? &PATH_TRACER : &ADAPTIVE_TRACER;
    view->scene.store = light->mode == LIGHTING_BAKED ? document->store : NULL;
    view->scene.unbaked_share = light->unbaked_share =
        view->scene.store ? smoothstep(0, (float)FADE_S, (float)(light->fade_ends_s - now_s)) : 0;
}

void viewer_light_start(ViewerLight *light, Mode *mode) {
    Workspace *workspace = mode->workspace;
    const Document *document = mode->document;
    light->mode = document_light_mode(document, light->chosen);
    pipeline_require(&workspace->pipeline, NEED_RESTART);
    studio_aim_lights(&document->studio, &mode->document->world, document->studio.home);
    if (light->mode != LIGHTING_BAKED || document->store)
        return;
    Error error;
    light->job = bake_job_start(&document->world, workspace->settings->bake, pool_threads(workspace->pipeline.pool),
                                true, &error);
    if (!light->job) {
        say_error(&workspace->messages, "%s", error.message);
        return;
    }
    if (!bake_holds_all(&document->world))
        say(&workspace->messages, BAKE_TOO_LARGE);
    const double until_s = clock_now_s() + CACHE_WAIT_S;
    while (!light->job->job.progress.step && clock_now_s() < until_s && !job_wait(&light->job->job, 0.001))
        continue;
    viewer_light_update(light, mode, clock_now_s() - FADE_S);
}

void viewer_light_cycle(ViewerLight *light, Mode *mode) {
    light->chosen = light->mode == LIGHTING_PATH ? LIGHTING_DIRECT : light->mode + 1;
    if (document_light_mode(mode->document, light->chosen) != light->chosen)
        light->chosen = LIGHTING_PATH;
    say(&mode->workspace->messages, "light: %s", LIGHT_MODE_NAMES[light->chosen]);
    viewer_light_abandon(light, mode); /* it would take half of the time, for light that is not shown */
    viewer_light_start(light, mode);
}
