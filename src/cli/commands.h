/* The commands, each in a file of its own. */
#pragma once

#include "cli/console.h"
#include "cli/options.h"

CommandMain command_live, command_render, command_banner, command_info, command_check, command_scenes, command_bake,
    command_bench, command_fuse, command_doctor;

/* Prints what a command has to say of one file. */
typedef Status FileReport(const Options *options, const char *name, Pool *pool, Error *error);

/* A file that fails has its error printed, and the rest go on. Such a failure outranks any other status. */
Status report_each(const Options *options, FileReport *report, Pool *pool, Error *error);

/* All of the program. Returns its exit status. */
int app_main(int argument_count, char **arguments);

static inline Status status_from(bool ok) {
    return ok ? STATUS_DONE : STATUS_FAILED;
}
