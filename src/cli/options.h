/* The command line. One table of options and one of commands drive the parser, --help and the shells' completions. */
#pragma once

#include <stdio.h>

#include "cli/inspect_options.h"
#include "ui/settings.h"

#define RAYTTY_VERSION "0.1.0"

typedef enum Status { STATUS_DONE = 0, STATUS_FAILED = 1, STATUS_USAGE = 2, STATUS_NOT_WATERTIGHT = 3 } Status;

typedef enum Shell { SHELL_NONE, SHELL_BASH, SHELL_ZSH, SHELL_FISH } Shell;

typedef struct Options Options;

/* It leaves the printing of its error to app_main. */
typedef Status CommandMain(const Options *options, Pool *pool, Error *error);

typedef struct Command {
    const char *name; /* empty for the live view */
    const char *usage, *help;
    CommandMain *run;
    size_t least_scenes, most_scenes;
    const char *own_options; /* those that only some commands take, each between spaces */
} Command;

/* A number that is zero, or a string that is NULL, was not given. */
struct Options {
    const Command *command;
    ARRAY_OF(const char *) scenes;
    const char *scene; /* the first of them */
    const char *output;
    Settings settings;
    int threads;
    KernelKind kernel;
    PickPlaces picks;
    bool json, kiosk, snaps;
    int max_visitors;
    Shell completions; /* these three take the place of the command */
    bool help, version;
};

/* Each ends with an entry that has no name. The first command is the live view. */
extern const Command COMMANDS[];
extern const OptionSpec OPTION_SPECS[];

/* A failure is bad usage. The caller frees `scenes` even then. */
bool options_parse(int count, char *const *arguments, Options *options_out, Error *error);

/* For the end of a message: the command that the first word was meant to be, if it is no scene and is close to one. */
SuggestionHint options_command_hint(const Options *options);

/* Whether the option is one of those that only some commands take, and this one does. */
bool command_owns(const Command *command, const OptionSpec *spec);

/* help.c. For the live view's command, it is the whole program's help. */
void help_print(const Command *command, FILE *stream);
