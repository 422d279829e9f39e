/* Where the viewer stands, and the scene's tour. */
#pragma once

#include "scene/motion.h"

typedef struct Pose {
    Vec3 position, look_at;
    float fov; /* vertical, in degrees */
} Pose;

typedef enum Steering { STEERING_WALK, STEERING_ORBIT } Steering;

typedef struct Camera {
    Pose start;
    Track path; /* may have no keys */
    Steering steering;
    float speed; /* of walking, in units a second */
} Camera;

/* Follows the path or, without one, circles `look_at` once in 20 s. With `repeat`, a path that ends starts over. */
Pose camera_tour(const Camera *camera, double time_s, bool repeat);

/* How long the tour takes, once through. */
double camera_tour_length_s(const Camera *camera);
