/* Frame rate, picture error and thread scaling, by `raytty bench`. Usage: bench_frames [MODEL...] */
#include <limits.h>

#include "support/check.h"
#include "support/export.h"
#include "support/scratch.h"

static const char *bench(const char *scene, const char *options) {
    const Outcome outcome = shell("raytty bench --json %s '%s'", options, scene);
    CHECK(outcome.status == 0, "%s", outcome.err);
    return outcome.out;
}

static double median_of_three(const double v[3]) {
    return fmax(fmin(v[0], v[1]), fmin(fmax(v[0], v[1]), v[2]));
}

/* Two runs side by side, and not twice one run, since two CPUs may share a core. */
static double thread_scaling(const char *scene, const char *work) {
    double ratios[3];
    for (int i = 0; i < 3; i++) {
        const char *pair =
            shell("b() { raytty bench --json --threads $1 %s '%s'; }; b 1 >a & b 1 >b; wait; b 2", work, scene).out;
        ratios[i] = json_number(pair, "fps") /
                    (json_number(read_all("a").bytes, "fps") + json_number(read_all("b").bytes, "fps"));
    }
    return median_of_three(ratios);
}

static void print_rate(const char *scene, const char *options) {
    const char *json = bench(scene, options);
    printf("  %s: %s (95%% within %.1f ms), %.0f rays a frame, dE %.2f, %.1f%% serial\n", options,
           strstr(json, "\"holds\": true") ? "holds" : "DOES NOT HOLD", json_number(json, "frame_ms_p95"),
           json_number(json, "rays_per_frame"), json_number(json, "delta_e"), 100 * json_number(json, "serial_share"));
}

static void measure_large_pictures(void) {
    double gains[3];
    for (int i = 0; i < 3; i++) {
        const double sparse = json_number(bench("court", "--pixels 1280x768 --rays 0.025"), "fps");
        gains[i] = sparse / json_number(bench("court", "--pixels 1280x768 --sampler full --samples 1"), "fps");
    }
    printf("court\n  1280x768: --rays 0.025 has %.1f times the frame rate of one ray a pixel\n",
           median_of_three(gains));
    print_rate("court", "--size 500x150 --fps 30");
    puts("mirrors");
    print_rate("mirrors", "--pixels 800x600 --fps 60");
    print_rate("mirrors", "--size 240x67 --fps 30");
    Export ring = export_ring(1000000);
    export_to("ring.ply", export_ply_little, &ring);
    export_free(&ring);
    puts("1 M triangles");
    print_rate("ring.ply", "--size 240x67 --fps 60");
}

static void measure(const char *scene) {
    printf("%s\n", path_name(scene));
    print_rate(scene, "--size 160x48 --fps 30");
    print_rate(scene, "--size 160x48 --fps 60");
    printf("  two threads over two runs side by side: %.0f%% at --rays 0.1, %.0f%% with --sampler full\n",
           100 * thread_scaling(scene, "--size 160x48 --rays 0.1"),
           100 * thread_scaling(scene, "--size 160x48 --sampler full"));
    fflush(stdout);
}

int main(int count, char **arguments) {
    char models[8][PATH_MAX];
    for (int i = 1; i < count; i++)
        CHECK(i < 8 && realpath(arguments[i], models[i]), "cannot use %s", arguments[i]);
    CHECK(scratch_enter(NULL) == 0, "no scratch folder");
    measure("court");
    measure("mirrors");
    for (int i = 1; i < count; i++)
        measure(models[i]);
    measure_large_pictures();
    return scratch_leave(NULL);
}
