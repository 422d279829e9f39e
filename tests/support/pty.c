#include "support/pty.h"

#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utmp.h>

#include "base/clock.h"
#include "base/random.h"
#include "cell/ansi.h"
#include "support/check.h"

/* Only a failing test waits this long. A kiosk runs at a low priority, and is very slow on a busy machine. */
static const double PATIENCE_S = 120;

Pty *pty_fork(int columns, int rows) {
    Pty *pty = calloc(1, sizeof *pty);
    CHECK(pty, "out of memory");
    const struct winsize size = {.ws_row = (unsigned short)rows, .ws_col = (unsigned short)columns};
    assert_int_equal(openpty(&pty->master, &pty->slave, NULL, NULL, &size), 0);
    fcntl(pty->master, F_SETFD, FD_CLOEXEC);
    fcntl(pty->slave, F_SETFD, FD_CLOEXEC);
    tcgetattr(pty->slave, &pty->shell_modes);
    fflush(NULL);
    pty->child = fork();
    if (pty->child == 0) {
        close(pty->master);
        login_tty(pty->slave);
        return pty;
    }
    emulator_open(&pty->emulator, columns, rows);
    pty->output = calloc(pty->output_capacity = 1 << 16, 1);
    return pty;
}

Pty *pty_start(int columns, int rows, const char *command) {
    Pty *pty = pty_fork(columns, rows);
    if (pty->child == 0) {
        execl("/bin/sh", "sh", "-c", command, (char *)NULL);
        _exit(127);
    }
    return pty;
}

void pty_close(Pty *pty) {
    if (!pty->ended) {
        kill(-pty->child, SIGKILL);
        waitpid(pty->child, NULL, 0);
    }
    close(pty->master);
    close(pty->slave);
    emulator_close(&pty->emulator);
    free(pty->output);
    free(pty);
}

void pty_type(const Pty *pty, const char *bytes) {
    assert_int_equal(write(pty->master, bytes, strlen(bytes)), strlen(bytes));
}

void pty_resize(Pty *pty, int columns, int rows) {
    emulator_resize(&pty->emulator, columns, rows);
    ioctl(pty->master, TIOCSWINSZ,
          &(struct winsize){.ws_row = (unsigned short)rows, .ws_col = (unsigned short)columns});
}

static size_t take_output(Pty *pty) {
    enum { PIECE = 1 << 14, MARK = sizeof ANSI_FRAME_END - 1 };
    if (pty->output_length + PIECE >= pty->output_capacity) {
        char *grown = realloc(pty->output, pty->output_capacity *= 2);
        CHECK(grown, "out of memory");
        pty->output = grown;
    }
    const ssize_t count = read(pty->master, pty->output + pty->output_length, PIECE);
    if (count <= 0)
        return 0;
    emulator_feed(&pty->emulator, (Span){pty->output + pty->output_length, (size_t)count});
    pty->output[pty->output_length += (size_t)count] = 0;
    for (const char *at; pty->frames_counted_to + MARK <= pty->output_length; pty->frames_counted_to++) {
        at = pty->output + pty->frames_counted_to;
        pty->frames += at[3] == '2' && memcmp(at, ANSI_FRAME_END, MARK) == 0;
    }
    char answers[4096];
    answers[vterm_output_read(pty->emulator.terminal, answers, sizeof answers - 1)] = 0;
    char *mode_report = strstr(answers, "?2026;0$y");
    if (mode_report) /* libvterm lacks the mode, but frames are counted by it */
        mode_report[6] = '2';
    if (!pty->mute && *answers)
        pty_type(pty, answers);
    return (size_t)count;
}

size_t pty_pump(Pty *pty, double seconds) {
    size_t bytes = 0;
    for (const double until_s = clock_now_s() + seconds; clock_now_s() < until_s;)
        if (poll(&(struct pollfd){pty->master, POLLIN, 0}, 1, 5) > 0)
            bytes += take_output(pty);
    int status = 0;
    if (!pty->ended && waitpid(pty->child, &status, WNOHANG) == pty->child) {
        pty->ended = true;
        pty->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    }
    return bytes;
}

static void pump_or_give_up(Pty *pty, double began_s, const char *awaited) {
    const bool had_ended = pty->ended;
    const size_t bytes = pty_pump(pty, 0.01);
    if (clock_now_s() - began_s < PATIENCE_S && (!had_ended || bytes > 0))
        return;
    fprintf(stderr, "The screen is:\n%s\n", emulator_text(&pty->emulator)); /* cmocka would cut it short */
    fail_msg("no %s (ended: %d, status %d)", awaited, pty->ended, pty->status);
}

void pty_await_text(Pty *pty, const char *text) {
    for (const double began_s = clock_now_s(); !strstr(emulator_text(&pty->emulator), text);)
        pump_or_give_up(pty, began_s, text);
}

void pty_await_frames(Pty *pty, size_t more) {
    const size_t goal = pty->frames + more;
    for (const double began_s = clock_now_s(); pty->frames < goal;)
        pump_or_give_up(pty, began_s, "more frames");
}

void pty_await_still(Pty *pty) {
    const double began_s = clock_now_s();
    while (pty_pump(pty, 0.4) > 0 || !strstr(emulator_text(&pty->emulator), " 0 fps"))
        pump_or_give_up(pty, began_s, "rest");
}

int pty_await_end(Pty *pty) {
    for (const double began_s = clock_now_s(); !pty->ended;)
        pump_or_give_up(pty, began_s, "end");
    while (pty_pump(pty, 0.03) > 0)
        continue;
    return pty->status;
}

static const char *last_of(const char *text, const char *part) {
    const char *last = text;
    for (const size_t length = strlen(part); *text; text++)
        last = *text == *part && strncmp(text, part, length) == 0 ? text : last;
    return last;
}

void pty_assert_restored(const Pty *pty) {
    static const char *const CHANGES[][2] = {{"\033[?1049h", "\033[?1049l"}, {"\033[?25l", "\033[?25h"},
                                             {"\033[?1h", "\033[?1l"},       {"\033[?1000h", "\033[?1000l"},
                                             {"\033[?1002h", "\033[?1002l"}, {"\033[?1006h", "\033[?1006l"},
                                             {"\033[?2004h", "\033[?2004l"}, {ANSI_FRAME_BEGIN, ANSI_FRAME_END}};
    for (size_t i = 0; i < COUNT_OF(CHANGES); i++)
        CHECK(last_of(pty->output, CHANGES[i][0]) <= last_of(pty->output, CHANGES[i][1]), "%s is left set",
              CHANGES[i][0] + 1);
    struct termios modes;
    tcgetattr(pty->master, &modes);
    assert_int_equal(modes.c_lflag, pty->shell_modes.c_lflag);
    assert_int_equal(modes.c_iflag, pty->shell_modes.c_iflag);
    assert_int_equal(modes.c_oflag, pty->shell_modes.c_oflag);
}

void pty_assert_nothing_unread(const Pty *pty) {
    struct termios modes = pty->shell_modes;
    modes.c_lflag &= ~(tcflag_t)ICANON; /* or only whole lines would count */
    tcsetattr(pty->slave, TCSANOW, &modes);
    int unread = -1;
    ioctl(pty->slave, FIONREAD, &unread);
    assert_int_equal(unread, 0);
}

uint32_t pty_picture_hash(const Pty *pty) {
    uint32_t hash = 0;
    for (int row = 0; row + 1 < pty->emulator.rows; row++)
        for (int column = 0; column < pty->emulator.columns; column++) {
            const Cell cell = emulator_cell(&pty->emulator, column, row);
            hash = hash_pair(hash_pair(hash, cell.code), hash_pair(cell.bg, cell.code == ' ' ? 0 : cell.fg));
        }
    return hash;
}

uint32_t pty_picture_after(Pty *pty, const char *keys, const char *message) {
    pty_type(pty, keys);
    pty_await_text(pty, message);
    pty_await_still(pty);
    return pty_picture_hash(pty);
}
