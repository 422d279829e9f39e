/* `raytty render` and `raytty banner`. Each frame is made from the scene, the options and its number alone; only the
 * outputs for animations look back. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/animation.h"
#include "cli/commands.h"
#include "cli/inspection_report.h"
#include "cli/lab_report.h"
#include "cli/progress_bar.h"
#include "cli/render_target.h"
#include "output/atomic_file.h"
#include "output/formats.h"
#include "ui/mode.h"

/* The budget where the options ask to see the sampler at work, but do not say how much of it. */
static const double SHOWING_SHARE = 0.05;

typedef struct Render {
    const Options *options;
    const FileFormat *format;
    bool file_a_frame;
    long frames, index;
    Document *document;
    Pipeline pipeline;
    Stats stats;
    OutputFile file;
    ProgressBar bar;
} Render;

/* A signal is obeyed only once the unfinished file has been taken away. */
static bool show_progress(void *context, double share) {
    Render *render = context;
    char label[64] = "rendering";
    if (render->frames > 1)
        snprintf(label, sizeof label, "frame %ld of %ld", render->index + 1, render->frames);
    if (render->options->output || !isatty(STDOUT_FILENO))
        progress_bar_show(&render->bar, label, ((double)render->index + share) / (double)render->frames);
    return !signals_take().ending;
}

/* Puts the frame's number in place of %d or %04d, and % in place of %%. Returns how many numbers it put. */
static int numbered_path(const char *pattern, long frame, char *path_out, size_t capacity) {
    int numbers = 0;
    size_t length = 0;
    while (*pattern && length + 32 < capacity) {
        const size_t digits = pattern[0] == '%' ? strspn(pattern + 1, "0123456789") : 0;
        if (pattern[0] == '%' && digits <= 2 && pattern[1 + digits] == 'd') {
            const int width = min_i((int)strtol(pattern + 1, NULL, 10), 20);
            length += (size_t)snprintf(path_out + length, capacity - length, "%0*ld", width, frame);
            pattern += digits + 2;
            numbers++;
        } else {
            path_out[length++] = *pattern;
            pattern += pattern[0] == '%' && pattern[1] == '%' ? 2 : 1;
        }
    }
    path_out[length] = 0;
    return numbers;
}

static bool check_name(Render *render, Error *error) {
    const char *output = render->options->output;
    const FileFormat *format = render->format;
    const bool is_several = render->options->settings.frames > 1 || render->options->settings.seconds > 0;
    char path[2 * PATH_MAX];
    render->file_a_frame = output && numbered_path(output, 0, path, sizeof path) > 0;
    if (format->layout >= FRAMES_ANIMATED && render->file_a_frame)
        return FAIL(error, "%s: %s holds all its frames, so its name takes no number", output, format->kind->name);
    if (format->layout == FRAMES_ONE_EACH && is_several && !render->file_a_frame)
        return FAIL(error, "%s: several frames need a name with a number in it, such as frame%%04d%s", output,
                    format->extension);
    return render->file_a_frame || overwrite_check_kind(output, format->kind, error);
}

/* A picture may be of the same kind as a texture that the scene has read. */
static bool open_file(Render *render, long frame, Error *error) {
    const Scene *scene = &render->document->scene;
    char numbered[2 * PATH_MAX];
    const char *path = render->file_a_frame ? numbered : render->options->output;
    if (render->file_a_frame)
        numbered_path(render->options->output, frame, numbered, sizeof numbered);
    bool ok = overwrite_check_input(path, render->options->scene, error) &&
              overwrite_check_input(path, scene->sky.file.path, error);
    for (size_t i = 0; ok && i < scene->image_paths.count; i++)
        ok = overwrite_check_input(path, scene->image_paths.items[i], error);
    for (size_t i = 0; ok && i < scene->includes.count; i++)
        ok = overwrite_check_input(path, scene->includes.items[i], error);
    ok = ok && overwrite_check_kind(path, render->format->kind, error) && output_open(&render->file, path, error);
    render->pipeline.output->fd = render->file.fd;
    return ok;
}

static bool make_frame(Render *render, double time_s, Error *error) {
    const Settings *settings = &render->options->settings;
    const Sampling sampling = settings->sampling;
    const double tour_s = time_s * (document_tour_length_s(render->document) / settings->turn_s);
    FrameView view = MODES[mode_index_for(render->document)]->scripted_view(render->document, settings, tour_s, false);
    if (!render->document->workbench)
        view.scene.time_s = time_s;
    const bool settles = sampling.samples || sampling.kind == SAMPLER_FULL ||
                         (settings->rays_per_pixel == 0 && sampling_settles(sampling, settings->overlay));
    const bool by_threshold = sampling.threshold > 0 || sampling.kind == SAMPLER_GRID;
    const FrameRequest request = {.view = &view,
                                  .rays_per_pixel = settings->rays_per_pixel > 0 ? settings->rays_per_pixel
                                                    : by_threshold               ? 2
                                                                                 : SHOWING_SHARE,
                                  .encode = {SIZE_MAX, !settings->tour && !render->document->world.moves},
                                  .settle = settles ? show_progress : NULL,
                                  .context = render};
    pipeline_require(&render->pipeline, NEED_RESTART);
    return pipeline_frame(&render->pipeline, &request, error) && (show_progress(render, 1) || FAIL_CANCELLED(error));
}

static bool write_frame(Render *render, Error *error) {
    const Settings *settings = &render->options->settings;
    Output *output = render->pipeline.output;
    FrameStats *frame = &render->pipeline.frame;
    frame->frame = settings->start + render->index;
    frame->time_s = (double)frame->frame / settings->output.fps;
    if ((render->index == 0 || render->file_a_frame) && !open_file(render, frame->frame, error))
        return false;
    bool ok = make_frame(render, frame->time_s, error) && stats_write(&render->stats, frame, error);
    if (ok && !render->file_a_frame && render->index + 1 < render->frames)
        return true;
    if (output->type->finish)
        ok = output->type->finish(output, ok ? error : NULL) && ok;
    return output_close(&render->file, ok, error);
}

static Status render_frames(Options options, bool is_banner, Pool *pool, Error *error) {
    Settings *settings = &options.settings;
    Render render = {&options, render_target_choose(&options, is_banner, error),
                     .pipeline = pipeline_create(pool, true)};
    if (!render.format || !check_name(&render, error))
        return STATUS_USAGE;
    settings->load.hides_floor = settings->output.background.kind != BACKGROUND_SKY; /* a banner has its own default */
    render.document = console_load_lit(options.scene, settings, error);
    Arena arena = {0};
    Output *output = NULL;
    if (render.document) {
        animation_plan(settings, render.format, render.document);
        render.frames = settings->output.frames + settings->output.overlap;
        output = render.format->create(&settings->output, pool, &arena);
    }
    bool ok =
        render.document && (!arena.failed || FAIL_MEMORY(error)) && stats_open(&render.stats, settings->stats, error);
    if (ok) {
        pipeline_connect(&render.pipeline, output);
        document_aim_camera(render.document, &settings->viewpoint, picture_aspect(output->format));
        inspection_print_legend(render.document);
    }
    if (options.output || render.format->layout == FRAMES_BANNER)
        signals_catch_endings();
    for (render.bar = progress_bar_start(); ok && render.index < render.frames; render.index++)
        ok = write_frame(&render, error);
    progress_bar_clear(&render.bar);
    stats_close(&render.stats);
    pipeline_free(&render.pipeline);
    arena_free(&arena);
    document_free(render.document);
    if (signals_take().ending)
        signals_die(signals_take().ending);
    return status_from(ok);
}

Status command_render(const Options *options, Pool *pool, Error *error) {
    if (options->output && path_has_extension(options->output, ".csv"))
        return status_from(lab_report_write_csv(options, error));
    return render_frames(*options, false, pool, error);
}

Status command_banner(const Options *options, Pool *pool, Error *error) {
    return render_frames(*options, true, pool, error);
}
