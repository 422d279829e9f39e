#include "ui/viewer/viewer.h"

#include <stdio.h>

#include "base/clock.h"
#include "sample/sampler.h"
#include "trace/obstacle.h"

/* A walk stops this long a walk short of a wall. */
static const float ARMS_LENGTH_S = 0.25F;
static const double READING_PERIOD_S = 0.5;

static FrameView scripted_view(Document *document, const Settings *settings, double time_s, bool repeats) {
    const Camera *camera = &document->scene.camera;
    const Pose pose = settings->tour ? camera_tour(camera, time_s, repeats) : camera->start;
    return (FrameView){settings->light == LIGHTING_PATH ? &PATH_TRACER : &ADAPTIVE_TRACER, settings->sampling,
                       settings->overlay, .scene = {&document->world, pose, time_s, document->store, 0}};
}

static bool cameras_match(const Camera *a, const Camera *b) {
    return vec3_equal(a->start.position, b->start.position) && vec3_equal(a->start.look_at, b->start.look_at) &&
           a->start.fov == b->start.fov;
}

/* A reload leaves the user in place, unless it is the camera that was edited. */
static void enter(Mode *mode, LoadReason reason, const Document *previous) {
    Viewer *viewer = (Viewer *)mode;
    const Settings *settings = mode->workspace->settings;
    const Document *document = mode->document;
    const Camera *camera = &document->scene.camera;
    const bool was_edited =
        previous && (camera->steering != previous->scene.camera.steering ||
                     (document->kind != DOCUMENT_MODEL && !cameras_match(camera, &previous->scene.camera)));
    if (reason == LOAD_OPEN || was_edited || (reason == LOAD_REARRANGE && viewer->up != document->studio.up))
        viewer->controller = controller_start(camera, clock_now_s());
    viewer->controller.speed = camera->speed;
    viewer->up = document->studio.up;
    if (!viewer->has_settings) {
        viewer->sampling = settings->sampling;
        viewer->overlay = settings->overlay;
        viewer->has_settings = true;
    }
    if (reason == LOAD_OPEN)
        viewer->light = (ViewerLight){.chosen = settings->light};
    viewer_light_start(&viewer->light, mode);
}

static void leave(Mode *mode) {
    viewer_light_stop(&((Viewer *)mode)->light);
}

static ModeActivity update(Mode *mode, double now_s) {
    Viewer *viewer = (Viewer *)mode;
    const Timeline *timeline = &mode->workspace->timeline;
    const Pipeline *pipeline = &mode->workspace->pipeline;
    viewer_light_update(&viewer->light, mode, now_s);
    const bool is_moving = controller_is_moving(&viewer->controller) ||
                           (!timeline->is_paused && (timeline->is_touring || mode->document->world.moves));
    if (pipeline->cost.rays > 0 && (!is_moving || now_s > viewer->sampled_s + READING_PERIOD_S)) {
        viewer->sampled = pipeline->frame.sampled;
        viewer->sampled_s = now_s;
    }
    return (ModeActivity){is_moving, viewer->light.job != NULL};
}

static FrameView advance(Mode *mode, FrameTime time) {
    Viewer *viewer = (Viewer *)mode;
    Document *document = mode->document;
    const Timeline *timeline = &mode->workspace->timeline;
    CameraController *controller = &viewer->controller;
    if (time.follows_rest)
        controller->time_s = time.now_s - time.period_s;
    if (timeline->is_touring)
        controller_place(controller, camera_tour(&document->scene.camera, timeline->tour_s, true));
    const Vec3 before = controller->position;
    controller_advance(controller, time.now_s);
    if (controller_is_on_foot(controller))
        controller_shift(controller, step_past_obstacles(&document->world, before, controller->position,
                                                         controller->speed * ARMS_LENGTH_S));
    FrameView view = {NULL, viewer->sampling, viewer->overlay,
                      .scene = {&document->world, controller->pose, timeline->scene_s}};
    viewer_light_apply(&viewer->light, document, time.now_s, &view);
    return view;
}

/* A star marks what was set by hand. */
static void draw(const Mode *mode, Hud *hud) {
    const Viewer *viewer = (const Viewer *)mode;
    const Sampling *sampling = &viewer->sampling;
    if (viewer->light.job)
        snprintf(hud->state, sizeof hud->state, "baking %d%%  ",
                 clamp_i(viewer->light.job->job.progress.percent, 0, 99));
    if (mode->workspace->hud != HUD_FULL)
        return;
    const size_t length = sampling->kind == SAMPLER_ADAPTIVE ? 0
                                                             : (size_t)snprintf(hud->detail, sizeof hud->detail, "  %s",
                                                                                SAMPLER_NAMES[sampling->kind]);
    if (sampling->kind <= SAMPLER_GRID)
        snprintf(hud->detail + length, sizeof hud->detail - length,
                 "  threshold %.2g%s  %d%s rays/region  %s  %s  %zu regions", (double)viewer->sampled.threshold,
                 sampling->threshold > 0 ? "*" : "", viewer->sampled.region_rays, sampling->region_rays ? "*" : "",
                 PATTERN_NAMES[sampling->pattern], FILL_NAMES[sampling->fill], viewer->sampled.regions);
}

const ModeType VIEWER_MODE = {
    .size = sizeof(Viewer),
    .scripted_view = scripted_view,
    .enter = enter,
    .leave = leave,
    .take_event = viewer_take_event,
    .bindings = VIEWER_BINDINGS,
    .update = update,
    .advance = advance,
    .draw = draw,
    .hints = {"arrows move  t tour  / scenes  ? keys  q quit", "arrows move  ? keys  q quit"},
    .mouse_help = "drag: look or orbit; right drag: pan; double click: set pivot",
};
