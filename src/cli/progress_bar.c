#include "cli/progress_bar.h"

#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/scalar.h"

ProgressBar progress_bar_start(void) {
    const double now_s = clock_now_s();
    return (ProgressBar){now_s, now_s, 0};
}

void progress_bar_show(ProgressBar *bar, const char *label, double share) {
    static const char FULL[] = "#########################";
    enum { WIDTH = sizeof FULL - 1 };
    const double now_s = clock_now_s();
    if (now_s < bar->shown_s + 0.1 || !isatty(STDERR_FILENO))
        return;
    char line[80];
    const int percent = clamp_i((int)(100 * share), 0, 99);
    const double spent_s = now_s - bar->began_s;
    const int length =
        snprintf(line, sizeof line,
                 share > 0 && spent_s > 2 ? "%.24s [%-*.*s] %2d%% %.0f s, %.0f to go" : "%.24s [%-*.*s] %2d%% %.0f s",
                 label, WIDTH, percent * WIDTH / 100, FULL, percent, spent_s, spent_s * (1 - share) / share);
    bar->width = clamp_i(length, bar->width, sizeof line - 1);
    bar->shown_s = now_s;
    fprintf(stderr, "\r%-*s", bar->width, line);
}

void progress_bar_clear(ProgressBar *bar) {
    if (bar->width > 0)
        fprintf(stderr, "\r%*s\r", bar->width, "");
    bar->width = 0;
}
