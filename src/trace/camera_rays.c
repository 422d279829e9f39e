#include "trace/camera_rays.h"

#include "trace/kernel/camera.h"

CameraRays camera_rays_create(Pose pose, int width, int height, float pixel_aspect) {
    const Vec3 view = vec3_sub(pose.look_at, pose.position);
    const Vec3 forward = vec3_length(view) > 0 ? vec3_normalize(view) : vec3(0, 0, -1);
    const Vec3 level = vec3_cross(forward, vec3(0, 1, 0));
    const Vec3 level_right = vec3_length(level) > 1e-6F ? vec3_normalize(level) : vec3(1, 0, 0);
    const Vec3 right =
        vec3_along(vec3_scale(level_right, cosf(pose.roll)), vec3_cross(forward, level_right), sinf(pose.roll));
    const float step = 2 * tanf(radians(pose.fov) / 2) / (float)height;
    return (CameraRays){.position = pose.position,
                        .forward = forward,
                        .right = right,
                        .up = vec3_cross(right, forward),
                        .center = {(float)width / 2, (float)height / 2},
                        .step = {step * pixel_aspect, step}};
}

void camera_rays_set_lens(CameraRays *camera, Pose pose, Lens lens) {
    const float distance = vec3_length(vec3_sub(pose.look_at, pose.position));
    camera->parallel_scale = lens.is_parallel ? distance : 0;
    camera->focus = lens.focus > 0 ? lens.focus : distance;
    camera->lens_radius = lens.is_parallel || camera->focus == 0 ? 0 : lens.aperture / 2;
}

Ray camera_ray(const CameraRays *camera, Vec2 pixel) {
    const RayPacket rays = camera_cones(camera, (Lanes2){lanes_splat(pixel.x), lanes_splat(pixel.y)}, 1).axis;
    return (Ray){lanes3_lane(rays.origin, 0), lanes3_lane(rays.direction, 0), RAY_T_MAX};
}

bool camera_project(const CameraRays *camera, Vec3 offset, Vec2 *pixel_out) {
    const float depth = vec3_dot(offset, camera->forward);
    if (depth <= 1e-3F * vec3_length(offset))
        return false;
    const float scale = camera->parallel_scale > 0 ? camera->parallel_scale : depth;
    *pixel_out = (Vec2){camera->center.x + vec3_dot(offset, camera->right) / (scale * camera->step.x),
                        camera->center.y - vec3_dot(offset, camera->up) / (scale * camera->step.y)};
    return true;
}
