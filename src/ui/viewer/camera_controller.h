/* Steers the camera from key presses and the mouse. It reads no clock.
 *
 * Terminals send no key release, only a press, a pause of 250 to 600 ms, and then repeats. So a press moves gently for
 * as long as that pause has been seen to last, repeats move at full speed, and every change of speed is eased. */
#pragma once

#include "scene/camera.h"

typedef enum Axis {
    AXIS_WALK,   /* walking: level, forward. In orbit: up and over */
    AXIS_TURN,   /* to the right */
    AXIS_FLY,    /* along the line of sight */
    AXIS_STRAFE, /* to the right */
    AXIS_RISE,
    AXIS_TILT, /* upward */
    AXIS_ZOOM, /* in */
    AXIS_COUNT,
} Axis;

typedef struct Throttle {
    float target, speed; /* as shares of full speed */
    float last_direction;
    double pressed_s, until_s;
    double gap_before_s; /* between the last press and the one before it */
    bool repeating;
    bool carried; /* its key is taken to be down still, though another has taken over the repeating */
} Throttle;

typedef struct CameraController {
    Steering steering;
    bool is_parallel; /* the projection, in which only the field of view can zoom */
    float speed;
    Vec3 position;
    float yaw, pitch; /* radians; yaw 0 looks along -Z */
    float distance;   /* to the point looked at, which is the pivot in orbit */
    float fov;
    Pose pose;
    Throttle throttles[AXIS_COUNT];
    Vec2 drag_left; /* mouse motion that has yet to be eased in */
    Vec2 pan_left;
    float zoom_left;
    Vec3 pivot_left; /* of its way to a new place */
    float roll_left; /* steering levels a camera that came with a roll */
    double repeat_delay_s;
    double time_s;
} CameraController;

CameraController controller_start(const Camera *camera, double now_s);

/* Jumps there, and stops. */
void controller_place(CameraController *controller, Pose pose);

/* `direction` is 1 or -1. */
void controller_press(CameraController *controller, Axis axis, float direction, double now_s);

/* In heights of the picture, right and down. */
void controller_drag(CameraController *controller, Vec2 amount, bool pan);
void controller_scroll(CameraController *controller, float notches_in);

/* Turns on the spot to face that point, and orbits it from then on. */
void controller_pivot(CameraController *controller, Vec3 point);

bool controller_is_moving(const CameraController *controller);

/* Walking, and not flying, which passes through things. */
bool controller_is_on_foot(const CameraController *controller);

/* Moves the camera, and keeps its direction and speed. */
void controller_shift(CameraController *controller, Vec3 position);

/* Brings `pose` up to that time. */
void controller_advance(CameraController *controller, double now_s);
