/* Twenty visitors at once, each on the tour in a window of 100x30. Their terminals share the same cores. */
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "support/check.h"
#include "support/pty.h"
#include "support/scratch.h"

enum { VISITORS = 20 };

typedef struct Visit {
    double fps, quit_s;
} Visit;

static Visit visit(void) {
    const double watched_s = 6;
    Pty *pty = pty_start(100, 30, "exec raytty --kiosk --tour --bandwidth 2M");
    pty_pump(pty, 3);
    const size_t frames = pty->frames;
    pty_pump(pty, watched_s);
    const double fps = (double)(pty->frames - frames) / watched_s;
    const double pressed_s = clock_now_s();
    pty_type(pty, "q");
    pty_await_end(pty);
    const double quit_s = clock_now_s() - pressed_s;
    pty_close(pty);
    return (Visit){fps, quit_s};
}

int main(void) {
    int results[2];
    CHECK(scratch_enter(NULL) == 0 && pipe(results) == 0, "no scratch folder");
    for (int i = 0; i < VISITORS; i++)
        if (fork() == 0) {
            const Visit own = visit();
            _exit(write(results[1], &own, sizeof own) != sizeof own);
        }
    close(results[1]);
    Visit worst = {HUGE_VAL, 0};
    for (int i = 0; i < VISITORS; i++) {
        Visit one;
        CHECK(read(results[0], &one, sizeof one) == sizeof one && wait(NULL) > 0, "a visit failed");
        worst = (Visit){fmin(worst.fps, one.fps), fmax(worst.quit_s, one.quit_s)};
    }
    printf("%d kiosk visitors\n  the slowest has %.1f fps, and the slowest quit takes %.0f ms\n", VISITORS, worst.fps,
           worst.quit_s * 1e3);
    return scratch_leave(NULL);
}
