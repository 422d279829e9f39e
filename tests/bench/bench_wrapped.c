/* The live view inside programs that hide the terminal from it: asciinema and tmux. */
#include <sys/stat.h>

#include "base/clock.h"
#include "support/check.h"
#include "support/pty.h"
#include "support/scratch.h"

typedef struct Window {
    int columns, rows;
} Window;

static const double LINK_BITS_PER_S = 500e3;

static double cast_megabytes(const char *scene, Window window) {
    char command[256];
    snprintf(command, sizeof command,
             "HOME=$PWD COLORTERM=truecolor exec asciinema rec -q --overwrite -c 'raytty --tour %s' a.cast", scene);
    Pty *pty = pty_start(window.columns, window.rows, command);
    pty_await_frames(pty, 1);
    pty_pump(pty, 20);
    pty_type(pty, "q");
    CHECK(pty_await_end(pty) == 0, "asciinema failed");
    pty_close(pty);
    struct stat file;
    CHECK(stat("a.cast", &file) == 0, "no cast was written");
    return (double)file.st_size / 1e6;
}

/* Reads for a moment, and returns when a link with an endless buffer would have delivered all the output so far. */
static double pump_link(Pty *pty, double busy_until_s) {
    const size_t bytes = pty_pump(pty, 0.01);
    return fmax(busy_until_s, clock_now_s()) + (double)bytes * 8 / LINK_BITS_PER_S;
}

/* tmux answers the program's queries itself, so the link's delay would not change what is sent. */
static double interrupt_in_tmux_s(const char *scene, Window window) {
    char command[256];
    snprintf(command, sizeof command,
             "SSH_TTY=1 exec tmux -u -T RGB -f /dev/null -S $PWD/%s%d new-session 'exec raytty --tour %s'", scene,
             window.columns, scene);
    Pty *pty = pty_start(window.columns, window.rows, command);
    double busy_until_s = 0;
    for (const double end_s = clock_now_s() + 10; clock_now_s() < end_s;)
        busy_until_s = pump_link(pty, busy_until_s);
    pty_await_text(pty, "q quit");
    const double pressed_s = clock_now_s();
    pty_type(pty, "\003");
    while (!pty->ended) {
        CHECK(clock_now_s() < pressed_s + 30, "Ctrl-C did not end it");
        busy_until_s = pump_link(pty, busy_until_s);
    }
    pty_close(pty);
    return busy_until_s - pressed_s;
}

int main(void) {
    static const char *const SCENES[] = {"court", "mirrors"};
    static const Window WINDOWS[] = {{100, 30}, {240, 67}};
    CHECK(scratch_enter(NULL) == 0, "no scratch folder");
    puts("inside asciinema and tmux");
    for (size_t i = 0; i < COUNT_OF(SCENES); i++)
        for (const Window *window = WINDOWS; window < WINDOWS + COUNT_OF(WINDOWS); window++) {
            const double megabytes = cast_megabytes(SCENES[i], *window);
            printf("  %s at %dx%d: a cast of 20 s has %.2f MB; Ctrl-C in tmux at 500 kbit/s takes %.2f s\n", SCENES[i],
                   window->columns, window->rows, megabytes, interrupt_in_tmux_s(SCENES[i], *window));
        }
    return scratch_leave(NULL);
}
