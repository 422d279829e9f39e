/* Runs a report on each of several files. */
#include "cli/commands.h"

Status report_each(const Options *options, FileReport *report, Pool *pool, Error *error) {
    Status worst = STATUS_DONE;
    bool has_printed = false;
    for (size_t i = 0; i < options->scenes.count; i++) {
        if (has_printed && !options->json)
            putchar('\n');
        const Status status = report(options, options->scenes.items[i], pool, error);
        has_printed = status != STATUS_FAILED;
        fflush(stdout);
        if (status == STATUS_FAILED)
            print_note(error->message);
        worst = worst == STATUS_FAILED || status == STATUS_DONE ? worst : status;
    }
    *error = (Error){""};
    return worst;
}
