#include "support/check.h"
#include "ui/viewer/camera_controller.h"

static const Camera WALKER = {.start = {{0, 2, 10}, {0, 1, 0}, .fov = 50}, .speed = 4};
static const Camera ORBITER = {.start = {{0, 0, 10}, {0, 0, 0}, .fov = 50}, .steering = STEERING_ORBIT, .speed = 4};

static void coast(CameraController *controller) {
    for (int frame = 0; controller_is_moving(controller); frame++) {
        assert_true(frame < 45);
        controller_advance(controller, controller->time_s + 1.0 / 30);
    }
}

/* Holds a key for two seconds. Fails if the camera ever slows, or speeds up with a jerk. */
static void hold(CameraController *controller, Axis axis, double delay_s, bool must_be_smooth) {
    const double start_s = controller->time_s;
    double next_press_s = start_s;
    float step_before = 0;
    for (int frame = 1; frame <= 60; frame++) {
        while (next_press_s < start_s + frame / 30.0) {
            controller_press(controller, axis, 1, next_press_s);
            next_press_s += next_press_s == start_s ? delay_s : 0.04;
        }
        const Vec3 before = controller->pose.position;
        controller_advance(controller, start_s + frame / 30.0);
        const float step = vec3_length(vec3_sub(controller->pose.position, before));
        CHECK(!must_be_smooth || (step > 0 && step >= step_before - 1e-4F && step - step_before < 0.04F),
              "frame %d: %g after %g", frame, step, step_before);
        step_before = step;
    }
}

TEST(a_held_key_moves_smoothly_through_the_pause_before_repeats) {
    for (int delay_ms = 250; delay_ms <= 600; delay_ms += 50) {
        CameraController controller = controller_start(&WALKER, 100);
        hold(&controller, AXIS_WALK, delay_ms / 1e3, true);
        coast(&controller);
        assert_near(controller.repeat_delay_s, delay_ms / 1e3, 1e-6);
        hold(&controller, AXIS_WALK, delay_ms / 1e3, true);
        assert_near(controller.pose.position.y, 2, 1e-5); /* though it looks down */
        assert_true(controller.pose.position.z < 0);
    }
}

TEST(flying_follows_the_line_of_sight_and_turning_stays_put) {
    CameraController controller = controller_start(&WALKER, 100);
    hold(&controller, AXIS_FLY, 0.3, true);
    coast(&controller);
    const Vec3 position = controller.pose.position;
    assert_near((2 - position.y) / (10 - position.z), 0.1, 1e-4);
    controller_press(&controller, AXIS_TURN, 1, controller.time_s);
    coast(&controller);
    assert_true(vec3_equal(controller.pose.position, position) && controller.pose.look_at.x > 1);
}

TEST(a_walk_goes_on_while_a_second_key_turns) {
    CameraController controller = controller_start(&WALKER, 100);
    hold(&controller, AXIS_WALK, 0.3, true);
    hold(&controller, AXIS_TURN, 0.3, false);
    assert_true(controller.pose.position.x > 3);
    coast(&controller);
}

TEST(an_orbit_keeps_its_pivot_and_the_wheel_closes_in) {
    CameraController controller = controller_start(&ORBITER, 100);
    hold(&controller, AXIS_TURN, 0.3, false);
    assert_true(controller.pose.position.x > 0);
    controller_drag(&controller, (Vec2){0.3F, 9}, false);
    coast(&controller);
    assert_near(vec3_length(controller.pose.look_at), 0, 1e-3);
    assert_near(controller.pose.position.y, 10, 0.01); /* and it stops short of going over the top */
    controller_scroll(&controller, 5);
    coast(&controller);
    assert_near(vec3_length(controller.pose.position), 10 * exp(-0.6), 0.01);
}

TEST(a_rolled_camera_stays_so_until_the_least_steering_levels_it) {
    CameraController controller = controller_start(&ORBITER, 100);
    controller_place(&controller, (Pose){{0, 0, 10}, {0, 0, 0}, 50, .roll = 2});
    controller_advance(&controller, 100.1);
    assert_near(controller.pose.roll, 2, 0);
    controller_drag(&controller, (Vec2){0.002F, 0}, false);
    coast(&controller);
    assert_near(controller.pose.roll, 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_held_key_moves_smoothly_through_the_pause_before_repeats),
        cmocka_unit_test(flying_follows_the_line_of_sight_and_turning_stays_put),
        cmocka_unit_test(a_walk_goes_on_while_a_second_key_turns),
        cmocka_unit_test(an_orbit_keeps_its_pivot_and_the_wheel_closes_in),
        cmocka_unit_test(a_rolled_camera_stays_so_until_the_least_steering_levels_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
