/* Where the viewer stands, and the scene's tour. */
#pragma once

#include "scene/motion.h"

typedef struct Pose {
    Vec3 position, look_at;
    float fov;  /* vertical, in degrees */
    float roll; /* radians about the line of sight, by which the camera's top leans to its right */
} Pose;

/* Zeroed, it is a pinhole. */
typedef struct Lens {
    bool is_parallel; /* orthographic, at the scale that the point looked at has in perspective */
    float aperture;   /* its diameter */
    float focus;      /* the distance at which things are sharp; 0 for that of the point looked at */
} Lens;

typedef enum Steering { STEERING_WALK, STEERING_ORBIT } Steering;

typedef struct Camera {
    Pose start;
    Track path; /* may have no keys */
    Steering steering;
    float speed; /* of walking, in units a second */
    Lens lens;
} Camera;

/* Follows the path or, without one, circles `look_at` once in 20 s. With `repeat`, a path that ends starts over. */
Pose camera_tour(const Camera *camera, double time_s, bool repeat);

/* How long the tour takes, once through. */
double camera_tour_length_s(const Camera *camera);
