/* Every option. A new one is a member of Options or Settings, and a row here. */
#include "cli/options.h"
#include "sample/sampler.h"

#define OPTION(member) .offset = offsetof(Options, member), .size = sizeof(((Options *)0)->member)
#define SETTING(member) OPTION(settings.member)

static const char *const SHELL_NAMES[] = {"bash", "zsh", "fish", NULL};
static const char *const HUD_NAMES[] = {"brief", "full", "off", NULL};
static const char *const SYNC_NAMES[] = {"auto", "on", "off", NULL};

static const OptionGroup PICTURE = {"The picture", " render banner bench "};
static const OptionGroup VIEW = {"The view", " render banner info "};
static const OptionGroup MOTION = {"Motion", " render banner bench "};
static const OptionGroup MODEL = {"Models", " render banner bench bake info check "};
static const OptionGroup INSPECTING = {"Inspecting a model", " render banner info "};
static const OptionGroup FUSION = {"Fusing RGB-D frames", " fuse "};
static const OptionGroup LIGHT = {"Light", " render banner bench bake "};
static const OptionGroup SAMPLING = {"Where rays go", " render bench "};
static const OptionGroup FILES = {"Output", " render bench "};
static const OptionGroup TERMINAL = {"The terminal and the link", " doctor "};
static const OptionGroup MACHINE = {"Resources", " render banner bench bake info check fuse "};
static const OptionGroup VISITORS = {"Serving visitors", ""};
static const OptionGroup ABOUT = {"About the program", ""};

const OptionSpec OPTION_SPECS[] = {
    {"--size", "the picture's size in cells", SETTING(output.cells), read_size, "COLUMNSxROWS", GRID_MAX_SIDE,
     (double)PICTURE_MAX_POINTS / CELL_POINTS, .starts_group = &PICTURE},
    {"--pixels", "its size in pixels; a cell counts as 4x8", SETTING(output.pixels), read_size, "WIDTHxHEIGHT",
     PICTURE_MAX_SIDE, PICTURE_MAX_POINTS},
    {"--color", "the colours to use", SETTING(output.style.color), read_choice, .choices = COLOR_NAMES},
    {"--glyphs", "the characters to use", SETTING(output.style.glyphs), read_choice, .choices = GLYPH_NAMES},
    {"--graphics", "show real pixels in place of characters", SETTING(output.graphics.mode), read_choice,
     .choices = GRAPHICS_NAMES},
    {"--background", "a colour behind the objects, or none", SETTING(output.background), read_background, "COLOR|none"},
    {"--cell-shape", "the shape of the terminal's cells", SETTING(output.cell_shape), read_shape, "W:H"},

    {"--view", "show the whole from that side", SETTING(viewpoint), read_view, .choices = VIEW_NAMES,
     .starts_group = &VIEW},
    {"--camera", "where to stand, and what to look at", SETTING(viewpoint), read_camera, "X,Y,Z,X,Y,Z[,FOV]"},
    {"--ortho", "parallel projection", SETTING(viewpoint.is_parallel)},
    {"--file-camera", "look through one of the model's own cameras", SETTING(load.arrangement.playback.camera_name),
     read_name, "CAMERA"},

    {"--tour", "follow the scene's camera path", SETTING(tour), .starts_group = &MOTION},
    {"--turn", "take the tour in this time", SETTING(turn_s), read_number, "SECONDS", 0.1, 1e6},
    {"--fps", "frames a second (30)", SETTING(output.fps), read_number, "N", 0.1, 1000},
    {"--frames", "how many frames to make", SETTING(frames), read_whole, "N", 1, 1e9},
    {"--start", "the number of the first frame (0)", SETTING(start), read_whole, "K", 0, 1e9},
    {"--seconds", "how long an animation lasts", SETTING(seconds), read_number, "SECONDS", 0.01, 1e6},
    {"--clip", "the animation to play: a name, a number, all or none", SETTING(load.arrangement.playback.clip_name),
     read_name, "CLIP"},

    {"--up", "the axis of a model that points up", SETTING(load.arrangement.up), read_choice, .choices = UP_NAMES,
     .starts_group = &MODEL},
    {"--look", "the materials to show a model in", SETTING(load.arrangement.look), read_choice, .choices = LOOK_NAMES},
    {"--drop-islands", "drop pieces below this share of the largest", SETTING(load.import.island_share), read_percent,
     "PERCENT", .high = 1},
    {"--only", "show only that part; takes * and may be repeated", SETTING(load.inspection.only), read_pattern, "NAME"},
    {"--hide", "hide that part, likewise", SETTING(load.inspection.hide), read_pattern, "NAME"},

    {"--section", "cut away what lies beyond a plane, such as x=0.5", SETTING(load.arrangement.inspection.section),
     read_section, "[-]AXIS=N", .starts_group = &INSPECTING},
    {"--against", "colour by the distance from that model", SETTING(load.inspection.against), read_path, "FILE"},
    {"--color-by", "height, part, or a value of the file's vertices", SETTING(load.arrangement.inspection.color_by),
     read_coloring, "NAME"},
    {"--pick", "info: the point seen there, from 0,0 to 1,1", OPTION(picks), read_pick, "X,Y"},
    {"--snap", "info: pick a vertex, if one is near", OPTION(snaps)},

    {"--voxel", "the size of a voxel (0.01)", SETTING(load.fuse.voxel_m), read_number, "METRES", 1e-6, 100,
     .starts_group = &FUSION},
    {"--intrinsics", "the camera, in pixels", SETTING(load.fuse.intrinsics), read_intrinsics,
     .value_name = "FX,FY,CX,CY"},
    {"--depth-scale", "units of depth in a metre", SETTING(load.fuse.depth_scale), read_number, "N", 0.001, 1e9},
    {"--far", "leave out depth beyond this (4)", SETTING(load.fuse.far_m), read_number, "METRES", 0.001, 1e6},
    {"--min-weight", "frames that must see a surface (1)", SETTING(load.fuse.least_weight), read_number, "N", 0, 1e6},

    {"--light", "how light is worked out", SETTING(light), read_choice, .choices = LIGHT_MODE_NAMES,
     .starts_group = &LIGHT},
    {"--bake-quality", "how long to bake for", SETTING(bake.quality), read_choice, .choices = BAKE_QUALITY_NAMES},
    {"--exposure", "brighter, or darker if negative", SETTING(load.stops), read_number, "STOPS", (double)-MOST_STOPS,
     (double)MOST_STOPS},

    {"--sampler", "where rays go", SETTING(sampling.kind), read_choice, .choices = SAMPLER_NAMES,
     .starts_group = &SAMPLING},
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
    {"--overlay", "draw the regions and their samples", SETTING(overlay)},

    {"--output", "or -o; its extension chooses the format", OPTION(output), read_path, "FILE", .starts_group = &FILES},
    {"--json", "print the results as JSON", OPTION(json)},
    {"--record", "record the live view for asciinema", SETTING(record), read_path, "FILE.cast"},
    {"--stats", "write a line of JSON for each frame", SETTING(stats), read_path, "FILE"},
    {"--screenshot-size", "the size at which the x key saves", SETTING(screenshot_size), read_size, "WIDTHxHEIGHT",
     PICTURE_MAX_SIDE, PICTURE_MAX_POINTS},

    {"--hud", "the status line", SETTING(hud), read_choice, .choices = HUD_NAMES, .starts_group = &TERMINAL},
    {"--sync", "mark frames as synchronized output", SETTING(sync), read_choice, .choices = SYNC_NAMES},
    {"--no-queries", "ask the terminal nothing", SETTING(no_queries)},

    {"--threads", "threads (one for each CPU)", OPTION(threads), read_whole, "N", 1, POOL_MAX_THREADS,
     .starts_group = &MACHINE},
    {"--cpu", "a cap on live or baking CPU time; 100 is a core", SETTING(cpu), read_percent, "PERCENT",
     .high = POOL_MAX_THREADS},
    {"--kernel", "the instruction set for tracing", OPTION(kernel), read_choice, .choices = KERNEL_NAMES},
    {"--bandwidth", "a cap on output a second, such as 900k or 2M", SETTING(output.bandwidth), read_rate, "BITS"},

    {"--kiosk", "for strangers: no files, and capped resources", OPTION(kiosk), .starts_group = &VISITORS},
    {"--max-visitors", "how many may use a kiosk at once (20)", OPTION(max_visitors), read_whole, "N", 1, 10000},
    {"--idle-limit", "quit after so long with no key", SETTING(policy.idle_limit_s), read_number, "SECONDS", 0.1, 1e9},
    {"--time-limit", "quit after so long", SETTING(policy.time_limit_s), read_number, "SECONDS", 0.1, 1e9},

    {"--completions", "print a script for that shell", OPTION(completions), read_choice, .low = SHELL_BASH,
     .choices = SHELL_NAMES, .starts_group = &ABOUT},
    {"--help", "or -h; print this", OPTION(help)},
    {"--version", "print the version", OPTION(version)},

    {0},
};
