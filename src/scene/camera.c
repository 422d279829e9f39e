#include "scene/camera.h"

static const double CIRCLE_S = 20;

double camera_tour_length_s(const Camera *camera) {
    const Track *path = &camera->path;
    if (path->count < 2)
        return CIRCLE_S;
    return (double)(path->keys[path->count - 1].time_s - (path->loops ? path->keys[0].time_s : 0));
}

Pose camera_tour(const Camera *camera, double time_s, bool repeat) {
    const double lap_s = fmod(time_s, camera_tour_length_s(camera));
    if (camera->path.count > 0) {
        const Keyframe key = track_at(&camera->path, repeat ? lap_s : time_s);
        return (Pose){key.values[KEY_POSITION], key.values[KEY_LOOK_AT],
                      .fov = clamp_f(key.values[KEY_FOV].x, 0.01F, 179)};
    }
    Pose pose = camera->start;
    if (lap_s > 0) {
        const Affine turn = affine_rotation(vec3(0, 2 * PI * (float)(lap_s / CIRCLE_S), 0));
        pose.position = vec3_add(pose.look_at, affine_vector(&turn, vec3_sub(pose.position, pose.look_at)));
    }
    return pose;
}
