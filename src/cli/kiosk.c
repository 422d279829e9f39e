#include "cli/kiosk.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/digest.h"

enum { DEFAULT_VISITORS = 20 };

bool kiosk_restrict(Options *options, Error *error) {
    Settings *settings = &options->settings;
    const Policy asked = settings->policy;
    if (settings->record || settings->stats)
        return FAIL(error, "--kiosk writes no --record or --stats");
    settings->policy = (Policy){.idle_limit_s = asked.idle_limit_s > 0 ? asked.idle_limit_s : 300,
                                .time_limit_s = asked.time_limit_s > 0 ? asked.time_limit_s : 1800,
                                .max_pixels = 800 * 600};
    settings->load.import.starts_no_helper = settings->bake.keeps_cache_unchanged = true;
    settings->output.cells = cells_chosen(&settings->output, (Size){200, 60});
    options->threads = options->threads ? options->threads : 1;
    options->max_visitors = options->max_visitors ? options->max_visitors : DEFAULT_VISITORS;
    return true;
}

/* A place is a name in Linux's abstract socket namespace. It needs no file, nothing can connect to it, and the kernel
 * frees it however the process ends. A system that has no such names admits everyone. */
bool kiosk_admit(const Options *options, Error *error) {
    uint64_t kiosk = geteuid();
    for (size_t i = 0; i < options->scenes.count; i++)
        kiosk = digest_add(kiosk, options->scenes.items[i], strlen(options->scenes.items[i]));
    const int fd = socket(AF_UNIX, SOCK_STREAM, 0);
    for (int place = 0; place < options->max_visitors; place++) {
        struct sockaddr_un address = {.sun_family = AF_UNIX};
        snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "raytty-kiosk-%" PRIx64 "-%d", kiosk, place);
        if (bind(fd, (const struct sockaddr *)&address, sizeof address) == 0 || errno != EADDRINUSE)
            return true;
    }
    close(fd);
    return FAIL(error, "sorry, this server has as many visitors as it can take; please try again in a few minutes");
}

void kiosk_lock_down(void) {
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}
