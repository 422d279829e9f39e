/* A pinhole camera over a picture. Picture coordinates are in points, from the top left corner. */
#pragma once

#include "scene/camera.h"

typedef struct CameraRays {
    Vec3 position, forward, right, up;
    Vec2 center;
    Vec2 step; /* the width and height of a point, at distance 1 */
} CameraRays;

/* `point_aspect` is a point's width over its height. */
CameraRays camera_rays_create(Pose pose, int width, int height, float point_aspect);

static inline Vec3 camera_ray_direction(const CameraRays *camera, Vec2 point) {
    const Vec3 across = vec3_along(camera->forward, camera->right, (point.x - camera->center.x) * camera->step.x);
    return vec3_normalize(vec3_along(across, camera->up, (camera->center.y - point.y) * camera->step.y));
}

/* Where a direction falls in the picture. False if it points behind the camera. */
bool camera_project(const CameraRays *camera, Vec3 direction, Vec2 *point_out);
