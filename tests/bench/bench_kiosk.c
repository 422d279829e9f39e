/* Twenty visitors at once, each on the tour in a window of 100x30. */
#include "base/clock.h"
#include "support/check.h"
#include "support/pty.h"
#include "support/scratch.h"

enum { VISITORS = 20 };

static void serve(Pty *const ptys[VISITORS], double seconds) {
    for (const double until_s = clock_now_s() + seconds; clock_now_s() < until_s;)
        for (int i = 0; i < VISITORS; i++)
            pty_pump(ptys[i], 0.001);
}

int main(void) {
    const double watched_s = 6;
    CHECK(scratch_enter(NULL) == 0, "no scratch folder");
    Pty *ptys[VISITORS];
    size_t frames[VISITORS];
    for (int i = 0; i < VISITORS; i++)
        ptys[i] = pty_start(100, 30, "exec raytty --kiosk --tour --bandwidth 2M");
    serve(ptys, 3);
    for (int i = 0; i < VISITORS; i++)
        frames[i] = ptys[i]->frames;
    serve(ptys, watched_s);
    size_t fewest = SIZE_MAX;
    for (int i = 0; i < VISITORS; i++)
        fewest = min_size(fewest, ptys[i]->frames - frames[i]);
    double longest_s = 0;
    for (int i = 0; i < VISITORS; i++) {
        const double pressed_s = clock_now_s();
        for (pty_type(ptys[i], "q"); !ptys[i]->ended;)
            serve(ptys, 0.001);
        longest_s = fmax(longest_s, clock_now_s() - pressed_s);
    }
    printf("%d kiosk visitors\n  the slowest has %.1f fps, and the slowest quit takes %.0f ms\n", VISITORS,
           (double)fewest / watched_s, longest_s * 1e3);
    for (int i = 0; i < VISITORS; i++)
        pty_close(ptys[i]);
    return scratch_leave(NULL);
}
