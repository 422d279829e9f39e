/* From the command line to a command, and from its outcome to a message and an exit status. */
#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "app/commands.h"
#include "app/completions.h"
#include "base/thread.h"

static unsigned thread_count(const Options *options) {
    const double for_cpu_cap =
        options->cpu > 0 && options->command == COMMAND_LIVE ? ceil(options->cpu) : POOL_MAX_THREADS;
    return options->threads ? options->threads : (unsigned)fmin(thread_cpu_count(), for_cpu_cap);
}

static Status run(Context *context, Error *error) {
    static Status (*const COMMANDS[])(const Context *, Error *) = {
        [COMMAND_LIVE] = command_live,     [COMMAND_RENDER] = command_render, [COMMAND_INFO] = command_info,
        [COMMAND_SCENES] = command_scenes, [COMMAND_BENCH] = command_bench,   [COMMAND_DOCTOR] = command_doctor,
        [COMMAND_BAKE] = command_bake};
    const Options *options = &context->options;
    if (options->command == COMMAND_HELP)
        options_print_help(stdout);
    if (options->command == COMMAND_VERSION)
        puts("raytty " RAYTTY_VERSION);
    if (options->command == COMMAND_COMPLETIONS)
        completions_print(options->shell, stdout);
    if (options->command >= COMMAND_HELP)
        return STATUS_DONE;
    context->kernel = kernel_find(options->kernel);
    if (!context->kernel)
        return status_from(FAIL(error, "this CPU cannot run the %s kernel", KERNEL_NAMES[options->kernel]));
    context->pool = pool_create(thread_count(options), error);
    const Status status = context->pool ? COMMANDS[options->command](context, error) : STATUS_FAILED;
    pool_destroy(context->pool);
    return status;
}

int app_main(int argument_count, char **arguments) {
    setlocale(LC_CTYPE, "");
    signal(SIGXFSZ, SIG_IGN); /* a file that may not grow is then an error like a full disk */
    Context context = {0};
    Error error = {""};
    Status status =
        options_parse(argument_count, arguments, &context.options, &error) ? run(&context, &error) : STATUS_USAGE;
    free(context.options.scenes.items);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == STATUS_DONE)
        status = status_from(FAIL(&error, "standard output: %s", strerror(errno)));
    if (status != STATUS_DONE)
        print_note(error.message);
    if (status == STATUS_USAGE)
        fputs("Try 'raytty --help'.\n", stderr);
    return (int)status;
}
