/* The time that questions about a model take, through the real program. A word on the command line picks one part. */
#include "base/clock.h"
#include "support/check.h"
#include "support/export.h"
#include "support/pty.h"
#include "support/scratch.h"

static void write_ring(const char *path, Exporter *exporter, size_t triangles) {
    Export ring = export_ring(triangles);
    export_to(path, exporter, &ring);
    export_free(&ring);
}

static double best_run_s(const char *command, int runs) {
    double best_s = HUGE_VAL;
    for (int i = 0; i < runs; i++) {
        const double start_s = clock_now_s();
        const Outcome outcome = shell("%s", command);
        best_s = fmin(best_s, clock_now_s() - start_s);
        CHECK(outcome.status == 0, "%s", outcome.err);
    }
    return best_s;
}

static void measure_check(void) {
    write_ring("ring.ply", export_ply_little, 1000000);
    const double million_s = best_run_s("raytty check ring.ply", 3);
    write_ring("ring.ply", export_ply_little, 10000000);
    const double ten_s = best_run_s("raytty check ring.ply", 3);
    printf("  check: 1 M triangles in %.2f s, 10 M in %.1f times that\n", million_s, ten_s / million_s);
}

static void measure_preview(void) {
    write_ring("ring.ply", export_ply_little, 100000);
    printf("  render --size 60x30 of 100 k triangles: %.0f ms\n",
           1e3 * best_run_s("raytty render --size 60x30 ring.ply", 7));
}

/* The keys come as fast as a keyboard repeats them: the first for a while, and then the second. */
static double frames_a_second(Pty *pty, const char *first, const char *second) {
    enum { PRESSES = 120, RUN = 15 };
    pty_await_still(pty);
    const size_t frames = count_of_text(read_all("frames.json").bytes, "\n");
    const double start_s = clock_now_s();
    for (int i = 0; i < PRESSES; i++) {
        pty_type(pty, i / RUN % 2 ? second : first);
        pty_pump(pty, start_s + (i + 1) / 30.0 - clock_now_s());
    }
    return (double)(count_of_text(read_all("frames.json").bytes, "\n") - frames) / (clock_now_s() - start_s);
}

static void measure_changes(void) {
    write_ring("whole.obj", export_obj, 1000000);
    shell("awk '/^f/ && faces++ %% 125000 == 0 { print \"o part\" faces } 1' whole.obj >ring.obj");
    Pty *pty = pty_start(160, 48, "exec raytty ring.obj --section z=0 --stats frames.json");
    pty_await_text(pty, "area");
    printf("  on 1 M triangles in 8 parts: a moving section at %.1f fps\n", frames_a_second(pty, "{", "}"));
    pty_type(pty, "\033");
    pty_pump(pty, 0.5);
    pty_type(pty, "&");
    pty_await_text(pty, "of 8");
    printf("  a part hidden or shown at every frame at %.1f fps\n", frames_a_second(pty, " ", " "));
    pty_type(pty, "q");
    CHECK(pty_await_end(pty) == 0, "it ended with %d", pty->status);
    pty_close(pty);
}

static double wait_for_text_s(Pty *pty, const char *text, double start_s) {
    while (!strstr(emulator_text(&pty->emulator), text) && clock_now_s() < start_s + 20)
        pty_pump(pty, 0.002);
    return clock_now_s() - start_s;
}

/* A file's size is named once its thumbnail is there. */
static void measure_folder(void) {
    write_ring("ring.ply", export_ply_little, 100000);
    shell("mkdir folder; for i in $(seq 200); do ln ring.ply folder/$i.ply; done");
    const double start_s = clock_now_s();
    Pty *pty = pty_start(80, 24, "exec raytty folder");
    const double first_s = wait_for_text_s(pty, "1.ply  99", start_s);
    pty_type(pty, "\033[B\033[B\033[C\033[C\033[C");
    const double screen_s = wait_for_text_s(pty, "12.ply  99", start_s);
    double slowest_s = 0;
    for (int row = 1; row <= 40; row++) {
        char text[32];
        snprintf(text, sizeof text, "%d: ", 12 + 4 * row);
        pty_pump(pty, 0.05);
        pty_type(pty, "\033[B");
        slowest_s = fmax(slowest_s, wait_for_text_s(pty, text, clock_now_s()));
    }
    printf(
        "  200 models of 100 k triangles: the first thumbnail in %.2f s, the twelfth in %.2f s, keys within %.0f ms\n",
        first_s, screen_s, 1e3 * slowest_s);
    pty_type(pty, "q");
    CHECK(pty_await_end(pty) == 0, "it ended with %d", pty->status);
    pty_close(pty);
}

int main(int count, char **arguments) {
    static const struct {
        const char *name;
        void (*measure)(void);
    } PARTS[] = {{"check", measure_check},
                 {"preview", measure_preview},
                 {"changes", measure_changes},
                 {"folder", measure_folder}};
    CHECK(scratch_enter(NULL) == 0, "no scratch folder");
    puts("inspecting");
    size_t chosen = 0;
    while (chosen < COUNT_OF(PARTS) && (count < 2 || strcmp(arguments[1], PARTS[chosen].name) != 0))
        chosen++;
    for (size_t i = 0; i < COUNT_OF(PARTS); i++)
        if (chosen == COUNT_OF(PARTS) || i == chosen)
            PARTS[i].measure();
    return scratch_leave(NULL);
}
