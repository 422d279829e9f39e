#include "term/inquiry.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "term/link.h"

/* For each round of replies. */
static const double LOCAL_PATIENCE_S = 0.5;
static const double REMOTE_PATIENCE_S = 2;

/* A byte at a time, so that what is typed after the last reply is left for the shell. */
static bool await_mark(int fd, Probe *probe) {
    const double until_s = clock_now_s() + (probe->environment.remote ? REMOTE_PATIENCE_S : LOCAL_PATIENCE_S);
    Decoder decoder = {0};
    unsigned char byte = 0;
    while (poll(&(struct pollfd){fd, POLLIN, 0}, 1, (int)fmax(0, (until_s - clock_now_s()) * 1e3)) > 0 &&
           read(fd, &byte, 1) == 1 && clock_now_s() < until_s) {
        const Event event = decoder_feed(&decoder, byte, clock_now_s());
        if (event.kind != EVENT_REPLY)
            continue;
        probe_take_reply(probe, event.reply);
        if (reply_is_mark(event.reply))
            return true;
    }
    return false;
}

static void converse(int fd, Probe *probe) {
    if (poll(&(struct pollfd){fd, POLLIN, 0}, 1, 0) != 0)
        return;
    for (const char *queries = probe_take_queries(probe); *queries; queries = probe_take_queries(probe)) {
        char bytes[2 * sizeof probe->queries];
        snprintf(bytes, sizeof bytes, "%s" LINK_MARK_QUERY, queries);
        if (!file_write(STDOUT_FILENO, bytes, strlen(bytes), &(Error){""}) || !await_mark(fd, probe))
            return;
    }
}

/* Signals wait meanwhile, so that none ends the program while the terminal does not echo. */
Probe terminal_inquire(bool may_query) {
    Probe probe = {.environment = environment_read(), .keeps_screen = true, .graphics.window_cell = screen_cell_size()};
    const bool asks = may_query && !probe.environment.recorded && tcgetpgrp(STDOUT_FILENO) == getpgrp();
    const int fd = asks ? open("/dev/tty", O_RDONLY | O_CLOEXEC) : -1;
    struct termios shell_modes;
    if (fd >= 0 && tcgetattr(fd, &shell_modes) == 0) {
        struct termios modes = shell_modes;
        modes.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
        modes.c_cc[VMIN] = 1;
        sigset_t all;
        sigset_t before;
        sigfillset(&all);
        pthread_sigmask(SIG_BLOCK, &all, &before);
        tcsetattr(fd, TCSANOW, &modes);
        converse(fd, &probe);
        tcsetattr(fd, TCSANOW, &shell_modes);
        pthread_sigmask(SIG_SETMASK, &before, NULL);
    }
    if (fd >= 0)
        close(fd);
    return probe;
}
