/* What keys do in the viewer. */
#include "sample/sampler.h"
#include "ui/viewer/viewer.h"

typedef enum SamplerControl {
    CONTROL_KIND,
    CONTROL_OVERLAY,
    CONTROL_THRESHOLD,
    CONTROL_REGION_RAYS,
    CONTROL_PATTERN,
    CONTROL_FILL,
    CONTROL_AUTOMATIC
} SamplerControl;

typedef enum Rearrangement { NEXT_UP_AXIS, NEXT_LOOK } Rearrangement;

static void move(Mode *mode, KeyPress press) {
    mode->workspace->timeline.is_touring = false;
    controller_press(&((Viewer *)mode)->controller, (Axis)press.argument, (float)press.direction, press.time_s);
}

static void toggle_steering(Mode *mode, KeyPress press) {
    (void)press;
    Steering *steering = &((Viewer *)mode)->controller.steering;
    *steering = *steering == STEERING_WALK ? STEERING_ORBIT : STEERING_WALK;
    say(&mode->workspace->messages, "the arrows %s", *steering == STEERING_WALK ? "walk" : "orbit");
}

static void reset_view(Mode *mode, KeyPress press) {
    mode_rewind_tour(mode, press);
    view_go_home((Viewer *)mode, false);
    ((Viewer *)mode)->tools.shows_axes = false;
}

static void toggle_pause(Mode *mode, KeyPress press) {
    (void)press;
    mode->workspace->timeline.is_paused = !mode->workspace->timeline.is_paused;
}

static void cycle_light(Mode *mode, KeyPress press) {
    (void)press;
    viewer_light_cycle(&((Viewer *)mode)->light, mode);
}

static void rearrange(Mode *mode, KeyPress press) {
    Messages *messages = &mode->workspace->messages;
    const Coloring coloring = mode->document->inspection.painter.legend.coloring;
    Arrangement next = mode->workspace->loader.arrangement;
    next.up = mode->document->studio.up;
    if (!tools_have_model((Viewer *)mode))
        return;
    if (press.argument == NEXT_LOOK && coloring != COLORING_NONE && coloring != COLORING_FAULTS)
        next.inspection.color_by = (ColoringName){"none"}; /* or it would hide the look */
    if (press.argument == NEXT_UP_AXIS)
        say(messages, "up: %s", UP_NAMES[next.up = next.up % (UP_AXIS_COUNT - 1) + 1]);
    else
        say(messages, "look: %s", LOOK_NAMES[next.look = (next.look + 1) % LOOK_COUNT]);
    mode_rearrange(mode, next);
}

static int next_region_rays(int present, int direction) {
    static const int STEPS[] = {MIN_REGION_RAYS, 5, 9, 13, 25, 41, MAX_REGION_RAYS};
    int index = 0;
    while (index + 1 < (int)COUNT_OF(STEPS) && STEPS[index] < present)
        index++;
    const bool is_between = STEPS[index] > present && direction > 0;
    return STEPS[clamp_i(index + (is_between ? 0 : direction), 0, (int)COUNT_OF(STEPS) - 1)];
}

/* A control that is first touched starts from where the governor had it. */
static void adjust_sampling(Mode *mode, KeyPress press) {
    Viewer *viewer = (Viewer *)mode;
    Workspace *workspace = mode->workspace;
    Sampling *sampling = &viewer->sampling;
    switch ((SamplerControl)press.argument) {
    case CONTROL_KIND:
        sampling->kind = (sampling->kind + 1) % SAMPLER_KIND_COUNT;
        say(&workspace->messages, "sampler: %s", SAMPLER_NAMES[sampling->kind]);
        break;
    case CONTROL_THRESHOLD:
        sampling->threshold = sampling->threshold > 0 ? sampling->threshold : max_f(viewer->sampled.threshold, 1);
        sampling->threshold = clamp_f(sampling->threshold * powf(1.4142F, (float)press.direction), 0.05F, 500);
        break;
    case CONTROL_REGION_RAYS:
        sampling->region_rays = next_region_rays(
            sampling->region_rays ? sampling->region_rays : viewer->sampled.region_rays, press.direction);
        break;
    case CONTROL_PATTERN: sampling->pattern = (sampling->pattern + 1) % PATTERN_COUNT; break;
    case CONTROL_FILL: sampling->fill = (sampling->fill + 1) % FILL_COUNT; break;
    case CONTROL_OVERLAY: viewer->overlay = !viewer->overlay; break;
    case CONTROL_AUTOMATIC:
        *sampling = (Sampling){0};
        viewer->overlay = false;
        break;
    }
    if (workspace->hud != HUD_OFF)
        workspace->hud = press.argument == CONTROL_AUTOMATIC ? HUD_BRIEF : HUD_FULL;
    pipeline_require(&workspace->pipeline, NEED_RESTART);
}

const ModeBinding VIEWER_BINDINGS[] = {
    {{{PRESS_UP, PRESS_DOWN}, {0}, "Up Down", "walk, or orbit over"}, move, AXIS_WALK},
    {{{PRESS_RIGHT, PRESS_LEFT}, {0}, "Left Right", "turn, or orbit round"}, move, AXIS_TURN},
    {{{'w', 's'}, {0}, "w s", "fly forward, back"}, move, AXIS_FLY},
    {{{'d', 'a'}, {0}, "a d", "fly left, right"}, move, AXIS_STRAFE},
    {{{'e', 'z'}, {PRESS_PAGE_UP, PRESS_PAGE_DOWN}, "e z", "rise, sink"}, move, AXIS_RISE},
    {{{'i', 'k'}, {0}, "i k", "look up, down"}, move, AXIS_TILT},
    {{{'+', '-'}, {'=', '_'}, "+ -", "zoom, as the wheel does"}, move, AXIS_ZOOM},
    {{{'o'}, {0}, "o", "walk or orbit"}, toggle_steering, 0},
    {{{'0'}, {PRESS_HOME}, "0", "reset the view"}, reset_view, 0},
    {{{'t'}, {0}, "t", "take the tour"}, mode_toggle_tour, 0},
    {{{' '}, {0}, "Space", "pause motion"}, toggle_pause, 0},
    {{{'j'}, {0}, "j", "a model's up axis"}, rearrange, NEXT_UP_AXIS},
    {{{'l'}, {0}, "l", "a model's look"}, rearrange, NEXT_LOOK},
    {{{'b'}, {0}, "b", "direct, baked, path light"}, cycle_light, 0},
    {{{'m'}, {0}, "m", "sampler"}, adjust_sampling, CONTROL_KIND},
    {{{'v'}, {0}, "v", "show regions, samples"}, adjust_sampling, CONTROL_OVERLAY},
    {{{']', '['}, {0}, "[ ]", "threshold"}, adjust_sampling, CONTROL_THRESHOLD},
    {{{'.', ','}, {'>', '<'}, ", .", "rays for each region"}, adjust_sampling, CONTROL_REGION_RAYS},
    {{{'p'}, {0}, "p", "sample pattern"}, adjust_sampling, CONTROL_PATTERN},
    {{{'f'}, {0}, "f", "interpolated, flat fill"}, adjust_sampling, CONTROL_FILL},
    {{{'u'}, {0}, "u", "undo those: automatic"}, adjust_sampling, CONTROL_AUTOMATIC},
    {{{0}, {0}, NULL, NULL}, NULL, 0},
};

const ModeBinding VIEWER_MORE_BINDINGS[] = {
    {{{'\r'}, {'\n'}, "Enter", "measure: pick a point, or the distance between two"}, measure_start, 0},
    {{{'8'}, {0}, "8", "info panel: the model's size and bounds"}, info_toggle, 0},
    {{{'!', '@'}, {0}, "! @", "check the mesh: next, previous hole or other fault"}, faults_step, 0},
    {{{'|'}, {0}, "|", "section: cut it open, or along the next axis"}, section_next_axis, 0},
    {{{'}', '{'}, {0}, "{ }", "section: move the plane"}, section_step, 0},
    {{{'\\'}, {0}, "\\", "section: cut away the other side"}, section_swap_side, 0},
    {{{'&'}, {0}, "&", "parts: list them, to hide or isolate"}, parts_toggle_list, 0},
    {{{'%'}, {0}, "%", "colour by height, part or another value"}, coloring_next, 0},
    {{{'~'}, {0}, "~", "compare: flip to the other model"}, coloring_flip_models, 0},
    {{{'3'}, {0}, "3", "view from the front; again, the back"}, view_standard, VIEW_FRONT},
    {{{'4'}, {0}, "4", "view from the right side; again, the left"}, view_standard, VIEW_RIGHT},
    {{{'5'}, {0}, "5", "view from the top; again, the bottom"}, view_standard, VIEW_TOP},
    {{{'6'}, {0}, "6", "view from a corner (isometric)"}, view_standard, VIEW_ISO},
    {{{'7'}, {0}, "7", "parallel (orthographic) or perspective view"}, view_toggle_parallel, 0},
    {{{'9'}, {0}, "9", "look through the file's next camera"}, playback_next_camera, 0},
    {{{'\'', ';'}, {0}, "; '", "animation: previous, next clip"}, playback_step_clip, 0},
    {{{'"'}, {0}, "\"", "axes and scale bar"}, axes_toggle, 0},
    {{{'$'}, {0}, "$", "the command line that gives this view"}, command_line_toggle, 0},
    {{{0}, {0}, NULL, NULL}, NULL, 0},
};
