/* From the command line to a command, and from its outcome to a message and an exit status. */
#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "base/thread.h"
#include "cli/commands.h"
#include "cli/completions.h"
#include "output/graphics/protocol.h"
#include "output/overwrite.h"

const Command COMMANDS[] = {
    {"", "[options] [SCENE | FILE...]", "show a scene live; press ? for the keys", command_live, 0, SIZE_MAX,
     " --record --screenshot-size --kiosk "},
    {"render", "[options] SCENE [-o FILE]", "make pictures, text, a GIF or a recording", command_render, 1, 1,
     " --output --seconds "},
    {"banner", "[options] SCENE [-o FILE.sh]", "play a short animation, or save it as a script", command_banner, 1, 1,
     " --output --seconds "},
    {"info", "[--json] SCENE...", "count and measure what is in a scene", command_info, 1, SIZE_MAX,
     " --json --pick --snap "},
    {"check", "[--json] MODEL...", "find holes and other faults in a mesh", command_check, 1, SIZE_MAX, " --json "},
    {"scenes", "", "list the built-in scenes", command_scenes, 0, 0, ""},
    {"bake", "[options] SCENE", "work out a scene's light in advance, and keep it", command_bake, 1, 1, ""},
    {"bench", "[--json] [options] SCENE", "measure how quickly frames are made", command_bench, 1, 1, " --json "},
    {"fuse", "[options] FOLDER -o FILE.ply", "make a mesh from a depth camera's pictures", command_fuse, 1, 1,
     " --output "},
    {"doctor", "", "show what this terminal can do", command_doctor, 0, 0, ""},
    {0},
};

static unsigned thread_count(const Options *options) {
    const double cpu = options->settings.cpu;
    const double for_cpu_cap = cpu > 0 && options->command->run == command_live ? ceil(cpu) : POOL_MAX_THREADS;
    return options->threads ? (unsigned)options->threads : (unsigned)fmin(thread_cpu_count(), for_cpu_cap);
}

/* The file of -o is checked by `render`, which knows its kind and its numbered names. */
static bool check_outputs(const Options *options, Error *error) {
    const char *const outputs[] = {options->settings.record, options->settings.stats, options->output};
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        const char *next = outputs[(i + 1) % COUNT_OF(outputs)];
        if (outputs[i] && next && strcmp(outputs[i], next) == 0 && strncmp(next, "/dev/", 5) != 0)
            return FAIL(error, "%s is named for two outputs", next);
        if (!overwrite_check_input(outputs[i], options->settings.load.inspection.against, error))
            return false;
        for (size_t k = 0; k < options->scenes.count; k++)
            if (!overwrite_check_input(outputs[i], options->scenes.items[k], error))
                return false;
    }
    return overwrite_check_kind(outputs[0], &CAST_FILE, error) && overwrite_check_kind(outputs[1], &STATS_FILE, error);
}

static Status run(Options *options, Error *error) {
    if (options->help)
        help_print(options->command, stdout);
    if (options->version)
        puts("raytty " RAYTTY_VERSION);
    if (options->completions)
        completions_print(options->completions, stdout);
    if (options->help || options->version || options->completions)
        return STATUS_DONE;
    if (!check_outputs(options, error))
        return STATUS_USAGE;
    if (!graphics_is_built_in(options->settings.output.graphics.mode, error))
        return STATUS_FAILED;
    LoadRequest *load = &options->settings.load;
    load->hides_floor = options->settings.output.background.kind != BACKGROUND_SKY;
    load->fuse.kernel = options->kernel;
    load->kernel = kernel_find(options->kernel);
    if (!load->kernel)
        return status_from(FAIL(error, "this CPU cannot run the %s kernel", KERNEL_NAMES[options->kernel]));
    Pool *pool = load->import.pool = pool_create(thread_count(options), error);
    const Status status = pool ? options->command->run(options, pool, error) : STATUS_FAILED;
    pool_destroy(pool);
    return status;
}

int app_main(int argument_count, char **arguments) {
    setlocale(LC_CTYPE, "");
    signals_ignore_file_limit();
    Options options;
    Error error = {""};
    Status status = options_parse(argument_count, arguments, &options, &error) ? run(&options, &error) : STATUS_USAGE;
    if (status == STATUS_FAILED && *error.message && !strchr(error.message, '?'))
        error_format(&error, "%s%s", error.message, options_command_hint(&options).text);
    free(options.scenes.items);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == STATUS_DONE)
        status = status_from(FAIL(&error, "standard output: %s", strerror(errno)));
    if (status != STATUS_DONE && *error.message)
        print_note(error.message);
    if (status == STATUS_USAGE)
        fputs("Try 'raytty --help'.\n", stderr);
    return (int)status;
}
