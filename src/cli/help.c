/* --help, for the whole program or for one command. It is made from the tables of commands and options. */
#include <string.h>

#include "cli/options.h"

enum { HELP_COLUMN = 28 };

/* Ends a line of that width with the help, or puts the help on the next line if there is no room. */
static void print_help_after(int width, const char *help, FILE *stream) {
    const bool fits = width < HELP_COLUMN;
    fprintf(stream, "%s%*s%s\n", fits ? "" : "\n", fits ? HELP_COLUMN - width : HELP_COLUMN, "", help);
}

static void print_usage(const Command *command, FILE *stream) {
    const int width = fprintf(stream, "  raytty %s%s%s", command->name, *command->name ? " " : "", command->usage);
    print_help_after(width, command->help, stream);
}

static void print_option(const OptionSpec *spec, FILE *stream) {
    char choices[128] = "";
    if (spec->choices)
        option_join_choices(spec, choices, sizeof choices);
    const int width = fprintf(stream, "  %s %s", spec->name, spec->value_name ? spec->value_name : choices);
    print_help_after(width, spec->help, stream);
}

/* An option that some commands call their own is listed for those alone, whatever its group. */
static bool is_listed(const Command *command, const OptionSpec *spec, const OptionGroup *group) {
    for (const Command *other = COMMANDS; other->name; other++)
        if (command_owns(other, spec))
            return command_owns(command, spec);
    char word[32];
    snprintf(word, sizeof word, " %s ", command->name);
    return strstr(spec->commands ? spec->commands : group->commands, word);
}

void help_print(const Command *command, FILE *stream) {
    const bool is_general = command == COMMANDS;
    fputs(is_general ? "raytty is a real-time ray tracer for the terminal.\n\nUsage:\n" : "Usage:\n", stream);
    for (const Command *listed = COMMANDS; listed->name; listed++)
        if (is_general || listed == command)
            print_usage(listed, stream);
    if (strstr(command->usage, "SCENE"))
        fputs("\nSCENE is a built-in name, a .scene file, an .hdr panorama, a model, a point\n"
              "cloud, Gaussian splats, or - for standard input.\n",
              stream);
    const OptionGroup *group = NULL;
    const OptionGroup *titled = NULL;
    for (const OptionSpec *spec = OPTION_SPECS; spec->name; spec++) {
        group = spec->starts_group ? spec->starts_group : group;
        if (!group || (!is_general && !is_listed(command, spec, group)))
            continue;
        if (group != titled)
            fprintf(stream, "\n%s:\n", (titled = group)->title);
        print_option(spec, stream);
    }
    fputs(is_general ? "\n'raytty COMMAND --help' lists one command's options, and 'man raytty' says more.\n"
                     : "\n'man raytty' says more.\n",
          stream);
}
