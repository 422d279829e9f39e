/* A pinhole camera over a picture. Picture coordinates are in points, from the top left corner. */
#pragma once

#include "scene/camera.h"

typedef struct Lens {
    Vec3 position, forward, right, up;
    Vec2 center;
    Vec2 step; /* the width and height of a point, at distance 1 */
} Lens;

/* `point_aspect` is a point's width over its height. */
Lens lens_create(Pose pose, int width, int height, float point_aspect);

static inline Vec3 lens_direction(const Lens *lens, Vec2 point) {
    const Vec3 across = vec3_along(lens->forward, lens->right, (point.x - lens->center.x) * lens->step.x);
    return vec3_normalize(vec3_along(across, lens->up, (lens->center.y - point.y) * lens->step.y));
}

/* Where a direction falls in the picture. False if it points behind the camera. */
bool lens_project(const Lens *lens, Vec3 direction, Vec2 *point_out);
