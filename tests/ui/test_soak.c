/* Random keys, mouse reports, resizes and reloads. SOAK_SECONDS makes it longer. */
#include <signal.h>

#include "base/clock.h"
#include "base/random.h"
#include "support/check.h"
#include "support/pty.h"
#include "support/scratch.h"

/* The program needs about 30 MB for these scenes, and the sanitizers keep much more of their own. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
static const double MOST_MB = 600;
#else
static const double MOST_MB = 100;
#endif

/* Memory comes and goes with the scene and the size, so it is its lowest point that shows a leak. */
#define MOST_GROWTH_MB (MOST_MB / 4)

static void act_at_random(Pty *pty, Random *random) {
    static const char *const SEQUENCES[] = {"\033[A", "\033[B", "\033[C", "\033[D", "\033[3~", "\033[Z",
                                            "\033[H", "\r",     "\t",     "\177",   "\022",    "\014"};
    static const char KEYS[] = "abcdefghijklmnopstuvwyz0129+-[],./? ";
    static const char *const SCENES[] = {"light sun {} plane {} sphere { center 0 1 0 }", "sphere { radius",
                                         "material m { emit 3 } box { material m } plane {}",
                                         "optics { rays 9000 } emitter point {} prism {}", ""};
    static const int BUTTONS[] = {0, 0, 1, 2, 32, 32, 33, 34, 64, 65};
    const uint32_t kind = random_bits(random) % 100;
    const uint32_t pick = random_bits(random);
    char bytes[32];
    if (kind < 2) {
        pty_resize(pty, 1 + (int)(pick % 110), 1 + (int)(pick / 110 % 36));
    } else if (kind < 4) {
        write_text("a.scene", SCENES[pick % COUNT_OF(SCENES)]);
    } else if (kind < 30) {
        snprintf(bytes, sizeof bytes, "\033[<%d;%u;%u%c", BUTTONS[pick % COUNT_OF(BUTTONS)],
                 1 + random_bits(random) % 120, 1 + random_bits(random) % 40, kind < 10 ? 'm' : 'M');
        pty_type(pty, bytes);
    } else {
        pty_type(pty, kind < 50 ? SEQUENCES[pick % COUNT_OF(SEQUENCES)] : (char[]){KEYS[pick % (sizeof KEYS - 1)], 0});
    }
}

static double resident_mb(const Pty *pty) {
    return strtod(shell("ps -o rss= -p %d", (int)pty->child).out, NULL) / 1024;
}

TEST(no_series_of_events_harms_the_live_view) {
    enum { PARTS = 6 };
    const char *asked = getenv("SOAK_SECONDS");
    const double part_s = (asked ? strtod(asked, NULL) : 4) / PARTS;
    write_text("a.scene", "sphere {}");
    write_text("b.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 2 4\n");
    Pty *pty = pty_start(70, 20, "exec raytty --bake-quality draft ./a.scene b.obj prism mirrors 2>errors");
    pty_await_frames(pty, 1);
    Random random = {1, 0};
    double first_least_mb = 0;
    for (int part = 0; part < PARTS; part++) {
        double least_mb = HUGE_VAL;
        double most_mb = 0;
        for (const double until_s = clock_now_s() + part_s; clock_now_s() < until_s;) {
            for (int i = 0; i < 40; i++) {
                act_at_random(pty, &random);
                pty_pump(pty, 0.008);
            }
            CHECK(!pty->ended, "it ended with %d: %s", pty->status, read_all("errors").bytes);
            const double now_mb = resident_mb(pty);
            least_mb = fmin(least_mb, now_mb);
            most_mb = fmax(most_mb, now_mb);
        }
        printf("part %d: from %.0f to %.0f MB\n", part + 1, least_mb, most_mb);
        first_least_mb = part == 1 ? least_mb : first_least_mb;
        assert_true(least_mb > 0 && most_mb < MOST_MB);
        assert_true(part < 2 || least_mb < first_least_mb + MOST_GROWTH_MB);
    }
    pty_type(pty, "cqqqd"); /* out of a question or a list, and then out of the lab without saving */
    CHECK(pty_await_end(pty) == 0, "%s", read_all("errors").bytes);
    pty_assert_restored(pty);
    pty_close(pty);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_series_of_events_harms_the_live_view),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
