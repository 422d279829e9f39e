/* This build's frame rates over another's, each on its own built-in scenes.
 * Usage: OTHER_RAYTTY=PROGRAM bench_builds [SCENE...] */
#include <limits.h>

#include "base/scalar.h"
#include "support/check.h"
#include "support/scratch.h"

enum { ROUNDS = 2, MOMENTS = 3, FRAMES_APART = 210 };

static const char FULL[] = "--sampler full --samples 1 --threads 1 --light direct --pixels 640x384 --frames 3";

static double frame_ms(const char *program, const char *scene, const char *options, int start) {
    const Outcome outcome = shell("'%s' bench --json %s --start %d '%s'", program, options, start, scene);
    CHECK(outcome.status == 0, "%s", outcome.err);
    return json_number(outcome.out, "frame_ms_p50");
}

/* At a few moments of the tour the two take turns, and each counts with its best time. */
static double speedup(const char *other, const char *scene, const char *own_options, const char *other_options) {
    double own_ms = 0;
    double other_ms = 0;
    for (int moment = 0; moment < MOMENTS; moment++) {
        double own_best = HUGE_VAL;
        double other_best = HUGE_VAL;
        for (int round = 0; round < ROUNDS; round++) {
            own_best = fmin(own_best, frame_ms("raytty", scene, own_options, moment * FRAMES_APART));
            other_best = fmin(other_best, frame_ms(other, scene, other_options, moment * FRAMES_APART));
        }
        own_ms += own_best / MOMENTS;
        other_ms += other_best / MOMENTS;
    }
    printf("  %-10s %7.2f ms against %7.2f: %.2f\n", path_name(scene), own_ms, other_ms, other_ms / own_ms);
    fflush(stdout);
    return other_ms / own_ms;
}

static void compare_full(const char *other, const char *const *scenes, int count) {
    puts("one ray a pixel, on one thread, under direct light");
    double log_sum = 0;
    double least = HUGE_VAL;
    for (int i = 0; i < count; i++) {
        const double ratio = speedup(other, scenes[i], FULL, FULL);
        log_sum += log(ratio);
        least = fmin(least, ratio);
    }
    printf("  geometric mean %.2f, least %.2f\n", exp(log_sum / count), least);
}

int main(int count, char **arguments) {
    static const char *const SCENES[] = {"court", "mirrors", "cornell", "caustics", "statues"};
    char other[PATH_MAX];
    if (!getenv("OTHER_RAYTTY")) {
        puts("bench_builds: set OTHER_RAYTTY to the program to compare with");
        return 0;
    }
    CHECK(realpath(getenv("OTHER_RAYTTY"), other), "cannot find %s", getenv("OTHER_RAYTTY"));
    for (int i = 1; i < count; i++) {
        char *path = realpath(arguments[i], NULL); /* or else it is a built-in scene */
        arguments[i] = path ? path : arguments[i];
    }
    CHECK(scratch_enter(NULL) == 0, "no scratch folder");
    if (count > 1) {
        compare_full(other, (const char *const *)arguments + 1, count - 1);
    } else {
        compare_full(other, SCENES, COUNT_OF(SCENES));
        puts("1280x768 with --rays 0.025, over the other at one ray a pixel");
        speedup(other, "court", "--pixels 1280x768 --rays 0.025 --frames 40",
                "--pixels 1280x768 --sampler full --samples 1 --frames 3");
    }
    return scratch_leave(NULL);
}
