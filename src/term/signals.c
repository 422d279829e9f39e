#include "term/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/scalar.h"

enum { SECONDS_TO_END = 5 };

static atomic_int ending;
static atomic_bool resized, suspend, continued;
static int wake_pipe[2] = {-1, -1};
static char rescue_bytes[512];
static atomic_size_t rescue_length;
static struct termios rescue_modes;
static char crash_stack[1 << 16];

static void set_handler(int signal_number, void (*handler)(int)) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_ONSTACK};
    sigemptyset(&action.sa_mask);
    sigaction(signal_number, &action, NULL);
}

void signals_wake(void) {
    const int saved = errno;
    if (write(wake_pipe[1], "", 1) < 0) /* then it is full, and so readable already */
        errno = saved;
}

static void on_request(int signal_number) {
    if (signal_number == SIGWINCH)
        resized = true;
    else if (signal_number == SIGTSTP)
        suspend = true;
    else if (signal_number == SIGCONT)
        continued = true;
    else if (atomic_exchange(&ending, signal_number) == 0)
        alarm(SECONDS_TO_END);
    signals_wake();
}

/* It must not wait: the terminal may be the very thing that hangs. */
static void rescue_terminal(void) {
    const size_t length = atomic_exchange(&rescue_length, 0);
    if (length == 0)
        return;
    const int flags = fcntl(STDOUT_FILENO, F_GETFL);
    set_handler(SIGTTOU, SIG_IGN);
    tcflush(STDOUT_FILENO, TCIOFLUSH);
    tcsetattr(STDOUT_FILENO, TCSANOW, &rescue_modes);
    fcntl(STDOUT_FILENO, F_SETFL, flags | O_NONBLOCK);
    for (int attempt = 0; attempt < 100 && write(STDOUT_FILENO, rescue_bytes, length) < 0 && errno == EAGAIN; attempt++)
        poll(NULL, 0, 2); /* another thread may be in the middle of a write */
    fcntl(STDOUT_FILENO, F_SETFL, flags);
}

void signals_die(int signal_number) {
    sigset_t own;
    sigemptyset(&own);
    sigaddset(&own, signal_number);
    set_handler(signal_number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &own, NULL);
    raise(signal_number);
    _exit(128 + signal_number);
}

static void on_fatal(int signal_number) {
    rescue_terminal();
    if (signal_number == SIGALRM && !ending)
        _exit(1);
    signals_die(signal_number == SIGALRM ? ending : signal_number);
}

void signals_ignore_file_limit(void) {
    set_handler(SIGXFSZ, SIG_IGN);
}

static void on_ending(int signal_number) {
    ending = signal_number;
}

/* A signal that is ignored, as under nohup, stays so. */
void signals_catch_endings(void) {
    static const int ENDINGS[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++) {
        struct sigaction before;
        if (sigaction(ENDINGS[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            set_handler(ENDINGS[i], on_ending);
    }
}

bool signals_install(Error *error) {
    static const int REQUESTS[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGWINCH, SIGTSTP, SIGCONT};
    static const int FATAL[] = {SIGSEGV, SIGBUS,  SIGFPE,  SIGILL,  SIGABRT, SIGTRAP,
                                SIGSYS,  SIGXCPU, SIGALRM, SIGUSR1, SIGUSR2};
    if (pipe(wake_pipe) != 0)
        return FAIL(error, "cannot make a pipe: %s", strerror(errno));
    for (int end = 0; end < 2; end++) {
        fcntl(wake_pipe[end], F_SETFL, O_NONBLOCK);
        fcntl(wake_pipe[end], F_SETFD, FD_CLOEXEC);
    }
    stack_t stack;
    if (sigaltstack(NULL, &stack) == 0 && stack.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = crash_stack, .ss_size = sizeof crash_stack}, NULL);
    for (size_t i = 0; i < COUNT_OF(REQUESTS); i++)
        set_handler(REQUESTS[i], on_request);
    for (size_t i = 0; i < COUNT_OF(FATAL); i++)
        set_handler(FATAL[i], on_fatal);
    set_handler(SIGPIPE, SIG_IGN);
    return true;
}

void signals_wait(double until_s) {
    const double wait_s = fmin(fmax(until_s - clock_now_s(), 0), 3600);
    char bytes[256];
    if (poll(&(struct pollfd){wake_pipe[0], POLLIN, 0}, 1, (int)ceil(wait_s * 1000)) > 0)
        while (read(wake_pipe[0], bytes, sizeof bytes) == sizeof bytes)
            continue;
}

Signals signals_take(void) {
    return (Signals){ending, atomic_exchange(&resized, false), atomic_exchange(&suspend, false),
                     atomic_exchange(&continued, false)};
}

bool signals_are_ending(void) {
    return ending;
}

void signals_set_rescue(const char *bytes, const struct termios *modes) {
    rescue_length = 0;
    if (!bytes)
        return;
    snprintf(rescue_bytes, sizeof rescue_bytes, "%s", bytes);
    rescue_modes = *modes;
    rescue_length = strlen(rescue_bytes);
}

void signals_set_time_limit(unsigned seconds) {
    if (!ending)
        alarm(seconds);
}

void signals_stop_process(void) {
    if (ending)
        return;
    set_handler(SIGTSTP, SIG_DFL);
    raise(SIGTSTP);
    set_handler(SIGTSTP, on_request);
    continued = false;
}
