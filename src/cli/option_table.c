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
static const OptionGroup FUSION = {"Making a mesh from a depth camera's pictures", " fuse "};
static const OptionGroup LIGHT = {"Light", " render banner bench bake "};
static const OptionGroup SAMPLING = {"Where rays go", " render bench "};
static const OptionGroup FILES = {"Output", " render bench "};
static const OptionGroup TERMINAL = {"The terminal", " doctor "};
static const OptionGroup MACHINE = {"Resources", " render banner bench bake info check fuse "};
static const OptionGroup VISITORS = {"Serving visitors", ""};
static const OptionGroup ABOUT = {"About the program", ""};

const OptionSpec OPTION_SPECS[] = {
    {"--size", "the picture's size in cells", SETTING(output.cells), read_size, "COLUMNSxROWS", GRID_MAX_SIDE,
     (double)PICTURE_MAX_POINTS / CELL_POINTS, .starts_group = &PICTURE},
    {"--pixels", "its size in pixels; a cell counts as 4x8", SETTING(output.pixels), read_size, "WIDTHxHEIGHT",
     PICTURE_MAX_SIDE, PICTURE_MAX_POINTS, .commands = " render bench "},
    {"--color", "how many colours to use", SETTING(output.style.color), read_choice, .choices = COLOR_NAMES},
    {"--glyphs", "which characters to draw with", SETTING(output.style.glyphs), read_choice, .choices = GLYPH_NAMES},
    {"--graphics", "show images, if the terminal can, in this protocol", SETTING(output.graphics.mode), read_choice,
     .choices = GRAPHICS_NAMES, .commands = " render "},
    {"--background", "put a colour, or nothing, behind the objects", SETTING(output.background), read_background,
     "COLOR|none"},
    {"--cell-shape", "the shape of the terminal's cells", SETTING(output.cell_shape), read_shape, "W:H"},

    {"--view", "show the whole model from that side", SETTING(viewpoint), read_view, .choices = VIEW_NAMES,
     .starts_group = &VIEW},
    {"--camera", "where the camera is, and what it is aimed at", SETTING(viewpoint), read_camera, "X,Y,Z,X,Y,Z[,FOV]"},
    {"--ortho", "keep things the same size at any distance", SETTING(viewpoint.is_parallel)},
    {"--file-camera", "look through one of the model's own cameras", SETTING(load.arrangement.playback.camera_name),
     read_name, "CAMERA"},

    {"--tour", "let the camera move by itself", SETTING(tour), .starts_group = &MOTION},
    {"--turn", "do the same, and make the tour last this long", SETTING(turn_s), read_number, "SECONDS", 0.1, 1e6},
    {"--fps", "frames a second (30)", SETTING(output.fps), read_number, "N", 0.1, 1000},
    {"--frames", "how many frames to make", SETTING(frames), read_whole, "N", 1, 1e9},
    {"--start", "the number of the first frame (0)", SETTING(start), read_whole, "K", 0, 1e9},
    {"--seconds", "how long an animation lasts", SETTING(seconds), read_number, "SECONDS", 0.01, 1e6},
    {"--clip", "which animation: a name, a number, all or none", SETTING(load.arrangement.playback.clip_name),
     read_name, "CLIP"},

    {"--up", "which of the model's axes is up", SETTING(load.arrangement.up), read_choice, .choices = UP_NAMES,
     .commands = " render banner bench bake info ", .starts_group = &MODEL},
    {"--look", "the material to show a model in", SETTING(load.arrangement.look), read_choice, .choices = LOOK_NAMES,
     .commands = " render banner bench bake "},
    {"--drop-islands", "leave out pieces under this share of the largest", SETTING(load.import.island_share),
     read_percent, "PERCENT", .high = 1},
    {"--only", "show only that part; * stands for any text", SETTING(load.inspection.only), read_pattern, "NAME"},
    {"--hide", "hide that part; both options may be repeated", SETTING(load.inspection.hide), read_pattern, "NAME"},

    {"--section", "cut away what lies beyond a plane, such as x=0.5", SETTING(load.arrangement.inspection.section),
     read_section, "[-]AXIS=N", .starts_group = &INSPECTING},
    {"--against", "colour by the distance from that model", SETTING(load.inspection.against), read_path, "FILE"},
    {"--color-by", "colour by height, part, or a value in the file", SETTING(load.arrangement.inspection.color_by),
     read_coloring, "NAME"},
    {"--pick", "report what is seen there, from 0,0 to 1,1", OPTION(picks), read_pick, "X,Y"},
    {"--snap", "make --pick choose a vertex, if one is near", OPTION(snaps)},

    {"--voxel", "the size of the finest detail (0.01)", SETTING(load.fuse.voxel_m), read_number, "METRES", 1e-6, 100,
     .starts_group = &FUSION},
    {"--intrinsics", "the camera's focal lengths and centre, in pixels", SETTING(load.fuse.intrinsics), read_intrinsics,
     .value_name = "FX,FY,CX,CY"},
    {"--depth-scale", "how many units of a depth picture make a metre", SETTING(load.fuse.depth_scale), read_number,
     "N", 0.001, 1e9},
    {"--far", "leave out what is farther away than this (4)", SETTING(load.fuse.far_m), read_number, "METRES", 0.001,
     1e6},
    {"--min-weight", "keep only what this many pictures show (1)", SETTING(load.fuse.least_weight), read_number, "N", 0,
     1e6},

    {"--light", "how light is worked out", SETTING(light), read_choice, .choices = LIGHT_MODE_NAMES,
     .starts_group = &LIGHT, .commands = " render banner bench "},
    {"--bake-quality", "how much work goes into baked light", SETTING(bake.quality), read_choice,
     .choices = BAKE_QUALITY_NAMES},
    {"--exposure", "brighten the picture; each stop doubles the light", SETTING(load.stops), read_number, "STOPS",
     (double)-MOST_STOPS, (double)MOST_STOPS, .commands = " render banner bench "},

    {"--sampler", "how to choose which pixels are traced", SETTING(sampling.kind), read_choice,
     .choices = SAMPLER_NAMES, .starts_group = &SAMPLING},
    {"--rays", "trace this share of the pixels, such as 0.1", SETTING(rays_per_pixel), read_number, "SHARE", 1e-6, 1},
    {"--samples", "rays per pixel, for --sampler full or --light path", SETTING(sampling.samples), read_whole, "N", 1,
     MAX_SAMPLES},
    {"--region-rays", "how many rays each region of the picture gets", SETTING(sampling.region_rays), read_whole, "N",
     MIN_REGION_RAYS, MAX_REGION_RAYS},
    {"--threshold", "split regions whose colours differ by more", SETTING(sampling.threshold), read_number, "DELTA_E",
     0.001, 1000},
    {"--pattern", "how the rays of a region are arranged", SETTING(sampling.pattern), read_choice,
     .choices = PATTERN_NAMES},
    {"--fill", "how to colour the pixels that were not traced", SETTING(sampling.fill), read_choice,
     .choices = FILL_NAMES},
    {"--overlay", "mark the regions and the traced pixels", SETTING(overlay)},

    {"--output", "or -o; the name's ending chooses the format", OPTION(output), read_path, "FILE",
     .starts_group = &FILES},
    {"--json", "print the results as JSON", OPTION(json)},
    {"--record", "record the live view for asciinema", SETTING(record), read_path, "FILE.cast"},
    {"--stats", "write a line of JSON for each frame", SETTING(stats), read_path, "FILE"},
    {"--screenshot-size", "the size of the pictures that the x key saves", SETTING(screenshot_size), read_size,
     "WIDTHxHEIGHT", PICTURE_MAX_SIDE, PICTURE_MAX_POINTS},

    {"--hud", "how much the status line says", SETTING(hud), read_choice, .choices = HUD_NAMES,
     .starts_group = &TERMINAL, .commands = ""},
    {"--sync", "ask the terminal to show each frame all at once", SETTING(sync), read_choice, .choices = SYNC_NAMES},
    {"--no-queries", "ask the terminal no questions", SETTING(no_queries)},

    {"--threads", "how many threads to use (one for each CPU)", OPTION(threads), read_whole, "N", 1, POOL_MAX_THREADS,
     .starts_group = &MACHINE},
    {"--cpu", "limit the processor time; 100 is one core", SETTING(cpu), read_percent, "PERCENT",
     .high = POOL_MAX_THREADS, .commands = " render banner bench bake "},
    {"--kernel", "which vector instructions to trace with", OPTION(kernel), read_choice, .choices = KERNEL_NAMES,
     .commands = " render banner bench bake "},
    {"--bandwidth", "limit the output per second, such as 900k or 2M", SETTING(output.bandwidth), read_rate, "BITS",
     .commands = " render banner bench "},

    {"--kiosk", "run a live view that is safe to offer to strangers", OPTION(kiosk), .starts_group = &VISITORS},
    {"--max-visitors", "how many may use a kiosk at once (20)", OPTION(max_visitors), read_whole, "N", 1, 10000},
    {"--idle-limit", "quit after this long with no key or click", SETTING(policy.idle_limit_s), read_number, "SECONDS",
     0.1, 1e9},
    {"--time-limit", "quit after this long in all", SETTING(policy.time_limit_s), read_number, "SECONDS", 0.1, 1e9},

    {"--completions", "print a script that completes options in a shell", OPTION(completions), read_choice,
     .low = SHELL_BASH, .choices = SHELL_NAMES, .starts_group = &ABOUT},
    {"--help", "or -h; print this", OPTION(help)},
    {"--version", "print the version", OPTION(version)},

    {0},
};
