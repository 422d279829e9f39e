/* Every option. A new one is a member of Options or Settings, and a row here. */
#include "cli/options.h"
#include "sample/sampler.h"

#define OPTION(member) .offset = offsetof(Options, member), .size = sizeof(((Options *)0)->member)
#define SETTING(member) OPTION(settings.member)

static const char *const SHELL_NAMES[] = {"bash", "zsh", "fish", NULL};
static const char *const HUD_NAMES[] = {"brief", "full", "off", NULL};
static const char *const SYNC_NAMES[] = {"auto", "on", "off", NULL};

const OptionSpec OPTION_SPECS[] = {
    {"--size", "the picture's size in cells", SETTING(output.cells), read_size, "COLUMNSxROWS", GRID_MAX_SIDE,
     (double)PICTURE_MAX_POINTS / CELL_POINTS},
    {"--pixels", "its size in pixels; a cell counts as 4x8", SETTING(output.pixels), read_size, "WIDTHxHEIGHT",
     PICTURE_MAX_SIDE, PICTURE_MAX_POINTS},
    {"--color", "the colours to use", SETTING(output.style.color), read_choice, .choices = COLOR_NAMES},
    {"--glyphs", "the characters to use", SETTING(output.style.glyphs), read_choice, .choices = GLYPH_NAMES},
    {"--cell-shape", "the shape of the terminal's cells (1:2)", SETTING(output.cell_shape), read_shape, "W:H"},
    {"--fps", "frames a second (30)", SETTING(output.fps), read_number, "N", 0.1, 1000},
    {"--tour", "follow the scene's camera path", SETTING(tour)},
    {"--frames", "how many frames to make", SETTING(frames), read_whole, "N", 1, 1e9},
    {"--start", "the number of the first frame (0)", SETTING(start), read_whole, "K", 0, 1e9},
    {"--hud", "the status line", SETTING(hud), read_choice, .choices = HUD_NAMES},
    {"--up", "the axis of a model that points up", SETTING(load.arrangement.up), read_choice, .choices = UP_NAMES},
    {"--look", "the materials to show a model in", SETTING(load.arrangement.look), read_choice, .choices = LOOK_NAMES},
    {"--drop-islands", "drop pieces below this share of the largest", SETTING(load.import.island_share), read_percent,
     "PERCENT", .high = 1},
    {"--light", "how light is worked out", SETTING(light), read_choice, .choices = LIGHT_MODE_NAMES},
    {"--bake-quality", "how long to bake for", SETTING(bake.quality), read_choice, .choices = BAKE_QUALITY_NAMES},
    {"--exposure", "brighter, or darker if negative", SETTING(load.stops), read_number, "STOPS", (double)-MOST_STOPS,
     (double)MOST_STOPS},
    {"--sampler", "where rays go", SETTING(sampling.kind), read_choice, .choices = SAMPLER_NAMES},
    {"--rays", "a fixed budget: camera rays for each pixel", SETTING(rays_per_pixel), read_number, "SHARE", 1e-6, 1},
    {"--samples", "rays a pixel, with --sampler full or --light path", SETTING(sampling.samples), read_whole, "N", 1,
     MAX_SAMPLES},
    {"--region-rays", "adaptive: rays for each region", SETTING(sampling.region_rays), read_whole, "N", MIN_REGION_RAYS,
     MAX_REGION_RAYS},
    {"--threshold", "adaptive: split regions that vary more", SETTING(sampling.threshold), read_number, "DELTA_E",
     0.001, 1000},
    {"--pattern", "adaptive: where a region is sampled", SETTING(sampling.pattern), read_choice,
     .choices = PATTERN_NAMES},
    {"--fill", "adaptive: how a region is filled", SETTING(sampling.fill), read_choice, .choices = FILL_NAMES},
    {"--overlay", "draw the regions and sample points", SETTING(overlay)},
    {"--threads", "threads (one for each CPU)", OPTION(threads), read_whole, "N", 1, POOL_MAX_THREADS},
    {"--cpu", "a cap on live or baking CPU time; 100 is a core", SETTING(cpu), read_percent, "PERCENT",
     .high = POOL_MAX_THREADS},
    {"--kernel", "the instruction set for tracing", OPTION(kernel), read_choice, .choices = KERNEL_NAMES},
    {"--bandwidth", "a cap on output a second, such as 900k or 2M", SETTING(output.bandwidth), read_rate, "BITS"},
    {"--sync", "mark frames as synchronized output", SETTING(sync), read_choice, .choices = SYNC_NAMES},
    {"--no-queries", "ask the terminal nothing", SETTING(no_queries)},
    {"--record", "record the live view for asciinema", SETTING(record), read_path, "FILE.cast"},
    {"--stats", "write a line of JSON for each frame", SETTING(stats), read_path, "FILE"},
    {"--output", "or -o; render: .png .pfm .ans .txt .cast", OPTION(output), read_path, "FILE"},
    {"--json", "info and bench: print JSON", OPTION(json)},
    {"--kiosk", "for strangers: no files, and capped resources", OPTION(kiosk)},
    {"--max-visitors", "how many may use a kiosk at once (20)", OPTION(max_visitors), read_whole, "N", 1, 10000},
    {"--idle-limit", "quit after so long with no key", SETTING(policy.idle_limit_s), read_number, "SECONDS", 0.1, 1e9},
    {"--time-limit", "quit after so long", SETTING(policy.time_limit_s), read_number, "SECONDS", 0.1, 1e9},
    {"--completions", "print a script for that shell", OPTION(completions), read_choice, .low = SHELL_BASH,
     .choices = SHELL_NAMES},
    {"--help", "or -h; print this", OPTION(help)},
    {"--version", "print the version", OPTION(version)},
    {0},
};
