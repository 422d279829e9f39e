/* A camera over a picture. Picture coordinates are in pixels, from the top left corner. */
#pragma once

#include "accel/ray.h"
#include "scene/camera.h"

typedef struct CameraRays {
    Vec3 position, forward, right, up;
    Vec2 center;
    Vec2 step;            /* the width and height of a pixel, at distance 1 */
    float parallel_scale; /* 0 for perspective; else rays are parallel, and a pixel is as large as at this distance */
    float lens_radius;    /* 0 for a pinhole */
    float focus;          /* the distance of the plane that is sharp */
} CameraRays;

/* A pinhole. `pixel_aspect` is a pixel's width over its height. */
CameraRays camera_rays_create(Pose pose, int width, int height, float pixel_aspect);

/* `pose` is the one that the camera was made with. Parallel rays are always sharp. */
void camera_rays_set_lens(CameraRays *camera, Pose pose, Lens lens);

/* Through the middle of the lens. */
Ray camera_ray(const CameraRays *camera, Vec2 pixel);

static inline Vec3 camera_ray_direction(const CameraRays *camera, Vec2 pixel) {
    return camera_ray(camera, pixel).direction;
}

/* Where the point at that offset from the camera falls in the picture. False if it is behind the camera. */
bool camera_project(const CameraRays *camera, Vec3 offset, Vec2 *pixel_out);
