/* A model file's own clips and cameras, in the viewer. */
#include "content/studio_camera.h"
#include "ui/viewer/viewer.h"

void view_go_home(Viewer *viewer, bool is_parallel) {
    Document *document = viewer->mode.document;
    if (document->kind == DOCUMENT_MODEL) {
        studio_fit_camera(&document->studio, view_aspect(viewer));
        studio_use_camera(&document->studio, document->studio.playback.camera);
        is_parallel |= document->scene.camera.lens.is_parallel;
    }
    view_go_to(viewer, &(Viewpoint){.is_parallel = is_parallel});
    viewer->followed = viewer->controller.pose;
}

static bool is_at_home(const Viewer *viewer) {
    const Pose *pose = &viewer->controller.pose;
    return !controller_is_moving(&viewer->controller) && vec3_equal(pose->position, viewer->followed.position) &&
           vec3_equal(pose->look_at, viewer->followed.look_at) && pose->fov == viewer->followed.fov;
}

bool playback_follows_camera(const Viewer *viewer) {
    return viewer->mode.document->studio.playback.camera > 0 && is_at_home(viewer);
}

void playback_follow_camera(Viewer *viewer, double time_s) {
    if (playback_follows_camera(viewer)) {
        viewer->followed = studio_camera_at(&viewer->mode.document->studio, time_s);
        controller_place(&viewer->controller, viewer->followed);
    }
}

/* The two choices as they now stand, for the next rearrangement to keep. */
static Playback *kept_playback(Mode *mode) {
    Playback *kept = &mode->workspace->loader.arrangement.playback;
    *kept = mode->document->studio.playback;
    return kept;
}

void playback_step_clip(Mode *mode, KeyPress press) {
    Workspace *workspace = mode->workspace;
    const Studio *studio = &mode->document->studio;
    if (studio->model.clips.count == 0) {
        say(&workspace->messages, "this has no clips of animation");
        return;
    }
    const ClipChoice clip = kept_playback(mode)->clip =
        clip_after(&studio->model, studio->playback.clip, press.direction);
    say(&workspace->messages, "clip: %s", clip_label(&studio->model, clip).text);
    workspace->timeline.scene_s = 0;
    ((Viewer *)mode)->has_first_view = is_at_home((Viewer *)mode); /* each clip is framed in its own way */
    Arrangement next = workspace->loader.arrangement;
    next.up = studio->up;
    mode_rearrange(mode, next);
}

void playback_next_camera(Mode *mode, KeyPress press) {
    (void)press;
    Workspace *workspace = mode->workspace;
    Studio *studio = &mode->document->studio;
    if (studio->model.cameras.count == 0) {
        say(&workspace->messages, "this has no cameras of its own");
        return;
    }
    studio->playback.camera = (studio->playback.camera + 1) % (studio->model.cameras.count + 1);
    say(&workspace->messages, "camera: %s", camera_label(&studio->model, kept_playback(mode)->camera).text);
    workspace->timeline.is_touring = false;
    view_go_home((Viewer *)mode, false);
}
