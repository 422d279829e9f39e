#include "ui/viewer/viewer.h"

#include <stdio.h>

#include "base/clock.h"
#include "content/studio_camera.h"
#include "content/studio_lights.h"
#include "sample/sampler.h"
#include "trace/obstacle.h"

/* A walk stops this long a walk short of a wall. */
static const float ARMS_LENGTH_S = 0.25F;
static const double READING_PERIOD_S = 0.5;

static FrameView scripted_view(Document *document, const Settings *settings, double time_s, bool repeats) {
    const Camera *camera = &document->scene.camera;
    const Pose pose = settings->tour                     ? camera_tour(camera, time_s, repeats)
                      : document->studio.playback.camera ? studio_camera_at(&document->studio, time_s)
                                                         : camera->start;
    document->inspection.painter.eye = pose;
    if (!document->store)
        studio_aim_lights(&document->studio, &document->world, pose);
    return (FrameView){settings->light == LIGHTING_PATH ? &PATH_TRACER : &ADAPTIVE_TRACER, settings->sampling,
                       settings->overlay, .scene = {&document->world, pose, time_s, document->store, 0}};
}

static bool cameras_match(const Camera *a, const Camera *b) {
    return vec3_equal(a->start.position, b->start.position) && vec3_equal(a->start.look_at, b->start.look_at) &&
           a->start.fov == b->start.fov && a->start.roll == b->start.roll;
}

/* A model comes back as it was left. The command line's view is for the files that it names. */
static Viewpoint first_view_of(const Workspace *workspace, const Document *document) {
    const Loader *loader = &workspace->loader;
    const Bookmark *bookmark = loader_bookmark(loader, document->name);
    const bool is_given = playlist_was_given(&loader->playlist, loader->shown) && document->kind != DOCUMENT_EMPTY;
    return bookmark ? bookmark->view : is_given ? workspace->settings->viewpoint : (Viewpoint){0};
}

/* A reload keeps what has been hidden since the command line was read. */
static void enter_tools(Viewer *viewer, LoadReason reason, const Document *previous) {
    Workspace *workspace = viewer->mode.workspace;
    Inspection *inspection = &viewer->mode.document->inspection;
    Tools *tools = &viewer->tools;
    if (reason == LOAD_OPEN) {
        *tools = (Tools){.open = tools->open == TOOL_INFO ? TOOL_INFO : TOOL_NONE, .shows_axes = tools->shows_axes};
        viewer->first_view = first_view_of(workspace, viewer->mode.document);
        viewer->has_first_view = true;
    }
    if (previous) {
        tools->fault_number = 0;
        tools->measurement.count = 0;
        inspection_copy_parts(inspection, &previous->inspection);
    }
    const Section section = workspace->loader.arrangement.inspection.section;
    if (previous && !inspection_apply(inspection, section, workspace->pipeline.pool))
        say_error(&workspace->messages, "out of memory");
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
    const bool stays_parallel = reason != LOAD_OPEN && viewer->controller.is_parallel;
    if (reason == LOAD_OPEN || was_edited || (reason == LOAD_REARRANGE && viewer->up != document->studio.up))
        viewer->controller = controller_start(camera, clock_now_s());
    viewer->controller.is_parallel = stays_parallel;
    enter_tools(viewer, reason, previous);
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
    coloring_follow_flip(viewer);
}

static void leave(Mode *mode) {
    Viewer *viewer = (Viewer *)mode;
    Loader *loader = &mode->workspace->loader;
    viewer_light_stop(&viewer->light);
    if (mode->document != loader->document)
        inspection_copy_parts(&loader->document->inspection, &mode->document->inspection);
    if (mode->document->kind == DOCUMENT_MODEL && !viewer->first_view.kind)
        loader_keep_bookmark(loader,
                             (Bookmark){loader->document->name, mode->document->studio.up, view_present(viewer)});
}

static ModeActivity update(Mode *mode, double now_s) {
    Viewer *viewer = (Viewer *)mode;
    const Timeline *timeline = &mode->workspace->timeline;
    const Pipeline *pipeline = &mode->workspace->pipeline;
    if (viewer->has_first_view && pipeline->output) {
        if (viewer->first_view.kind)
            view_go_to(viewer, &viewer->first_view);
        else if (!controller_is_moving(&viewer->controller))
            view_go_home(viewer, viewer->first_view.is_parallel);
        viewer->has_first_view = false;
        viewer->first_view = (Viewpoint){0};
    }
    tools_update(viewer);
    viewer_light_update(&viewer->light, mode, now_s);
    const bool is_moving = controller_is_moving(&viewer->controller) ||
                           (!timeline->is_paused && (timeline->is_touring || mode->document->world.moves));
    if (pipeline->cost.rays > 0 && (!is_moving || now_s > viewer->sampled_s + READING_PERIOD_S)) {
        viewer->sampled = pipeline->frame.sampled;
        viewer->sampled_s = now_s;
    }
    return (ModeActivity){is_moving, .has_busy_job = viewer->light.job != NULL};
}

static FrameView advance(Mode *mode, FrameTime time) {
    Viewer *viewer = (Viewer *)mode;
    Document *document = mode->document;
    const Timeline *timeline = &mode->workspace->timeline;
    CameraController *controller = &viewer->controller;
    parts_apply_changes(viewer);
    if (time.follows_rest)
        controller->time_s = time.now_s - time.period_s;
    if (timeline->is_touring)
        controller_place(controller, camera_tour(&document->scene.camera, timeline->tour_s, true));
    playback_follow_camera(viewer, timeline->scene_s);
    const Vec3 before = controller->position;
    controller_advance(controller, time.now_s);
    if (controller_is_on_foot(controller))
        controller_shift(controller, step_past_obstacles(&document->world, before, controller->position,
                                                         controller->speed * ARMS_LENGTH_S));
    FrameView view = {NULL, viewer->sampling, viewer->overlay,
                      .scene = {&document->world, controller->pose, .time_s = timeline->scene_s}};
    viewer_light_apply(&viewer->light, document, time.now_s, &view);
    document->scene.camera.lens.is_parallel = controller->is_parallel;
    document->inspection.painter.eye = controller->pose;
    if (viewer->light.mode != LIGHTING_BAKED)
        studio_aim_lights(&document->studio, &document->world, controller->pose);
    tools_update(viewer);
    view.annotations = &viewer->tools.marks;
    return view;
}

/* A star marks what was set by hand. */
static void draw(const Mode *mode, Hud *hud) {
    const Viewer *viewer = (const Viewer *)mode;
    const Sampling *sampling = &viewer->sampling;
    tools_show(viewer, &(Panel){{hud->grid.columns, hud->grid.rows}, .hud = hud});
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
    .more_bindings = VIEWER_MORE_BINDINGS,
    .more_help = "3-7 views  8 size  Enter measure  | section  & parts  ! check",
    .update = update,
    .advance = advance,
    .draw = draw,
    .hints = {"arrows move  t tour  / scenes  : tools  ? keys  q quit", "arrows move  : tools  ? keys  q quit"},
    .mouse_help = "drag: look or orbit; right drag: pan; double click: set pivot",
};
