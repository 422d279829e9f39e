#include "app/pilot.h"
#include "support/check.h"

static const Camera WALKER = {.start = {{0, 2, 10}, {0, 1, 0}, 50}, .speed = 4};
static const Camera ORBITER = {.start = {{0, 0, 10}, {0, 0, 0}, 50}, .steering = STEERING_ORBIT, .speed = 4};

static void coast(Pilot *pilot) {
    for (int frame = 0; pilot_is_moving(pilot); frame++) {
        assert_true(frame < 45);
        pilot_advance(pilot, pilot->time_s + 1.0 / 30);
    }
}

/* Holds a key for two seconds. Fails if the camera ever slows, or speeds up with a jerk. */
static void hold(Pilot *pilot, Axis axis, double delay_s, bool must_be_smooth) {
    const double start_s = pilot->time_s;
    double next_press_s = start_s;
    float step_before = 0;
    for (int frame = 1; frame <= 60; frame++) {
        while (next_press_s < start_s + frame / 30.0) {
            pilot_press(pilot, axis, 1, next_press_s);
            next_press_s += next_press_s == start_s ? delay_s : 0.04;
        }
        const Vec3 before = pilot->pose.position;
        pilot_advance(pilot, start_s + frame / 30.0);
        const float step = vec3_length(vec3_sub(pilot->pose.position, before));
        CHECK(!must_be_smooth || (step > 0 && step >= step_before - 1e-4F && step - step_before < 0.04F),
              "frame %d: %g after %g", frame, step, step_before);
        step_before = step;
    }
}

TEST(a_held_key_moves_smoothly_through_the_pause_before_repeats) {
    for (int delay_ms = 250; delay_ms <= 600; delay_ms += 50) {
        Pilot pilot = pilot_start(&WALKER, 100);
        hold(&pilot, AXIS_WALK, delay_ms / 1e3, true);
        coast(&pilot);
        assert_near(pilot.repeat_delay_s, delay_ms / 1e3, 1e-6);
        hold(&pilot, AXIS_WALK, delay_ms / 1e3, true);
        assert_near(pilot.pose.position.y, 2, 1e-5); /* though it looks down */
        assert_true(pilot.pose.position.z < 0);
    }
}

TEST(flying_follows_the_line_of_sight_and_turning_stays_put) {
    Pilot pilot = pilot_start(&WALKER, 100);
    hold(&pilot, AXIS_FLY, 0.3, true);
    coast(&pilot);
    const Vec3 position = pilot.pose.position;
    assert_near((2 - position.y) / (10 - position.z), 0.1, 1e-4);
    pilot_press(&pilot, AXIS_TURN, 1, pilot.time_s);
    coast(&pilot);
    assert_true(vec3_equal(pilot.pose.position, position) && pilot.pose.look_at.x > 1);
}

TEST(a_walk_goes_on_while_a_second_key_turns) {
    Pilot pilot = pilot_start(&WALKER, 100);
    hold(&pilot, AXIS_WALK, 0.3, true);
    hold(&pilot, AXIS_TURN, 0.3, false);
    assert_true(pilot.pose.position.x > 3);
    coast(&pilot);
}

TEST(an_orbit_keeps_its_pivot_and_the_wheel_closes_in) {
    Pilot pilot = pilot_start(&ORBITER, 100);
    hold(&pilot, AXIS_TURN, 0.3, false);
    assert_true(pilot.pose.position.x > 0);
    pilot_drag(&pilot, (Vec2){0.3F, 9}, false);
    coast(&pilot);
    assert_near(vec3_length(pilot.pose.look_at), 0, 1e-3);
    assert_near(pilot.pose.position.y, 10, 0.01); /* and it stops short of going over the top */
    pilot_scroll(&pilot, 5);
    coast(&pilot);
    assert_near(vec3_length(pilot.pose.position), 10 * exp(-0.6), 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_held_key_moves_smoothly_through_the_pause_before_repeats),
        cmocka_unit_test(flying_follows_the_line_of_sight_and_turning_stays_put),
        cmocka_unit_test(a_walk_goes_on_while_a_second_key_turns),
        cmocka_unit_test(an_orbit_keeps_its_pivot_and_the_wheel_closes_in),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
