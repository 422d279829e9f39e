#include "app/pilot.h"

static const float FIRST_PRESS_SPEED = 0.3F;
static const double REPEAT_GAP_S = 0.12; /* the longest between repeats: they come 10 to 40 times a second */
static const double LONGEST_DELAY_S = 0.7;
static const double TAKEOVER_S = 0.05; /* a key pressed this soon after another's repeat finds it still down */
static const float EASE_S = 0.08F;
static const float TURN_PER_S = 1.25F; /* radians */
static const float ZOOM_PER_S = 1;     /* in natural logarithms, as is a notch */
static const float ZOOM_A_NOTCH = 0.12F;
static const float STEEPEST = 1.5606F; /* just short of straight up */

void pilot_place(Pilot *pilot, Pose pose) {
    const Vec3 view = vec3_sub(pose.look_at, pose.position);
    const float level = hypotf(view.x, view.z);
    *pilot = (Pilot){.steering = pilot->steering,
                     .speed = pilot->speed,
                     .position = pose.position,
                     .yaw = level > 0 ? atan2f(view.x, -view.z) : 0,
                     .pitch = atan2f(view.y, level),
                     .distance = max_f(vec3_length(view), 1e-9F),
                     .fov = pose.fov,
                     .pose = pose,
                     .repeat_delay_s = pilot->repeat_delay_s,
                     .time_s = pilot->time_s};
}

Pilot pilot_start(const Camera *camera, double now_s) {
    Pilot pilot = {.steering = camera->steering, .speed = camera->speed, .repeat_delay_s = 0.6, .time_s = now_s};
    pilot_place(&pilot, camera->start);
    return pilot;
}

bool pilot_is_moving(const Pilot *pilot) {
    bool moving = pilot->zoom_left != 0 || pilot->drag_left.x != 0 || pilot->drag_left.y != 0 ||
                  pilot->pan_left.x != 0 || pilot->pan_left.y != 0 || vec3_magnitude(pilot->pivot_left) != 0;
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        moving |= pilot->throttles[axis].target != 0 || pilot->throttles[axis].speed != 0;
    return moving;
}

/* Only the last key pressed repeats. So that one can walk and turn at once, the walk goes on while the turn does. */
static void carry_others(Pilot *pilot, Axis axis, bool is_new, double now_s) {
    for (Axis other = 0; other < AXIS_COUNT; other++) {
        Throttle *throttle = &pilot->throttles[other];
        const bool may_carry =
            (other == AXIS_WALK || other == AXIS_FLY) && other != axis && axis != AXIS_WALK && axis != AXIS_FLY;
        if (is_new)
            throttle->carried =
                may_carry && throttle->target != 0 &&
                (throttle->carried || (throttle->repeating && now_s - throttle->pressed_s < TAKEOVER_S));
        if (throttle->carried)
            throttle->until_s = pilot->throttles[axis].until_s;
    }
}

void pilot_press(Pilot *pilot, Axis axis, float direction, double now_s) {
    Throttle *throttle = &pilot->throttles[axis];
    const double gap_s = now_s - throttle->pressed_s;
    const bool same_way = throttle->last_direction == direction;
    const bool repeats = same_way && gap_s < REPEAT_GAP_S;
    /* Only a run of repeats shows that the gap before it was the keyboard's delay, and not a second tap. */
    if (repeats && !throttle->repeating && throttle->gap_before_s > 0.15 && throttle->gap_before_s < LONGEST_DELAY_S)
        pilot->repeat_delay_s = throttle->gap_before_s;
    throttle->gap_before_s = same_way ? gap_s : HUGE_VAL;
    throttle->last_direction = direction;
    throttle->repeating = repeats;
    throttle->pressed_s = now_s;
    throttle->target = direction * (repeats ? 1 : FIRST_PRESS_SPEED);
    throttle->until_s = now_s + (repeats ? REPEAT_GAP_S : pilot->repeat_delay_s + 0.03);
    carry_others(pilot, axis, !repeats, now_s);
}

void pilot_drag(Pilot *pilot, Vec2 amount, bool pan) {
    Vec2 *left = pan ? &pilot->pan_left : &pilot->drag_left;
    *left = (Vec2){left->x + amount.x, left->y + amount.y};
}

void pilot_scroll(Pilot *pilot, float notches_in) {
    pilot->zoom_left += notches_in * ZOOM_A_NOTCH;
}

void pilot_pivot(Pilot *pilot, Vec3 point) {
    pilot->steering = STEERING_ORBIT;
    pilot->pivot_left = vec3_sub(point, pilot->pose.look_at);
}

/* Takes a share of what is left, or all of it once that is too little to see. */
static float ease_in(float *left, float share) {
    const float taken = fabsf(*left) < 1e-3F ? *left : *left * share;
    *left -= taken;
    return taken;
}

static Vec3 forward_of(const Pilot *pilot) {
    return vec3(sinf(pilot->yaw) * cosf(pilot->pitch), sinf(pilot->pitch), -cosf(pilot->yaw) * cosf(pilot->pitch));
}

bool pilot_is_on_foot(const Pilot *pilot) {
    const Throttle *throttles = pilot->throttles;
    return pilot->steering == STEERING_WALK && throttles[AXIS_WALK].speed != 0 && throttles[AXIS_FLY].speed == 0;
}

void pilot_shift(Pilot *pilot, Vec3 position) {
    pilot->position = position;
    pilot->pose = (Pose){position, vec3_along(position, forward_of(pilot), pilot->distance), pilot->fov};
}

static Vec3 right_of(const Pilot *pilot) {
    return vec3(cosf(pilot->yaw), 0, sinf(pilot->yaw));
}

static void turn(Pilot *pilot, float right, float up) {
    pilot->yaw = remainderf(pilot->yaw + right, 2 * PI);
    pilot->pitch = clamp_f(pilot->pitch + up, -STEEPEST, STEEPEST);
}

/* `moved` is seconds at full speed along each axis. */
static void walk(Pilot *pilot, const float moved[AXIS_COUNT], Vec2 drag, Vec2 pan, float zoom) {
    const float lens = min_f(1, pilot->fov / 50); /* zoomed in, turning is finer */
    turn(pilot, moved[AXIS_TURN] * TURN_PER_S * lens + drag.x * radians(pilot->fov),
         moved[AXIS_TILT] * TURN_PER_S * lens - drag.y * radians(pilot->fov));
    const Vec3 right = right_of(pilot);
    Vec3 step = vec3_scale(forward_of(pilot), moved[AXIS_FLY]);
    step = vec3_along(step, vec3(right.z, 0, -right.x), moved[AXIS_WALK]);
    step = vec3_along(step, right, moved[AXIS_STRAFE] - pan.x);
    step.y += 0.6F * moved[AXIS_RISE] + pan.y;
    pilot->position = vec3_along(pilot->position, step, pilot->speed);
    if (zoom != 0)
        pilot->fov = clamp_f(pilot->fov * expf(-zoom), 2, 130);
}

static void orbit(Pilot *pilot, const float moved[AXIS_COUNT], Vec2 drag, Vec2 pan, float zoom) {
    Vec3 pivot = vec3_along(pilot->position, forward_of(pilot), pilot->distance);
    turn(pilot, drag.x * 2.5F - moved[AXIS_TURN] * TURN_PER_S,
         (moved[AXIS_TILT] - moved[AXIS_WALK]) * TURN_PER_S * 0.7F - drag.y * 2);
    const float view_height = 2 * pilot->distance * tanf(radians(pilot->fov) / 2);
    pivot = vec3_along(pivot, right_of(pilot), (0.6F * moved[AXIS_STRAFE] - pan.x) * view_height);
    pivot = vec3_along(pivot, vec3_cross(right_of(pilot), forward_of(pilot)),
                       (0.6F * moved[AXIS_RISE] + pan.y) * view_height);
    const float nearest = 1e-4F * vec3_magnitude(pivot) + 1e-6F;
    pilot->distance = clamp_f(pilot->distance * expf(-zoom - moved[AXIS_FLY] * ZOOM_PER_S), nearest, 1e12F);
    pilot->position = vec3_along(pivot, forward_of(pilot), -pilot->distance);
}

static void move_pivot(Pilot *pilot, float share) {
    const bool is_near = vec3_length(pilot->pivot_left) < 1e-3F * pilot->distance;
    const Vec3 step = vec3_scale(pilot->pivot_left, is_near ? 1 : share);
    const Vec3 view = vec3_along(step, forward_of(pilot), pilot->distance);
    pilot->pivot_left = vec3_sub(pilot->pivot_left, step);
    pilot->yaw = atan2f(view.x, -view.z);
    pilot->pitch = atan2f(view.y, hypotf(view.x, view.z));
    pilot->distance = max_f(vec3_length(view), 1e-9F);
}

void pilot_advance(Pilot *pilot, double now_s) {
    const float step_s = clamp_f((float)(now_s - pilot->time_s), 0, 0.25F); /* after a stall, it does not leap */
    pilot->time_s = now_s;
    if (!pilot_is_moving(pilot))
        return;
    const float share = 1 - expf(-step_s / EASE_S);
    float moved[AXIS_COUNT];
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        Throttle *throttle = &pilot->throttles[axis];
        if (now_s > throttle->until_s)
            throttle->target = 0;
        throttle->speed = lerp(throttle->speed, throttle->target, share);
        if (throttle->target == 0 && fabsf(throttle->speed) < 0.01F)
            throttle->speed = 0;
        moved[axis] = throttle->speed * step_s;
    }
    const Vec2 drag = {ease_in(&pilot->drag_left.x, share), ease_in(&pilot->drag_left.y, share)};
    const Vec2 pan = {ease_in(&pilot->pan_left.x, share), ease_in(&pilot->pan_left.y, share)};
    const float zoom = ease_in(&pilot->zoom_left, share) + moved[AXIS_ZOOM] * ZOOM_PER_S;
    if (vec3_magnitude(pilot->pivot_left) != 0)
        move_pivot(pilot, share);
    (pilot->steering == STEERING_ORBIT ? orbit : walk)(pilot, moved, drag, pan, zoom);
    pilot_shift(pilot, pilot->position);
}
