#include "ui/viewer/camera_controller.h"

static const float FIRST_PRESS_SPEED = 0.3F;
static const double REPEAT_GAP_S = 0.12; /* the longest between repeats: they come 10 to 40 times a second */
static const double LONGEST_DELAY_S = 0.7;
static const double TAKEOVER_S = 0.05; /* a key pressed this soon after another's repeat finds it still down */
static const float EASE_S = 0.08F;
static const float TURN_PER_S = 1.25F; /* radians */
static const float ZOOM_PER_S = 1;     /* in natural logarithms, as is a notch */
static const float ZOOM_A_NOTCH = 0.12F;
static const float STEEPEST = 1.5606F; /* just short of straight up */

void controller_place(CameraController *controller, Pose pose) {
    const Vec3 view = vec3_sub(pose.look_at, pose.position);
    const float level = hypotf(view.x, view.z);
    *controller = (CameraController){.steering = controller->steering,
                                     .is_parallel = controller->is_parallel,
                                     .speed = controller->speed,
                                     .position = pose.position,
                                     .yaw = level > 0 ? atan2f(view.x, -view.z) : 0,
                                     .pitch = atan2f(view.y, level),
                                     .distance = max_f(vec3_length(view), 1e-9F),
                                     .fov = pose.fov,
                                     .pose = pose,
                                     .repeat_delay_s = controller->repeat_delay_s,
                                     .time_s = controller->time_s};
}

CameraController controller_start(const Camera *camera, double now_s) {
    CameraController controller = {
        .steering = camera->steering, .speed = camera->speed, .repeat_delay_s = 0.6, .time_s = now_s};
    controller_place(&controller, camera->start);
    return controller;
}

bool controller_is_moving(const CameraController *controller) {
    bool moving = controller->zoom_left != 0 || controller->drag_left.x != 0 || controller->drag_left.y != 0 ||
                  controller->pan_left.x != 0 || controller->pan_left.y != 0 ||
                  vec3_max_abs(controller->pivot_left) != 0 || controller->roll_left != 0;
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        moving |= controller->throttles[axis].target != 0 || controller->throttles[axis].speed != 0;
    return moving;
}

/* Only the last key pressed repeats. So that one can walk and turn at once, the walk goes on while the turn does. */
static void carry_others(CameraController *controller, Axis axis, bool is_new, double now_s) {
    for (Axis other = 0; other < AXIS_COUNT; other++) {
        Throttle *throttle = &controller->throttles[other];
        const bool may_carry =
            (other == AXIS_WALK || other == AXIS_FLY) && other != axis && axis != AXIS_WALK && axis != AXIS_FLY;
        if (is_new)
            throttle->carried =
                may_carry && throttle->target != 0 &&
                (throttle->carried || (throttle->repeating && now_s - throttle->pressed_s < TAKEOVER_S));
        if (throttle->carried)
            throttle->until_s = controller->throttles[axis].until_s;
    }
}

void controller_press(CameraController *controller, Axis axis, float direction, double now_s) {
    Throttle *throttle = &controller->throttles[axis];
    const double gap_s = now_s - throttle->pressed_s;
    const bool same_way = throttle->last_direction == direction;
    const bool repeats = same_way && gap_s < REPEAT_GAP_S;
    /* Only a run of repeats shows that the gap before it was the keyboard's delay, and not a second tap. */
    if (repeats && !throttle->repeating && throttle->gap_before_s > 0.15 && throttle->gap_before_s < LONGEST_DELAY_S)
        controller->repeat_delay_s = throttle->gap_before_s;
    throttle->gap_before_s = same_way ? gap_s : HUGE_VAL;
    throttle->last_direction = direction;
    throttle->repeating = repeats;
    throttle->pressed_s = now_s;
    throttle->target = direction * (repeats ? 1 : FIRST_PRESS_SPEED);
    throttle->until_s = now_s + (repeats ? REPEAT_GAP_S : controller->repeat_delay_s + 0.03);
    carry_others(controller, axis, !repeats, now_s);
}

void controller_drag(CameraController *controller, Vec2 amount, bool pan) {
    Vec2 *left = pan ? &controller->pan_left : &controller->drag_left;
    *left = (Vec2){left->x + amount.x, left->y + amount.y};
}

void controller_scroll(CameraController *controller, float notches_in) {
    controller->zoom_left += notches_in * ZOOM_A_NOTCH;
}

void controller_pivot(CameraController *controller, Vec3 point) {
    controller->steering = STEERING_ORBIT;
    controller->pivot_left = vec3_sub(point, controller->pose.look_at);
}

/* Takes a share of what is left, or all of it once that is too little to see. */
static float ease_in(float *left, float share) {
    const float taken = fabsf(*left) < 1e-3F ? *left : *left * share;
    *left -= taken;
    return taken;
}

static Vec3 forward_of(const CameraController *controller) {
    return vec3(sinf(controller->yaw) * cosf(controller->pitch), sinf(controller->pitch),
                -cosf(controller->yaw) * cosf(controller->pitch));
}

bool controller_is_on_foot(const CameraController *controller) {
    const Throttle *throttles = controller->throttles;
    return controller->steering == STEERING_WALK && throttles[AXIS_WALK].speed != 0 && throttles[AXIS_FLY].speed == 0;
}

void controller_shift(CameraController *controller, Vec3 position) {
    controller->position = position;
    controller->pose = (Pose){position, vec3_along(position, forward_of(controller), controller->distance),
                              controller->fov, controller->pose.roll};
}

static Vec3 right_of(const CameraController *controller) {
    return vec3(cosf(controller->yaw), 0, sinf(controller->yaw));
}

static void turn(CameraController *controller, float right, float up) {
    controller->yaw = remainderf(controller->yaw + right, 2 * PI);
    controller->pitch = up == 0 ? controller->pitch : clamp_f(controller->pitch + up, -STEEPEST, STEEPEST);
}

/* `moved` is seconds at full speed along each axis. */
static void walk(CameraController *controller, const float moved[AXIS_COUNT], Vec2 drag, Vec2 pan, float zoom) {
    const float fineness = min_f(1, controller->fov / 50); /* zoomed in, turning is finer */
    turn(controller, moved[AXIS_TURN] * TURN_PER_S * fineness + drag.x * radians(controller->fov),
         moved[AXIS_TILT] * TURN_PER_S * fineness - drag.y * radians(controller->fov));
    const Vec3 right = right_of(controller);
    Vec3 step = vec3_scale(forward_of(controller), moved[AXIS_FLY]);
    step = vec3_along(step, vec3(right.z, 0, -right.x), moved[AXIS_WALK]);
    step = vec3_along(step, right, moved[AXIS_STRAFE] - pan.x);
    step.y += 0.6F * moved[AXIS_RISE] + pan.y;
    controller->position = vec3_along(controller->position, step, controller->speed);
    if (zoom != 0)
        controller->fov = clamp_f(controller->fov * expf(-zoom), 2, 130);
}

static void orbit(CameraController *controller, const float moved[AXIS_COUNT], Vec2 drag, Vec2 pan, float zoom) {
    Vec3 pivot = vec3_along(controller->position, forward_of(controller), controller->distance);
    turn(controller, drag.x * 2.5F - moved[AXIS_TURN] * TURN_PER_S,
         (moved[AXIS_TILT] - moved[AXIS_WALK]) * TURN_PER_S * 0.7F - drag.y * 2);
    const float view_height = 2 * controller->distance * tanf(radians(controller->fov) / 2);
    pivot = vec3_along(pivot, right_of(controller), (0.6F * moved[AXIS_STRAFE] - pan.x) * view_height);
    pivot = vec3_along(pivot, vec3_cross(right_of(controller), forward_of(controller)),
                       (0.6F * moved[AXIS_RISE] + pan.y) * view_height);
    const float nearest = 1e-4F * vec3_max_abs(pivot) + 1e-6F;
    const float factor = expf(-zoom - moved[AXIS_FLY] * ZOOM_PER_S);
    if (!controller->is_parallel)
        controller->distance = clamp_f(controller->distance * factor, nearest, 1e12F);
    else if (factor != 1)
        controller->fov = clamp_f(2 * atanf(tanf(radians(controller->fov) / 2) * factor) / radians(1), 0.01F, 170);
    controller->position = vec3_along(pivot, forward_of(controller), -controller->distance);
}

static void move_pivot(CameraController *controller, float share) {
    const bool is_near = vec3_length(controller->pivot_left) < 1e-3F * controller->distance;
    const Vec3 step = vec3_scale(controller->pivot_left, is_near ? 1 : share);
    const Vec3 view = vec3_along(step, forward_of(controller), controller->distance);
    controller->pivot_left = vec3_sub(controller->pivot_left, step);
    controller->yaw = atan2f(view.x, -view.z);
    controller->pitch = atan2f(view.y, hypotf(view.x, view.z));
    controller->distance = max_f(vec3_length(view), 1e-9F);
}

void controller_advance(CameraController *controller, double now_s) {
    const float step_s = clamp_f((float)(now_s - controller->time_s), 0, 0.25F); /* after a stall, it does not leap */
    controller->time_s = now_s;
    if (!controller_is_moving(controller))
        return;
    const float share = 1 - expf(-step_s / EASE_S);
    float moved[AXIS_COUNT];
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        Throttle *throttle = &controller->throttles[axis];
        if (now_s > throttle->until_s)
            throttle->target = 0;
        throttle->speed = lerp(throttle->speed, throttle->target, share);
        if (throttle->target == 0 && fabsf(throttle->speed) < 0.01F)
            throttle->speed = 0;
        moved[axis] = throttle->speed * step_s;
    }
    const Vec2 drag = {ease_in(&controller->drag_left.x, share), ease_in(&controller->drag_left.y, share)};
    const Vec2 pan = {ease_in(&controller->pan_left.x, share), ease_in(&controller->pan_left.y, share)};
    const float zoom = ease_in(&controller->zoom_left, share) + moved[AXIS_ZOOM] * ZOOM_PER_S;
    ease_in(&controller->pose.roll, share);
    controller->roll_left = controller->pose.roll;
    if (vec3_max_abs(controller->pivot_left) != 0)
        move_pivot(controller, share);
    (controller->steering == STEERING_ORBIT ? orbit : walk)(controller, moved, drag, pan, zoom);
    controller_shift(controller, controller->position);
}
