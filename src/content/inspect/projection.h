/* Between places in the picture and rays or points in the world. A place runs from 0 to 1 across the picture and down
 * it, so it means the same whether the picture is in cells or in a terminal's own pixels. */
#pragma once

#include "accel/ray.h"
#include "scene/camera.h"

typedef struct Projection {
    Vec3 position, forward, right, up;
    float distance; /* of the point looked at */
    Vec2 size;      /* the width and height of the view there */
    bool is_parallel;
} Projection;

/* `aspect` is the picture's width over its height. */
Projection projection_create(Pose pose, bool is_parallel, float aspect);

Ray projection_ray(const Projection *projection, Vec2 place);

/* False if the point is behind the camera. */
bool projection_place(const Projection *projection, Vec3 point, Vec2 *place_out);
