#include "cli/animation.h"

/* Over this long, the end of a loop is faded into its start. */
static const double OVERLAP_S = 0.4;

static const double MOST_FRAMES = 1e9;

static bool circles(const Document *document) {
    return !document->workbench && document->scene.camera.path.count < 2;
}

/* Whether the frame after the last would be the first again. */
static bool comes_round(const Settings *settings, const Document *document, double length_s) {
    const bool path_loops = document->workbench || circles(document) || document->scene.camera.path.loops;
    return !document->world.moves &&
           (!settings->tour || (path_loops && fabs(remainder(length_s, settings->turn_s)) < 1e-6));
}

void animation_plan(Settings *settings, const FileFormat *format, const Document *document) {
    OutputSettings *output = &settings->output;
    if (!output->has_fps && format->fps > 0)
        output->fps = format->fps;
    const bool is_open = !settings->frames && (format->layout >= FRAMES_ANIMATED || settings->seconds > 0);
    settings->tour |= is_open && format->layout >= FRAMES_ANIMATED && !(settings->seconds > 0 && document->world.moves);
    /* A short file holds one whole circle. A camera's own path keeps its pace. */
    if (settings->turn_s == 0 && is_open && format->turn_s > 0 && circles(document))
        settings->turn_s = settings->seconds > 0 ? settings->seconds : format->turn_s;
    const double turn_s = settings->turn_s > 0 ? settings->turn_s : document_tour_length_s(document);
    const bool is_cut_short = format->layout == FRAMES_BANNER && settings->turn_s == 0;
    const double length_s = settings->seconds > 0 ? settings->seconds : is_cut_short ? format->turn_s : turn_s;
    output->frames = is_open            ? lrint(fmin(fmax(1, length_s * output->fps), MOST_FRAMES))
                     : settings->frames ? settings->frames
                                        : 1;
    const double made_s = (double)output->frames / output->fps;
    const bool is_one_turn = is_open && format->turn_s > 0 && length_s == turn_s;
    settings->turn_s = is_one_turn ? made_s : turn_s; /* in a whole number of frames */
    if (is_open && format->layout == FRAMES_LOOPED && !comes_round(settings, document, made_s))
        output->overlap = lrint(fmin(OVERLAP_S, made_s / 4) * output->fps);
    output->frames += is_open && format->layout == FRAMES_BANNER; /* it ends as it began */
}
