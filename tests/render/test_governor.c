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
        governor_observe(governor, (FrameCost){budget.rays, sampling_s, total_s, 0}, period_s);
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_faster_machine_gets_more_rays_at_the_same_rate),
        cmocka_unit_test(a_busy_spell_coarsens_the_picture_and_then_passes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
