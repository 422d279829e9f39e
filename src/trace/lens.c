#include "trace/lens.h"

Lens lens_create(Pose pose, int width, int height, float point_aspect) {
    const Vec3 view = vec3_sub(pose.look_at, pose.position);
    const Vec3 forward = vec3_length(view) > 0 ? vec3_normalize(view) : vec3(0, 0, -1);
    const Vec3 level = vec3_cross(forward, vec3(0, 1, 0));
    const Vec3 right = vec3_length(level) > 1e-6F ? vec3_normalize(level) : vec3(1, 0, 0);
    const float step = 2 * tanf(radians(pose.fov) / 2) / (float)height;
    return (Lens){.position = pose.position,
                  .forward = forward,
                  .right = right,
                  .up = vec3_cross(right, forward),
                  .center = {(float)width / 2, (float)height / 2},
                  .step = {step * point_aspect, step}};
}

bool lens_project(const Lens *lens, Vec3 direction, Vec2 *point_out) {
    const float depth = vec3_dot(direction, lens->forward);
    if (depth <= 1e-3F * vec3_length(direction))
        return false;
    *point_out = (Vec2){lens->center.x + vec3_dot(direction, lens->right) / (depth * lens->step.x),
                        lens->center.y - vec3_dot(direction, lens->up) / (depth * lens->step.y)};
    return true;
}
