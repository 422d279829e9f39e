#include "cli/kiosk.h"

#include <sys/resource.h>

bool kiosk_restrict(Options *options, Error *error) {
    Settings *settings = &options->settings;
    const Policy asked = settings->policy;
    if (settings->record || settings->stats)
        return FAIL(error, "--kiosk writes no --record or --stats");
    settings->policy = (Policy){.idle_limit_s = asked.idle_limit_s > 0 ? asked.idle_limit_s : 300,
                                .time_limit_s = asked.time_limit_s > 0 ? asked.time_limit_s : 1800};
    settings->load.import.starts_no_helper = settings->bake.keeps_cache_unchanged = true;
    settings->output.cells = cells_chosen(&settings->output, (Size){200, 60});
    options->threads = options->threads ? options->threads : 1;
    return true;
}

void kiosk_lock_down(void) {
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}
