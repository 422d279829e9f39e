/* The live view on a pseudo-terminal: start-up, frame rate, and what a still view costs. Reads Linux's /proc. */
#include <unistd.h>

#include "base/clock.h"
#include "support/check.h"
#include "support/pty.h"
#include "support/scratch.h"

static double frame_rate(Pty *pty) {
    pty_pump(pty, 1);
    const size_t before = pty->frames;
    pty_pump(pty, 5);
    return (double)(pty->frames - before) / 5;
}

static double cpu_seconds(pid_t process) {
    return strtod(shell("awk '{ print $14 + $15 }' /proc/%d/stat", process).out, NULL) / (double)sysconf(_SC_CLK_TCK);
}

int main(void) {
    CHECK(scratch_enter(NULL) == 0, "no scratch folder");
    const double start_s = clock_now_s();
    Pty *pty = pty_start(160, 48, "exec raytty --tour court");
    pty_await_frames(pty, 1);
    printf("court, live at 160x48\n  first frame after %.0f ms\n", (clock_now_s() - start_s) * 1e3);
    printf("  %.1f fps\n", frame_rate(pty));
    Pty *busy = pty_start(1, 1, "while :; do :; done");
    printf("  %.1f fps beside a busy process\n", frame_rate(pty));
    pty_close(busy);
    pty_type(pty, "\033OA");
    pty_pump(pty, 3);
    const double cpu_before_s = cpu_seconds(pty->child);
    const size_t bytes = pty_pump(pty, 5);
    printf("  from 3 s after a key: %zu bytes, %.1f%% of a core, %.0f MB\n", bytes,
           (cpu_seconds(pty->child) - cpu_before_s) / 5 * 100,
           strtod(shell("awk '/VmHWM/ { print $2 }' /proc/%d/status", pty->child).out, NULL) * 1024 / 1e6);
    pty_close(pty);
    return scratch_leave(NULL);
}
