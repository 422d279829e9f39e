#include "app/kiosk.h"

#include <sys/resource.h>

bool kiosk_restrict(Options *options, Error *error) {
    if (options->command != COMMAND_LIVE || options->record || options->stats)
        return FAIL(error, "--kiosk goes with the live view, and writes no --record or --stats");
    options->threads = options->threads ? options->threads : 1;
    options->cells = options->cells.columns || options->pixels.columns ? options->cells : (Size){200, 60};
    options->idle_limit_s = options->idle_limit_s > 0 ? options->idle_limit_s : 300;
    options->time_limit_s = options->time_limit_s > 0 ? options->time_limit_s : 1800;
    return true;
}

void kiosk_lock_down(void) {
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

const char *visit_end(const Options *options, double stay_s, double idle_s) {
    if (options->time_limit_s > 0 && stay_s > options->time_limit_s)
        return "the time is up";
    return options->idle_limit_s > 0 && idle_s > options->idle_limit_s ? "closed, as no key was pressed for a while"
                                                                       : NULL;
}
