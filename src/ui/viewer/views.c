/* The standard views, and parallel projection. */
#include "ui/viewer/viewer.h"

float view_aspect(const Viewer *viewer) {
    const Output *output = viewer->mode.workspace->pipeline.output;
    return output ? picture_aspect(output->format) : 1;
}

Projection view_projection(const Viewer *viewer) {
    return projection_create(viewer->controller.pose, viewer->controller.is_parallel, view_aspect(viewer));
}

Viewpoint view_present(const Viewer *viewer) {
    return viewpoint_of_pose(viewer->controller.pose, viewer->controller.is_parallel,
                             &viewer->mode.document->inspection.model.frame);
}

void view_go_to(Viewer *viewer, const Viewpoint *viewpoint) {
    const Document *document = viewer->mode.document;
    CameraController *controller = &viewer->controller;
    controller->is_parallel = viewpoint->is_parallel;
    controller->steering = viewpoint->kind == VIEWPOINT_STANDARD ? STEERING_ORBIT : controller->steering;
    controller_place(controller, viewpoint_pose(viewpoint, &document->inspection.model.frame,
                                                document->scene.camera.start, view_aspect(viewer)));
    pipeline_require(&viewer->mode.workspace->pipeline, NEED_RESTART);
}

/* Its key again gives the view from the other side. */
void view_standard(Mode *mode, KeyPress press) {
    static const StandardView OPPOSITES[VIEW_COUNT] = {
        [VIEW_FRONT] = VIEW_BACK, [VIEW_RIGHT] = VIEW_LEFT, [VIEW_TOP] = VIEW_BOTTOM, [VIEW_ISO] = VIEW_ISO};
    Viewer *viewer = (Viewer *)mode;
    const Vec3 wanted = standard_view_direction(&mode->document->inspection.model.frame, (StandardView)press.argument);
    const bool is_there = vec3_dot(wanted, view_projection(viewer).forward) < -0.99999F;
    const StandardView view = is_there ? OPPOSITES[press.argument] : (StandardView)press.argument;
    view_go_to(viewer, &(Viewpoint){VIEWPOINT_STANDARD, view, .is_parallel = viewer->controller.is_parallel});
    mode->workspace->timeline.is_touring = false;
    viewer->tools.shows_axes = true;
    say(&mode->workspace->messages, "view: %s", VIEW_NAMES[view]);
}

/* A parallel view zooms by its field of view. Back in perspective, the camera moves so as to keep that scale. */
void view_toggle_parallel(Mode *mode, KeyPress press) {
    (void)press;
    CameraController *controller = &((Viewer *)mode)->controller;
    Pose pose = controller->pose;
    const float own_fov = mode->document->scene.camera.start.fov;
    if (controller->is_parallel && controller->steering == STEERING_ORBIT) {
        pose.position =
            vec3_lerp(pose.look_at, pose.position, tanf(radians(pose.fov) / 2) / tanf(radians(own_fov) / 2));
        pose.fov = own_fov;
    }
    controller->is_parallel = !controller->is_parallel;
    controller_place(controller, pose);
    say(&mode->workspace->messages, "projection: %s", controller->is_parallel ? "parallel" : "perspective");
    pipeline_require(&mode->workspace->pipeline, NEED_RESTART);
}
