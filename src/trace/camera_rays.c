#include "trace/camera_rays.h"

CameraRays camera_rays_create(Pose pose, int width, int height, float point_aspect) {
    const Vec3 view = vec3_sub(pose.look_at, pose.position);
    const Vec3 forward = vec3_length(view) > 0 ? vec3_normalize(view) : vec3(0, 0, -1);
    const Vec3 level = vec3_cross(forward, vec3(0, 1, 0));
    const Vec3 right = vec3_length(level) > 1e-6F ? vec3_normalize(level) : vec3(1, 0, 0);
    const float step = 2 * tanf(radians(pose.fov) / 2) / (float)height;
    return (CameraRays){.position = pose.position,
                        .forward = forward,
                        .right = right,
                        .up = vec3_cross(right, forward),
                        .center = {(float)width / 2, (float)height / 2},
                        .step = {step * point_aspect, step}};
}

bool camera_project(const CameraRays *camera, Vec3 direction, Vec2 *point_out) {
    const float depth = vec3_dot(direction, camera->forward);
    if (depth <= 1e-3F * vec3_length(direction))
        return false;
    *point_out = (Vec2){camera->center.x + vec3_dot(direction, camera->right) / (depth * camera->step.x),
                        camera->center.y - vec3_dot(direction, camera->up) / (depth * camera->step.y)};
    return true;
}
