/* The command line. One table drives the parser and --help. */
#pragma once

#include <stdio.h>

#include "accel/kernel.h"
#include "app/light_mode.h"
#include "app/option_value.h"
#include "bake/bake.h"
#include "cell/fit.h"
#include "sample/sampler.h"
#include "term/terminal.h"

#define RAYTTY_VERSION "0.1.0"

typedef enum Status { STATUS_DONE = 0, STATUS_FAILED = 1, STATUS_USAGE = 2 } Status;

typedef enum Command {
    COMMAND_LIVE,
    COMMAND_RENDER,
    COMMAND_INFO,
    COMMAND_SCENES,
    COMMAND_BAKE,
    COMMAND_BENCH,
    COMMAND_DOCTOR,
    COMMAND_HELP,
    COMMAND_VERSION,
    COMMAND_COMPLETIONS,
} Command;

/* Those that are words, by Command, then NULL. */
extern const char *const COMMAND_NAMES[];

typedef enum Shell { SHELL_BASH, SHELL_ZSH, SHELL_FISH } Shell;

typedef enum HudMode { HUD_BRIEF, HUD_FULL, HUD_OFF, HUD_MODE_COUNT } HudMode;

/* A number that is zero, or a string that is NULL, was not given. */
typedef struct Options {
    Command command;
    ARRAY_OF(const char *) scenes;
    const char *scene; /* the first of them */
    const char *output, *record, *stats;
    UpAxis up;
    Look look;
    double island_share;
    LightMode light;
    BakeQuality bake_quality;
    float stops;
    Size cells, pixels; /* in both, `columns` is the width */
    CellStyle style;
    float cell_shape; /* height over width; always set, as is `fps` */
    double fps;
    unsigned threads;
    KernelKind kernel;
    Sampling sampling;
    double rays; /* a share of the picture's points */
    long frames, start;
    double bandwidth; /* bytes a second */
    double cpu;       /* in cores */
    HudMode hud;
    SyncMode sync;
    double idle_limit_s, time_limit_s;
    Shell shell;
    bool tour, overlay, json, no_queries, kiosk;
} Options;

/* Ends with an entry that has no name. */
extern const OptionSpec OPTION_SPECS[];

/* A failure is bad usage. The caller frees `scenes` even then. */
bool options_parse(int count, char *const *arguments, Options *options_out, Error *error);
void options_print_help(FILE *stream);

/* Whether a still picture goes on to its final state. It does not where the options ask to see the sampler at work. */
bool sampling_settles(Sampling sampling, bool overlay);
