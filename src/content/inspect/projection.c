#include "content/inspect/projection.h"

#include "trace/camera_rays.h"

Projection projection_create(Pose pose, bool is_parallel, float aspect) {
    const CameraRays camera = camera_rays_create(pose, 1, 1, aspect);
    const float distance = max_f(vec3_length(vec3_sub(pose.look_at, pose.position)), 1e-9F);
    return (Projection){pose.position, camera.forward, camera.right,
                        camera.up,     distance,       {camera.step.x * distance, camera.step.y * distance},
                        is_parallel};
}

Ray projection_ray(const Projection *projection, Vec2 place) {
    const Vec3 aside = vec3_along(vec3_scale(projection->right, (place.x - 0.5F) * projection->size.x), projection->up,
                                  (0.5F - place.y) * projection->size.y);
    if (projection->is_parallel)
        return (Ray){vec3_add(projection->position, aside), projection->forward, RAY_T_MAX};
    return (Ray){projection->position, vec3_normalize(vec3_along(aside, projection->forward, projection->distance)),
                 RAY_T_MAX};
}

bool projection_place(const Projection *projection, Vec3 point, Vec2 *place_out) {
    const Vec3 offset = vec3_sub(point, projection->position);
    const float depth = vec3_dot(offset, projection->forward);
    if (depth <= 1e-4F * vec3_length(offset))
        return false;
    const float scale = projection->is_parallel ? 1 : projection->distance / depth;
    *place_out = (Vec2){0.5F + scale * vec3_dot(offset, projection->right) / projection->size.x,
                        0.5F - scale * vec3_dot(offset, projection->up) / projection->size.y};
    return true;
}
