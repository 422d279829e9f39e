/* The commands, each in a file of its own. */
#pragma once

#include "cli/console.h"
#include "cli/options.h"

CommandMain command_live, command_render, command_banner, command_info, command_scenes, command_bake, command_bench,
    command_doctor;

/* All of the program. Returns its exit status. */
int app_main(int argument_count, char **arguments);

static inline Status status_from(bool ok) {
    return ok ? STATUS_DONE : STATUS_FAILED;
}
