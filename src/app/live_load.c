/* Which subject the live view shows, and the change from one to another. */
#include <string.h>

#include "app/live.h"
#include "app/playlist.h"
#include "base/clock.h"
#include "base/file.h"

static const double FIRST_WAIT_S = 0.3; /* a load as quick as this, or its error, comes before the screen is taken */
static const double LATER_WAIT_S = 0.02;
static const double SILENT_S = 0.15; /* progress is not worth showing sooner */

static bool start_loading(Live *live, bool is_reload, Error *error) {
    Loading *loading = &live->loading;
    Request request = request_for(live->context, playlist_name(&live->context->options, live->turn));
    request.look = live->look;
    if (is_reload && live->document->kind == DOCUMENT_MODEL && live->document->name == request.name)
        request.up = live->up;
    else
        live->up = request.up;
    if (!is_reload)
        live->watch = watch_start(request.name);
    loader_cancel(loading->loader);
    *loading = (Loading){loader_start(request, pool_threads(live->context->pool), error), request.name, clock_now_s(),
                         is_reload};
    return loading->loader;
}

static bool poses_equal(Pose a, Pose b) {
    return vec3_equal(a.position, b.position) && vec3_equal(a.look_at, b.look_at) && a.fov == b.fov;
}

static void announce(Live *live) {
    const Scene *scene = &live->document->scene;
    const size_t files = live->context->options.scenes.count;
    if (scene->warning_count > 1)
        live_say(live, false, "%s (and %zu more: see raytty info)", scene->warnings[0], scene->warning_count - 1);
    else if (scene->warning_count == 1)
        live_say(live, false, "%s", scene->warnings[0]);
    else if (live->loading.is_reload)
        live_say(live, false, "reloaded %s", path_name(live->document->name));
    else if (files > 1)
        live_say(live, false, "%zu of %zu: %s", live->turn + 1, files, path_name(live->document->name));
    live->message_until_s += scene->warning_count ? 3 : 0;
}

/* A reload leaves the viewer in place, unless it is the camera that was edited. */
static void show(Live *live, Document *document) {
    const Camera *camera = &document->scene.camera;
    const Camera *old = &live->document->scene.camera;
    const bool is_same = live->loading.is_reload && live->document->name == document->name;
    const bool was_edited = document->kind != DOCUMENT_MODEL && !poses_equal(camera->start, old->start);
    if (!is_same || was_edited || camera->steering != old->steering)
        live->controller = controller_start(camera, clock_now_s());
    live->controller.speed = camera->speed;
    if (!is_same)
        live->scene_time_s = live->tour_time_s =
            live_awaits_first(live) ? (double)live->context->options.start / live->context->options.fps : 0;
    live_drop_light(live);
    lab_rescue(live); /* of any edits that were made while this was loading */
    if (is_same && document->workbench && live->document->workbench)
        workbench_keep_view(document->workbench, live->document->workbench);
    if (!is_same)
        live->light = (Illumination){.chosen = live->context->options.light, .stops = document->stops};
    document_free(live->document);
    live->document = document;
    document_expose(document, live->light.stops);
    live->scene_error = (Error){""};
    announce(live);
    lab_begin(live);
    live_choose_light(live);
}

static bool await_loader(Live *live, double longest_s, Error *error) {
    Loading *loading = &live->loading;
    if (!loading->loader || !loader_wait(loading->loader, longest_s))
        return true;
    Document *document = loader_finish(loading->loader, error);
    loading->loader = NULL;
    if (document) {
        show(live, document);
        return true;
    }
    /* The folder would crowd the place and the cause off a narrow screen. */
    const size_t folder = (size_t)(path_name(loading->name) - loading->name);
    error_format(&live->scene_error, "%s",
                 error->message + (strncmp(error->message, loading->name, folder) == 0 ? folder : 0));
    live->message_until_s = 0;
    live->discards_edits = false;
    return !live_awaits_first(live) || live->context->options.scenes.count > 1;
}

bool live_load_first(Live *live, Error *error) {
    const Options *options = &live->context->options;
    live->look = options->look;
    live->turn = playlist_first(options);
    live->document = document_load(request_for(live->context, NULL), error);
    if (!live->document)
        return false;
    live->controller = controller_start(&live->document->scene.camera, clock_now_s());
    return start_loading(live, false, error) && await_loader(live, FIRST_WAIT_S, error);
}

bool live_take_loaded(Live *live, Error *error) {
    return await_loader(live, 0, error);
}

static void load_later(Live *live, bool is_reload) {
    Error error;
    if (start_loading(live, is_reload, &live->scene_error))
        await_loader(live, LATER_WAIT_S, &error);
}

void live_check_file(Live *live) {
    const char *name = playlist_name(&live->context->options, live->turn);
    if (live->loading.loader || document_kind_of(name) == DOCUMENT_BUILTIN || !watch_has_changed(&live->watch, name))
        return;
    live->lab.file_has_changed = true;
    if (lab_has_edits(live))
        error_format(&live->scene_error, "%s has changed on disk; the edits here will be saved as a copy",
                     path_name(name));
    else
        load_later(live, true);
}

void live_step_scene(Live *live, int direction) {
    const size_t count = playlist_count(&live->context->options);
    live->turn = (size_t)((long)(live->turn + count) + direction) % count;
    load_later(live, false);
}

void live_cancel_loading(Live *live) {
    if (!live->loading.loader)
        return;
    loader_cancel(live->loading.loader);
    live->loading.loader = NULL;
    live->discards_edits = false;
    live->quitting |= live_awaits_first(live) && live->context->options.scenes.count <= 1;
    live_say(live, false, "cancelled");
}

bool live_describe_loading(const Live *live, double now_s, Error *text_out) {
    const Loading *loading = &live->loading;
    if (!loading->loader || now_s < loading->began_s + SILENT_S)
        return false;
    const Progress *progress = loader_progress(loading->loader);
    const char *step = progress->step;
    const int percent = progress->percent;
    error_format(text_out, "%s: %s", path_name(loading->name), step ? step : "reading");
    if (percent >= 0)
        error_format(text_out, "%s %d%%", text_out->message, percent);
    error_format(text_out, "%s, %.0f s; Esc cancels", text_out->message, now_s - loading->began_s);
    return true;
}

void live_rearrange(Live *live, bool turns) {
    Document *document = live->document;
    if (document->kind != DOCUMENT_MODEL) {
        live_say(live, false, "that key is for a model file");
        return;
    }
    if (turns)
        live->up = document->studio.up % (UP_AXIS_COUNT - 1) + 1;
    else
        live->look = (document->studio.look + 1) % LOOK_COUNT;
    live_drop_light(live);
    live->has_failed = !document_rearrange(document, live->up, live->look, live->context->pool, &live->scene_error);
    if (turns)
        live->controller = controller_start(&document->scene.camera, clock_now_s());
    live_say(live, false, turns ? "up: %s" : "look: %s", turns ? UP_NAMES[live->up] : LOOK_NAMES[live->look]);
    if (!live->has_failed)
        live_choose_light(live);
}
