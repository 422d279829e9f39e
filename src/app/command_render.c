/* `raytty render`. Each frame is made from the scene, the options and its number alone; only a cast looks back. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/byte_budget.h"
#include "app/commands.h"
#include "app/output.h"
#include "app/progress_bar.h"
#include "app/recorder.h"
#include "app/renderer.h"
#include "app/stats.h"
#include "base/clock.h"
#include "base/file.h"
#include "term/signals.h"

enum { RAYS_BETWEEN_REPORTS = 1 << 19 };

/* Noted, and obeyed once the unfinished file has been taken away. */
static atomic_int ending_signal;

/* The budget where the options ask to see the sampler at work, but do not say how much of it. */
static const double SHOWING_SHARE = 0.05;

typedef enum Format { FORMAT_PNG, FORMAT_PFM, FORMAT_ANS, FORMAT_TXT, FORMAT_CAST, FORMAT_COUNT } Format;

typedef struct Render {
    const Options *options;
    Format format;
    bool file_a_frame;
    long frames;
    Document *document;
    Renderer renderer;
    Recorder recorder;
    Stats stats;
    OutputFile file;
    ProgressBar bar;
} Render;

static void on_signal(int number) {
    ending_signal = number;
}

/* A signal that is ignored, as under nohup, stays so. */
static void catch_signals(void) {
    static const int ENDINGS[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++) {
        struct sigaction before;
        if (sigaction(ENDINGS[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(ENDINGS[i], &(struct sigaction){.sa_handler = on_signal}, NULL);
    }
}

static void show_progress(Render *render, long index, double share) {
    char label[64] = "rendering";
    if (render->frames > 1)
        snprintf(label, sizeof label, "frame %ld of %ld", index + 1, render->frames);
    if (render->options->output || !isatty(STDOUT_FILENO))
        progress_bar_show(&render->bar, label, ((double)index + share) / (double)render->frames);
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
    static const char *const EXTENSIONS[] = {".png", ".pfm", ".ans", ".txt", ".cast"};
    const char *output = render->options->output;
    render->format = output ? FORMAT_PNG : FORMAT_ANS;
    if (!output)
        return true;
    while (render->format < FORMAT_COUNT && !path_has_extension(output, EXTENSIONS[render->format]))
        render->format++;
    if (render->format == FORMAT_COUNT)
        return FAIL(error, "%s: expected a name that ends in .png, .pfm, .ans, .txt or .cast", output);
    char path[2 * PATH_MAX];
    render->file_a_frame = numbered_path(output, 0, path, sizeof path) > 0;
    if (render->format == FORMAT_CAST && render->file_a_frame)
        return FAIL(error, "%s: a cast holds all its frames, so its name takes no number", output);
    return render->frames == 1 || render->file_a_frame || render->format > FORMAT_PFM ||
           FAIL(error, "%s: several frames need a name with a number in it, such as frame%%04d%s", output,
                EXTENSIONS[render->format]);
}

static CellStyle choose_style(const Render *render) {
    const Options *options = render->options;
    CellStyle chosen = options->style;
    CellStyle automatic = {GLYPHS_BLOCKS, COLOR_TRUE};
    if (render->format == FORMAT_TXT)
        chosen.color = COLOR_MONO;
    if (!options->output) {
        const Probe probe = {.environment = environment_read()};
        if (isatty(STDOUT_FILENO))
            automatic = probe_capabilities(&probe).style;
        if (probe.environment.no_color || (isatty(STDOUT_FILENO) && !terminal_is_present()))
            automatic.color = COLOR_MONO;
    }
    return style_chosen(chosen, automatic);
}

static bool prepare_renderer(Render *render, Pool *pool, Error *error) {
    const Options *options = render->options;
    const bool is_image = render->format <= FORMAT_PFM;
    Size cells = is_image ? (Size){160, 48} : render->format == FORMAT_CAST ? (Size){100, 30} : (Size){80, 24};
    if (!options->output && isatty(STDOUT_FILENO)) /* with a row to spare for the prompt */
        cells = (Size){min_i(screen_size().columns, GRID_MAX_SIDE), clamp_i(screen_size().rows - 1, 1, GRID_MAX_SIDE)};
    const Size points =
        is_image && options->pixels.columns ? options->pixels : points_of_cells(cells_chosen(options, cells));
    if (!renderer_init(&render->renderer, points.columns, points.rows, pool, error) ||
        !renderer_suit(&render->renderer, render->document, true, error))
        return false;
    renderer_set_light(&render->renderer, options->light, render->document->store, 0);
    render->renderer.shot.tone_mapped = render->format != FORMAT_PFM;
    return is_image || renderer_set_style(&render->renderer, choose_style(render), options->cell_shape, error);
}

/* In fixed steps, so that the picture does not depend on the time that they take. */
static SampleReport settle(Render *render, long index, Viewpoint viewpoint) {
    Renderer *renderer = &render->renderer;
    const Sampling start = {.kind = SAMPLER_UNIFORM, .samples = render->options->sampling.samples};
    renderer_sample(renderer, render->document, viewpoint, start, (Budget){1, HUGE_VAL});
    SampleReport report = {0};
    while (!renderer_is_settled(renderer) && !ending_signal) {
        show_progress(render, index, renderer_share_settled(renderer));
        report.rays += renderer_refine(renderer, (Budget){RAYS_BETWEEN_REPORTS, HUGE_VAL});
    }
    return report;
}

static SampleReport make_picture(Render *render, long index, double time_s) {
    const Options *options = render->options;
    Renderer *renderer = &render->renderer;
    const Camera *camera = &render->document->scene.camera;
    const Viewpoint viewpoint = {options->tour ? camera_tour(camera, time_s, false) : camera->start, time_s,
                                 options->tour ? time_s : 0};
    const Sampling sampling = options->sampling;
    if (sampling.samples || sampling.kind == SAMPLER_FULL ||
        (options->rays == 0 && sampling_settles(sampling, options->overlay)))
        return settle(render, index, viewpoint);
    show_progress(render, index, 0);
    const bool by_threshold = sampling.threshold > 0 || sampling.kind == SAMPLER_GRID;
    const Budget budget = renderer_fixed_budget(renderer, options->rays > 0 ? options->rays
                                                          : by_threshold    ? 2
                                                                            : SHOWING_SHARE);
    return renderer_sample(renderer, render->document, viewpoint, sampling, budget);
}

/* The first frame is whole, so that it can stand for the cast as a poster. */
static bool write_cast_frame(Render *render, long index, size_t *bytes_out, Error *error) {
    const Options *options = render->options;
    Renderer *renderer = &render->renderer;
    const CellGrid *shown = &renderer->encoder.shown;
    if (index == 0 && !recorder_start(&render->recorder, render->file.fd, shown->columns, shown->rows,
                                      path_name(options->scene), error))
        return false;
    const double cap = options->bandwidth > 0 ? options->bandwidth : recorder_default_rate(&render->recorder);
    const size_t allowed = bytes_under_cap(cap, 1 / options->fps);
    const bool is_still = index == 0 || !(options->tour || render->document->world.moves);
    encoder_begin(&renderer->encoder, &renderer->fitter);
    const size_t budget = index == 0 ? SIZE_MAX : allowed - min_size(allowed, CAST_FRAME_OVERHEAD);
    const Span changes =
        encoder_encode(&renderer->encoder, &renderer->fitter, budget, is_still, renderer->pool).changes;
    *bytes_out = changes.length + CAST_FRAME_OVERHEAD;
    if (!recorder_add(&render->recorder, (double)index / options->fps, shown, changes, error))
        return false;
    return index + 1 < render->frames ||
           recorder_finish(&render->recorder, (double)render->frames / options->fps, error);
}

static bool write_frame(Render *render, long index, size_t *bytes_out, Error *error) {
    const Renderer *renderer = &render->renderer;
    if (render->format == FORMAT_CAST)
        return write_cast_frame(render, index, bytes_out, error);
    if (render->format <= FORMAT_PFM)
        return (render->format == FORMAT_PNG ? write_png : write_pfm)(render->file.fd, &renderer->picture, error);
    const Span lines = ansi_write_lines(&renderer->fitter.best, renderer->encoder.bytes);
    *bytes_out = lines.length;
    return file_write(render->file.fd, lines.start, lines.length, error);
}

static bool render_frame(Render *render, long index, Error *error) {
    const Options *options = render->options;
    FrameStats frame = {.frame = options->start + index, .time_s = (double)(options->start + index) / options->fps};
    if (index == 0 || render->file_a_frame) {
        char path[2 * PATH_MAX];
        if (render->file_a_frame)
            numbered_path(options->output, frame.frame, path, sizeof path);
        if (!output_open(&render->file, render->file_a_frame ? path : options->output, error))
            return false;
    }
    const double start_s = clock_now_s();
    frame.sampled = make_picture(render, index, frame.time_s);
    renderer_develop(&render->renderer, options->overlay);
    bool ok = (!ending_signal || FAIL_CANCELLED(error)) && write_frame(render, index, &frame.bytes, error);
    frame.duration_s = clock_now_s() - start_s;
    ok = ok && stats_write(&render->stats, &frame, error);
    return ok && !render->file_a_frame && index + 1 < render->frames ? true : output_close(&render->file, ok, error);
}

Status command_render(const Context *context, Error *error) {
    const Options *options = &context->options;
    Render render = {.options = options, .frames = options->frames ? options->frames : 1};
    if (!choose_format(&render, error))
        return STATUS_USAGE;
    render.document = load_aloud(context, error);
    bool ok = render.document && light_aloud(context, render.document, error) &&
              prepare_renderer(&render, context->pool, error) && stats_open(&render.stats, options->stats, error);
    if (ok && render.format == FORMAT_CAST && !options->frames && options->tour)
        render.frames = lrint(fmax(1, document_tour_length_s(render.document) * options->fps));
    if (options->output)
        catch_signals();
    render.bar = progress_bar_start();
    for (long index = 0; ok && index < render.frames; index++)
        ok = render_frame(&render, index, error);
    progress_bar_clear(&render.bar);
    recorder_finish(&render.recorder, 0, NULL);
    stats_close(&render.stats);
    renderer_free(&render.renderer);
    document_free(render.document);
    if (ending_signal)
        signals_die(ending_signal);
    return status_from(ok);
}
