#include "app/options.h"

#include <string.h>

#include "app/builtin.h"
#include "app/kiosk.h"
#include "base/text.h"

const char *const COMMAND_NAMES[] = {"", "render", "info", "scenes", "bake", "bench", "doctor", NULL};
static const char *const SHELL_NAMES[] = {"bash", "zsh", "fish", NULL};
static const char *const HUD_NAMES[] = {"brief", "full", "off", NULL};
static const char *const SYNC_NAMES[] = {"auto", "on", "off", NULL};

typedef enum OptionId {
    OPTION_SIZE,
    OPTION_PIXELS,
    OPTION_COLOR,
    OPTION_GLYPHS,
    OPTION_CELL_SHAPE,
    OPTION_FPS,
    OPTION_TOUR,
    OPTION_FRAMES,
    OPTION_START,
    OPTION_HUD,
    OPTION_UP,
    OPTION_LOOK,
    OPTION_DROP_ISLANDS,
    OPTION_LIGHT,
    OPTION_BAKE_QUALITY,
    OPTION_EXPOSURE,
    OPTION_SAMPLER,
    OPTION_RAYS,
    OPTION_SAMPLES,
    OPTION_REGION_RAYS,
    OPTION_THRESHOLD,
    OPTION_PATTERN,
    OPTION_FILL,
    OPTION_OVERLAY,
    OPTION_THREADS,
    OPTION_CPU,
    OPTION_KERNEL,
    OPTION_BANDWIDTH,
    OPTION_SYNC,
    OPTION_NO_QUERIES,
    OPTION_RECORD,
    OPTION_STATS,
    OPTION_OUTPUT,
    OPTION_JSON,
    OPTION_KIOSK,
    OPTION_IDLE_LIMIT,
    OPTION_TIME_LIMIT,
    OPTION_COMPLETIONS,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT
} OptionId;

const OptionSpec OPTION_SPECS[OPTION_COUNT + 1] = {
    [OPTION_SIZE] = {"--size", "the picture's size in cells", .kind = TAKES_CELLS, "COLUMNSxROWS"},
    [OPTION_PIXELS] = {"--pixels", "its size in pixels; a cell counts as 4x8", .kind = TAKES_PIXELS, "WIDTHxHEIGHT"},
    [OPTION_COLOR] = {"--color", "the colours to use", .kind = TAKES_CHOICE, .choices = COLOR_NAMES},
    [OPTION_GLYPHS] = {"--glyphs", "the characters to use", .kind = TAKES_CHOICE, .choices = GLYPH_NAMES},
    [OPTION_CELL_SHAPE] = {"--cell-shape", "the shape of the terminal's cells (1:2)", .kind = TAKES_SHAPE, "W:H"},
    [OPTION_FPS] = {"--fps", "frames a second (30)", .kind = TAKES_NUMBER, "N", 0.1, 1000},
    [OPTION_TOUR] = {"--tour", "follow the scene's camera path", .kind = TAKES_NOTHING},
    [OPTION_FRAMES] = {"--frames", "how many frames to make", .kind = TAKES_WHOLE, "N", 1, 1e9},
    [OPTION_START] = {"--start", "the number of the first frame (0)", .kind = TAKES_WHOLE, "K", 0, 1e9},
    [OPTION_HUD] = {"--hud", "the status line", .kind = TAKES_CHOICE, .choices = HUD_NAMES},
    [OPTION_UP] = {"--up", "the axis of a model that points up", .kind = TAKES_CHOICE, .choices = UP_NAMES},
    [OPTION_LOOK] = {"--look", "the materials to show a model in", .kind = TAKES_CHOICE, .choices = LOOK_NAMES},
    [OPTION_DROP_ISLANDS] = {"--drop-islands", "drop pieces below this share of the largest", .kind = TAKES_PERCENT,
                             "PERCENT"},
    [OPTION_LIGHT] = {"--light", "how light is worked out", .kind = TAKES_CHOICE, .choices = LIGHT_MODE_NAMES},
    [OPTION_BAKE_QUALITY] = {"--bake-quality", "how long to bake for", .kind = TAKES_CHOICE,
                             .choices = BAKE_QUALITY_NAMES},
    [OPTION_EXPOSURE] = {"--exposure", "brighter, or darker if negative", .kind = TAKES_NUMBER, "STOPS",
                         (double)-MOST_STOPS, (double)MOST_STOPS},
    [OPTION_SAMPLER] = {"--sampler", "where rays go", .kind = TAKES_CHOICE, .choices = SAMPLER_NAMES},
    [OPTION_RAYS] = {"--rays", "a fixed budget: camera rays for each point", .kind = TAKES_NUMBER, "SHARE", 1e-6, 1},
    [OPTION_SAMPLES] = {"--samples", "rays a point, with --sampler full or --light path", .kind = TAKES_WHOLE, "N", 1,
                        MAX_SAMPLES},
    [OPTION_REGION_RAYS] = {"--region-rays", "adaptive: rays for each region", .kind = TAKES_WHOLE, "N",
                            MIN_REGION_RAYS, MAX_REGION_RAYS},
    [OPTION_THRESHOLD] = {"--threshold", "adaptive: split regions that vary more", .kind = TAKES_NUMBER, "DELTA_E",
                          0.001, 1000},
    [OPTION_PATTERN] = {"--pattern", "adaptive: where a region is sampled", .kind = TAKES_CHOICE,
                        .choices = PATTERN_NAMES},
    [OPTION_FILL] = {"--fill", "adaptive: how a region is filled", .kind = TAKES_CHOICE, .choices = FILL_NAMES},
    [OPTION_OVERLAY] = {"--overlay", "draw the regions and sample points", .kind = TAKES_NOTHING},
    [OPTION_THREADS] = {"--threads", "threads (one for each CPU)", .kind = TAKES_WHOLE, "N", 1, POOL_MAX_THREADS},
    [OPTION_CPU] = {"--cpu", "a cap on live or baking CPU time; 100 is a core", .kind = TAKES_PERCENT, "PERCENT"},
    [OPTION_KERNEL] = {"--kernel", "the instruction set for tracing", .kind = TAKES_CHOICE, .choices = KERNEL_NAMES},
    [OPTION_BANDWIDTH] = {"--bandwidth", "a cap on output a second, such as 900k or 2M", .kind = TAKES_RATE, "BITS"},
    [OPTION_SYNC] = {"--sync", "mark frames as synchronized output", .kind = TAKES_CHOICE, .choices = SYNC_NAMES},
    [OPTION_NO_QUERIES] = {"--no-queries", "ask the terminal nothing", .kind = TAKES_NOTHING},
    [OPTION_RECORD] = {"--record", "record the live view for asciinema", .kind = TAKES_PATH, "FILE.cast"},
    [OPTION_STATS] = {"--stats", "write a line of JSON for each frame", .kind = TAKES_PATH, "FILE"},
    [OPTION_OUTPUT] = {"--output", "or -o; render: .png .pfm .ans .txt .cast", .kind = TAKES_PATH, "FILE"},
    [OPTION_JSON] = {"--json", "info and bench: print JSON", .kind = TAKES_NOTHING},
    [OPTION_KIOSK] = {"--kiosk", "for strangers: no files, and capped resources", .kind = TAKES_NOTHING},
    [OPTION_IDLE_LIMIT] = {"--idle-limit", "quit after so long with no key", .kind = TAKES_NUMBER, "SECONDS", 0.1, 1e9},
    [OPTION_TIME_LIMIT] = {"--time-limit", "quit after so long", .kind = TAKES_NUMBER, "SECONDS", 0.1, 1e9},
    [OPTION_COMPLETIONS] = {"--completions", "print a script for that shell", .kind = TAKES_CHOICE,
                            .choices = SHELL_NAMES},
    [OPTION_HELP] = {"--help", "or -h; print this", .kind = TAKES_NOTHING},
    [OPTION_VERSION] = {"--version", "print the version", .kind = TAKES_NOTHING},
};

static void store(OptionId id, const OptionValue *value, Options *options) {
    switch (id) {
    case OPTION_SIZE: options->cells = value->size; break;
    case OPTION_PIXELS: options->pixels = value->size; break;
    case OPTION_COLOR: options->style.color = (ColorMode)value->whole; break;
    case OPTION_GLYPHS: options->style.glyphs = (GlyphMode)value->whole; break;
    case OPTION_CELL_SHAPE: options->cell_shape = (float)value->number; break;
    case OPTION_FPS: options->fps = value->number; break;
    case OPTION_TOUR: options->tour = true; break;
    case OPTION_FRAMES: options->frames = value->whole; break;
    case OPTION_START: options->start = value->whole; break;
    case OPTION_HUD: options->hud = (HudMode)value->whole; break;
    case OPTION_UP: options->up = (UpAxis)value->whole; break;
    case OPTION_LOOK: options->look = (Look)value->whole; break;
    case OPTION_DROP_ISLANDS: options->island_share = fmin(value->number, 1); break;
    case OPTION_SAMPLER: options->sampling.kind = (SamplerKind)value->whole; break;
    case OPTION_RAYS: options->rays = value->number; break;
    case OPTION_SAMPLES: options->sampling.samples = (int)value->whole; break;
    case OPTION_REGION_RAYS: options->sampling.region_rays = (int)value->whole; break;
    case OPTION_THRESHOLD: options->sampling.threshold = (float)value->number; break;
    case OPTION_PATTERN: options->sampling.pattern = (Pattern)value->whole; break;
    case OPTION_FILL: options->sampling.fill = (Fill)value->whole; break;
    case OPTION_OVERLAY: options->overlay = true; break;
    case OPTION_THREADS: options->threads = (unsigned)value->whole; break;
    case OPTION_CPU: options->cpu = value->number; break;
    case OPTION_KERNEL: options->kernel = (KernelKind)value->whole; break;
    case OPTION_BANDWIDTH: options->bandwidth = value->number; break;
    case OPTION_SYNC: options->sync = (SyncMode)value->whole; break;
    case OPTION_NO_QUERIES: options->no_queries = true; break;
    case OPTION_RECORD: options->record = value->path; break;
    case OPTION_STATS: options->stats = value->path; break;
    case OPTION_OUTPUT: options->output = value->path; break;
    case OPTION_JSON: options->json = true; break;
    case OPTION_KIOSK: options->kiosk = true; break;
    case OPTION_IDLE_LIMIT: options->idle_limit_s = value->number; break;
    case OPTION_TIME_LIMIT: options->time_limit_s = value->number; break;
    case OPTION_COMPLETIONS:
        options->command = COMMAND_COMPLETIONS;
        options->shell = (Shell)value->whole;
        break;
    case OPTION_HELP: options->command = COMMAND_HELP; break;
    case OPTION_VERSION: options->command = COMMAND_VERSION; break;
    case OPTION_LIGHT: options->light = (LightMode)value->whole; break;
    case OPTION_BAKE_QUALITY: options->bake_quality = (BakeQuality)value->whole; break;
    case OPTION_EXPOSURE: options->stops = (float)value->number; break;
    case OPTION_COUNT: break;
    }
}

static const OptionSpec *find_spec(Span name, Error *error) {
    name = span_is(name, "-o") ? span_of("--output") : span_is(name, "-h") ? span_of("--help") : name;
    Suggestion suggestion = {.typed = name};
    for (const OptionSpec *spec = OPTION_SPECS; spec->name; spec++) {
        if (span_is(name, spec->name))
            return spec;
        suggestion_offer(&suggestion, span_of(spec->name));
    }
    error_format(error, "unknown option '%.*s'; did you mean '%.*s'?", SPAN_ARGS(name), SPAN_ARGS(suggestion.nearest));
    return NULL;
}

static bool take_option(char *const *arguments, int count, int *index, Options *options, Error *error) {
    const char *argument = arguments[*index];
    const Span name = {argument, strcspn(argument, "=")};
    const OptionSpec *spec = find_spec(name, error);
    if (!spec)
        return false;
    const char *value = argument[name.length] ? argument + name.length + 1 : NULL;
    if (!value && spec->kind != TAKES_NOTHING && *index + 1 < count)
        value = arguments[++*index];
    OptionValue read = {0};
    if (!option_read_value(spec, value, &read, error))
        return false;
    store((OptionId)(spec - OPTION_SPECS), &read, options);
    return true;
}

static bool may_be_scene(const char *word) {
    return strpbrk(word, "./") || builtin_find(word);
}

static bool take_word(const char *word, bool may_be_command, Options *options, Error *error) {
    for (int command = COMMAND_RENDER; may_be_command && COMMAND_NAMES[command]; command++)
        if (strcmp(word, COMMAND_NAMES[command]) == 0) {
            options->command = (Command)command;
            return true;
        }
    if (options->scene && (options->command != COMMAND_LIVE || !may_be_scene(options->scene) || !may_be_scene(word)))
        return FAIL(
            error,
            "expected one scene, but got '%s' and '%s'; the commands are render, info, scenes, bake, bench and doctor",
            options->scene, word);
    options->scene = options->scene ? options->scene : word;
    return ARRAY_PUSH(options->scenes, word) || FAIL_MEMORY(error);
}

static bool check_together(Options *options, Error *error) {
    const Command command = options->command;
    const bool needs_scene = command != COMMAND_SCENES && command != COMMAND_DOCTOR;
    if (command != COMMAND_LIVE && needs_scene != (options->scene != NULL))
        return FAIL(error, "%s %s", COMMAND_NAMES[command], needs_scene ? "needs a scene" : "takes no scene");
    if (options->cells.columns && options->pixels.columns)
        return FAIL(error, "give --size or --pixels, not both");
    if (options->output && command != COMMAND_RENDER)
        return FAIL(error, "-o goes with 'raytty render'");
    if (options->record && command != COMMAND_LIVE)
        return FAIL(error, "--record goes with the live view; 'raytty render -o FILE.cast' makes a cast without one");
    if (options->json && command != COMMAND_INFO && command != COMMAND_BENCH)
        return FAIL(error, "--json goes with 'raytty info' and 'raytty bench'");
    if (options->sampling.samples && options->sampling.kind != SAMPLER_FULL && options->light != LIGHTING_PATH)
        return FAIL(error, "--samples goes with --sampler full, or with --light path");
    return !options->kiosk || kiosk_restrict(options, error);
}

bool options_parse(int count, char *const *arguments, Options *options_out, Error *error) {
    *options_out = (Options){.fps = 30, .cell_shape = 2};
    bool only_words = false;
    for (int i = 1; i < count; i++) {
        const char *argument = arguments[i];
        bool ok = true;
        if (only_words || argument[0] != '-')
            ok = take_word(argument, !only_words && options_out->command == COMMAND_LIVE && !options_out->scene,
                           options_out, error);
        else if (strcmp(argument, "--") == 0)
            only_words = true;
        else
            ok = take_option(arguments, count, &i, options_out, error);
        if (!ok || options_out->command >= COMMAND_HELP)
            return ok;
    }
    return check_together(options_out, error);
}

void options_print_help(FILE *stream) {
    enum { HELP_COLUMN = 28 };
    fputs("raytty is a real-time ray tracer for the terminal.\n\n"
          "Usage:\n"
          "  raytty [options] [SCENE | FILE...]       look round; press ? for the keys\n"
          "  raytty render [options] SCENE [-o FILE]  write pictures, text or a cast\n"
          "  raytty info [--json] SCENE               count what is in a scene\n"
          "  raytty scenes                            list the built-in scenes\n"
          "  raytty bake [options] SCENE              work out its light, for the cache\n"
          "  raytty bench [--json] [options] SCENE    time the tour, with no terminal\n"
          "  raytty doctor                            show what this terminal can do\n\n"
          "SCENE is a built-in name, a .scene file, an .hdr panorama, or a model: PLY, STL,\n"
          "OBJ, OFF, COLLADA, 3MF, glTF, FBX and more.\n\nOptions:\n",
          stream);
    for (const OptionSpec *spec = OPTION_SPECS; spec->name; spec++) {
        char choices[128] = "";
        if (spec->choices)
            option_join_choices(spec, choices, sizeof choices);
        const int width = fprintf(stream, "  %s %s", spec->name, spec->value_name ? spec->value_name : choices);
        const bool fits = width < HELP_COLUMN;
        fprintf(stream, "%s%*s%s\n", fits ? "" : "\n", fits ? HELP_COLUMN - width : HELP_COLUMN, "", spec->help);
    }
}

bool sampling_settles(Sampling sampling, bool overlay) {
    const bool by_hand = sampling.pattern != PATTERN_GRID || sampling.fill != FILL_INTERPOLATED ||
                         sampling.region_rays || sampling.threshold > 0;
    return !overlay && !by_hand;
}
