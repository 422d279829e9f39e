/* The governor, on simulated machines. */
#include "base/random.h"
#include "render/governor.h"
#include "support/check.h"

enum { POINTS = 640 * 384 };

typedef struct Machine {
    double ray_s, overhead_s, noise;
} Machine;

typedef struct Result {
    double rays, late_share;
} Result;

static Result run(Governor *governor, Machine machine, int frames) {
    static Random random = {1, 0};
    const double period_s = 1.0 / 30;
    Result result = {0};
    for (int frame = 0; frame < frames; frame++) {
        const Budget budget = governor_budget(governor, POINTS, period_s, 0);
        const double slowness = 1 + machine.noise * random_between(&random, 0, 1);
        const double sampling_s = (double)budget.rays * machine.ray_s * slowness;
        const double total_s = sampling_s + machine.overhead_s * slowness;
        governor_observe(governor, (FrameCost){budget.rays, sampling_s, total_s, 0, budget.rays >= POINTS}, period_s);
        result.rays += (double)budget.rays / frames;
        result.late_share += (total_s > period_s) / (double)frames;
    }
    return result;
}

TEST(a_faster_machine_gets_more_rays_at_the_same_rate) {
    double rays_before = 0;
    for (int speed = 1; speed <= 16; speed *= 2) {
        const Machine machine = {2e-6 / speed, 12e-3 / speed, 0.1};
        Governor governor = governor_start();
        run(&governor, machine, 30);
        const Result result = run(&governor, machine, 300);
        assert_near(result.late_share, 0, 0);
        assert_true(result.rays > 1.9 * rays_before);
        assert_true(result.rays * machine.ray_s + machine.overhead_s > 0.6 / 30);
        rays_before = result.rays;
    }
}

TEST(a_busy_spell_coarsens_the_picture_and_then_passes) {
    const Machine quiet = {3e-7, 3e-3, 0.05};
    const Machine busy = {6e-7, 6e-3, 1};
    Governor governor = governor_start();
    run(&governor, quiet, 30);
    const double rays = run(&governor, quiet, 30).rays;
    run(&governor, busy, 10);
    const Result under_load = run(&governor, busy, 600);
    assert_true(under_load.late_share < 0.05 && under_load.rays < rays / 2);
    run(&governor, quiet, 300);
    assert_near(run(&governor, quiet, 30).rays, rays, rays * 0.05);
}

/* The shares of the frames that had a ray for every pixel, and that were late, where choosing triples a ray's cost. */
static Result run_adaptive(double dense_ray_s, double tracing_over_dense) {
    const double period_s = 1.0 / 30;
    Governor governor = governor_start();
    Result result = {0};
    for (int frame = 0; frame < 200; frame++) {
        const size_t rays = min_size(governor_budget(&governor, POINTS, period_s, 0).rays, POINTS);
        const bool is_dense = rays == POINTS;
        const double tracing_s = (double)rays * dense_ray_s * (is_dense ? 1 : tracing_over_dense);
        const double total_s = is_dense ? tracing_s : 3 * tracing_s;
        governor_observe(&governor, (FrameCost){rays, total_s, total_s, total_s - tracing_s, is_dense}, period_s);
        result.rays += is_dense / 200.0;
        result.late_share += (total_s > period_s) / 200.0;
    }
    return result;
}

TEST(every_pixel_gets_a_ray_when_that_fits_and_a_wrong_guess_is_not_repeated) {
    const Result fits = run_adaptive(0.025 / POINTS, 2);
    assert_true(fits.rays > 0.95 && fits.late_share == 0);
    const Result too_slow = run_adaptive(0.04 / POINTS, 1);
    assert_true(too_slow.rays < 0.01 && too_slow.late_share < 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_faster_machine_gets_more_rays_at_the_same_rate),
        cmocka_unit_test(a_busy_spell_coarsens_the_picture_and_then_passes),
        cmocka_unit_test(every_pixel_gets_a_ray_when_that_fits_and_a_wrong_guess_is_not_repeated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
