/* `raytty render`. Each frame is made from the scene, the options and its number alone; only a cast looks back. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/commands.h"
#include "cli/lab_report.h"
#include "cli/progress_bar.h"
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

static bool choose_format(Render *render, Error *error) {
    const char *output = render->options->output;
    const FileFormat *format = render->format = file_format_for(output ? output : ".ans", error);
    char path[2 * PATH_MAX];
    render->file_a_frame = output && numbered_path(output, 0, path, sizeof path) > 0;
    if (!format)
        return false;
    if (format->layout == FRAMES_ANIMATED && render->file_a_frame)
        return FAIL(error, "%s: %s holds all its frames, so its name takes no number", output, format->kind->name);
    if (format->layout == FRAMES_ONE_EACH && render->frames > 1 && !render->file_a_frame)
        return FAIL(error, "%s: several frames need a name with a number in it, such as frame%%04d%s", output,
                    format->extension);
    return render->file_a_frame || overwrite_check_kind(output, format->kind, error);
}

static OutputSettings choose_settings(const Options *options, const FileFormat *format) {
    OutputSettings settings = options->settings.output;
    Size cells = format->cells;
    CellStyle automatic = {GLYPHS_BLOCKS, COLOR_TRUE};
    const Probe probe = {.environment = environment_read()};
    const bool to_terminal = !options->output && isatty(STDOUT_FILENO);
    if (to_terminal) { /* with a row to spare for the prompt */
        cells = (Size){min_i(screen_size().columns, GRID_MAX_SIDE), clamp_i(screen_size().rows - 1, 1, GRID_MAX_SIDE)};
        automatic = probe_capabilities(&probe).style;
    }
    if ((!options->output && probe.environment.no_color) || (to_terminal && !terminal_is_present()))
        automatic.color = COLOR_MONO;
    settings.style.color = format->color ? format->color : settings.style.color;
    settings.style = style_chosen(settings.style, automatic);
    settings.cells = cells_chosen(&settings, cells);
    settings.title = path_name(options->scene);
    return settings;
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
    const FrameView view =
        MODES[mode_index_for(render->document)]->scripted_view(render->document, settings, time_s, false);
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

Status command_render(const Options *options, Pool *pool, Error *error) {
    if (options->output && path_has_extension(options->output, ".csv"))
        return status_from(lab_report_write_csv(options, error));
    const Settings *settings = &options->settings;
    Render render = {options, .frames = settings->frames ? settings->frames : 1,
                     .pipeline = pipeline_create(pool, true)};
    if (!choose_format(&render, error))
        return STATUS_USAGE;
    Arena arena = {0};
    const OutputSettings output_settings = choose_settings(options, render.format);
    Output *output = render.format->create(&output_settings, pool, &arena);
    bool ok = (!arena.failed || FAIL_MEMORY(error)) &&
              (render.document = console_load_lit(options->scene, settings, error)) &&
              stats_open(&render.stats, settings->stats, error);
    if (ok)
        pipeline_connect(&render.pipeline, output);
    if (ok && render.format->layout == FRAMES_ANIMATED && !settings->frames && settings->tour)
        render.frames = lrint(fmax(1, document_tour_length_s(render.document) * settings->output.fps));
    if (options->output)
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
