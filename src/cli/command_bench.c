/* `raytty bench`: the live view's pipeline along the tour, with no terminal and no sleep. */
#include <stdlib.h>

#include "base/clock.h"
#include "cli/commands.h"
#include "cli/report.h"
#include "output/cells.h"
#include "sample/sampler.h"
#include "ui/mode.h"

/* A few seconds cannot hold a whole tour, so they are cut into clips from all along it. */
enum { CLIPS = 10, WARM_UP_FRAMES = 8, MOST_CLIP_FRAMES = 2000, CHECKS = 20 };

static const double TIMED_S = 3;
static const double WARM_UP_S = 0.3;

typedef struct Bench {
    Settings settings;
    Document *document;
    Arena arena;
    CellOutput cells;
    Output no_output;
    Pipeline pipeline, reference;
    Stats stats;
    long clips, clip_frames;
    double *durations_s;
    double total_s, shared_s, rays, regions, bytes, distance2;
    long checks;
} Bench;

static FrameView view_at(const Bench *bench, double time_s) {
    return MODES[mode_index_for(bench->document)]->scripted_view(bench->document, &bench->settings, time_s, true);
}

static bool run_frame(Bench *bench, double time_s, Error *error) {
    const OutputSettings *output = &bench->settings.output;
    const double period_s = 1 / output->fps;
    const FrameView view = view_at(bench, time_s);
    const FrameRequest request = {FRAME_WHOLE, &view, bench->settings.rays_per_pixel, period_s,
                                  .encode.bytes =
                                      bytes_under_cap(output->bandwidth > 0 ? output->bandwidth : HUGE_VAL, period_s)};
    bench->pipeline.frame.time_s = time_s;
    pipeline_require(&bench->pipeline, NEED_RESTART);
    return pipeline_frame(&bench->pipeline, &request, error);
}

static bool check_frame(Bench *bench, double time_s, Error *error) {
    FrameView view = view_at(bench, time_s);
    view.sampling = (Sampling){.kind = SAMPLER_FULL, .samples = 1};
    view.overlay = false;
    pipeline_require(&bench->reference, NEED_RESTART);
    if (!pipeline_frame(&bench->reference, &(FrameRequest){FRAME_RENDER, &view, .rays_per_pixel = 1}, error))
        return false;
    bench->distance2 +=
        image_mean_distance2(&bench->pipeline.renderer->frame.color, &bench->reference.renderer->frame.color);
    bench->checks++;
    return true;
}

static double time_of(const Bench *bench, long clip, long frame) {
    const double clip_start_s = document_tour_length_s(bench->document) * (double)clip / (double)bench->clips;
    return clip_start_s + (double)(bench->settings.start + frame) / bench->settings.output.fps;
}

/* Lets the governor find its level and the memory get mapped, and sizes the clips from what a frame then takes. */
static bool warm_up(Bench *bench, Error *error) {
    bench->clips = CLIPS;
    const double start_s = clock_now_s();
    for (long frame = 0; frame < WARM_UP_FRAMES && clock_now_s() - start_s < WARM_UP_S; frame++)
        if (!run_frame(bench, time_of(bench, 0, frame), error))
            return false;
    const double frames = fmax(1, TIMED_S / bench->pipeline.frame.duration_s);
    const long asked = bench->settings.frames;
    bench->clips = asked ? 1 : lrint(fmin(CLIPS, frames));
    bench->clip_frames = asked ? asked : lrint(fmin(frames / (double)bench->clips, MOST_CLIP_FRAMES));
    return true;
}

static bool run_clips(Bench *bench, Error *error) {
    const long count = bench->clips * bench->clip_frames;
    const long check_every = (count + CHECKS - 1) / CHECKS;
    FrameStats *frame = &bench->pipeline.frame;
    bench->durations_s = ARENA_ARRAY(&bench->arena, double, (size_t)count);
    bool ok = bench->durations_s || FAIL_MEMORY(error);
    for (long i = 0; ok && i < count; i++) {
        bench->shared_s -= pool_shared_s(bench->pipeline.pool);
        ok = run_frame(bench, time_of(bench, i / bench->clip_frames, i % bench->clip_frames), error);
        bench->shared_s += pool_shared_s(bench->pipeline.pool);
        frame->frame = i;
        bench->total_s += bench->durations_s[i] = frame->duration_s;
        bench->rays += (double)frame->sampled.rays;
        bench->regions += (double)frame->sampled.regions;
        bench->bytes += (double)frame->bytes;
        ok = ok && (i % check_every != check_every / 2 || check_frame(bench, frame->time_s, error)) &&
             stats_write(&bench->stats, frame, error);
    }
    return ok;
}

static int compare_durations(const void *a, const void *b) {
    const double first = *(const double *)a;
    const double second = *(const double *)b;
    return (first > second) - (first < second);
}

static void print_results(const Bench *bench, bool json) {
    const size_t count = (size_t)(bench->clips * bench->clip_frames);
    const double frames = (double)count;
    qsort(bench->durations_s, count, sizeof(double), compare_durations);
    const double p95_s = bench->durations_s[(size_t)ceil(0.95 * frames) - 1];
    Report report = {.json = json};
    report_text(&report, "scene", bench->document->name);
    report_text(&report, "sampler", SAMPLER_NAMES[bench->settings.sampling.kind]);
    report_text(&report, "light", LIGHT_MODE_NAMES[document_light_mode(bench->document, bench->settings.light)]);
    report_text(&report, "kernel", KERNEL_NAMES[bench->settings.load.kernel->kind]);
    report_number(&report, "threads", pool_threads(bench->pipeline.pool), 0);
    report_number(&report, "width", bench->no_output.format.width, 0);
    report_number(&report, "height", bench->no_output.format.height, 0);
    report_number(&report, "frames", frames, 0);
    report_number(&report, "fps", frames / bench->total_s, 2);
    report_number(&report, "target_fps", bench->settings.output.fps, 1);
    report_flag(&report, "holds", p95_s <= 1 / bench->settings.output.fps);
    report_number(&report, "frame_ms_p50", bench->durations_s[count / 2] * 1e3, 2);
    report_number(&report, "frame_ms_p95", p95_s * 1e3, 2);
    report_number(&report, "serial_share", 1 - bench->shared_s / bench->total_s, 3);
    report_number(&report, "rays_per_frame", bench->rays / frames, 0);
    report_number(&report, "rays_per_s", bench->rays / bench->total_s, 0);
    report_number(&report, "regions_per_frame", bench->regions / frames, 0);
    report_number(&report, "bytes_per_frame", bench->bytes / frames, 0);
    report_number(&report, "delta_e", sqrt(bench->distance2 / (double)bench->checks), 3);
    report_end(&report);
}

/* With --pixels, the pictures are not turned into cells. */
static bool prepare(Bench *bench, Pool *pool, Error *error) {
    static const OutputType NOTHING = {0};
    OutputSettings *output = &bench->settings.output;
    bench->settings.tour = true;
    bench->no_output = (Output){&NOTHING, picture_format(output, output->pixels, 1), -1};
    if (!output->pixels.columns) {
        output->cells = cells_chosen(output, (Size){160, 48});
        output->style = style_chosen(output->style, (CellStyle){GLYPHS_BLOCKS, COLOR_TRUE});
        cell_output_init(&bench->cells, output, pool, &bench->arena);
        bench->no_output.format = bench->cells.output.format;
    }
    pipeline_connect(&bench->pipeline, output->pixels.columns ? &bench->no_output : &bench->cells.output);
    document_aim_camera(bench->document, &bench->settings.viewpoint, picture_aspect(bench->no_output.format));
    pipeline_connect(&bench->reference, &bench->no_output);
    return (!bench->arena.failed || FAIL_MEMORY(error)) && stats_open(&bench->stats, bench->settings.stats, error);
}

Status command_bench(const Options *options, Pool *pool, Error *error) {
    Bench bench = {options->settings, console_load_lit(options->scene, &options->settings, error),
                   .pipeline = pipeline_create(pool, false), .reference = pipeline_create(pool, false)};
    const bool ok =
        bench.document && prepare(&bench, pool, error) && warm_up(&bench, error) && run_clips(&bench, error);
    if (ok)
        print_results(&bench, options->json);
    stats_close(&bench.stats);
    pipeline_free(&bench.pipeline);
    pipeline_free(&bench.reference);
    arena_free(&bench.arena);
    document_free(bench.document);
    return status_from(ok);
}
