/* `raytty bench`: the live view's pipeline along the tour, with no terminal and no sleep. */
#include <stdlib.h>

#include "app/byte_budget.h"
#include "app/commands.h"
#include "app/governor.h"
#include "app/renderer.h"
#include "app/report.h"
#include "app/stats.h"
#include "base/clock.h"

/* A few seconds cannot hold a whole tour, so they are cut into clips from all along it. */
enum { CLIPS = 10, WARM_UP_FRAMES = 8, MOST_CLIP_FRAMES = 2000, CHECKS = 20 };

static const double TIMED_S = 3;
static const double WARM_UP_S = 0.3;

typedef struct Bench {
    const Options *options;
    Document *document;
    Renderer renderer, reference;
    Governor governor;
    Stats stats;
    long clips, clip_frames;
    double *durations_s;
    double total_s, shared_s, rays, regions, bytes, distance2;
    long checks;
} Bench;

static Viewpoint viewpoint_at(const Bench *bench, double time_s) {
    return (Viewpoint){camera_tour(&bench->document->scene.camera, time_s, true), time_s, time_s};
}

static FrameStats run_frame(Bench *bench, double time_s) {
    const Options *options = bench->options;
    Renderer *renderer = &bench->renderer;
    const double period_s = 1 / options->fps;
    const double start_s = clock_now_s();
    const Budget budget = options->rays > 0
                              ? renderer_fixed_budget(renderer, options->rays)
                              : governor_budget(&bench->governor, image_area(&renderer->picture), period_s, start_s);
    FrameStats frame = {.time_s = time_s};
    frame.sampled = renderer_sample(renderer, bench->document, viewpoint_at(bench, time_s), options->sampling, budget);
    const double sampled_s = clock_now_s();
    renderer_develop(renderer, options->overlay);
    if (!options->pixels.columns) {
        const size_t allowed = bytes_under_cap(options->bandwidth > 0 ? options->bandwidth : HUGE_VAL, period_s);
        encoder_begin(&renderer->encoder, &renderer->fitter);
        frame.bytes =
            encoder_encode(&renderer->encoder, &renderer->fitter, allowed, false, renderer->pool).changes.length;
    }
    frame.duration_s = clock_now_s() - start_s;
    governor_observe(&bench->governor, (FrameCost){frame.sampled.rays, sampled_s - start_s, frame.duration_s},
                     period_s);
    return frame;
}

static void check_frame(Bench *bench, double time_s) {
    renderer_sample(&bench->reference, bench->document, viewpoint_at(bench, time_s),
                    (Sampling){.kind = SAMPLER_FULL, .samples = 1}, (Budget){0});
    renderer_develop(&bench->reference, false);
    bench->distance2 += image_mean_distance2(&bench->renderer.picture, &bench->reference.picture);
    bench->checks++;
}

static double time_of(const Bench *bench, long clip, long frame) {
    const double clip_start_s = document_tour_length_s(bench->document) * (double)clip / (double)bench->clips;
    return clip_start_s + (double)(bench->options->start + frame) / bench->options->fps;
}

/* Lets the governor find its level and the memory get mapped, and sizes the clips from what a frame then takes. */
static void warm_up(Bench *bench) {
    bench->clips = CLIPS;
    const double start_s = clock_now_s();
    double last_s = 0;
    for (long frame = 0; frame < WARM_UP_FRAMES && clock_now_s() - start_s < WARM_UP_S; frame++)
        last_s = run_frame(bench, time_of(bench, 0, frame)).duration_s;
    const double frames = fmax(1, TIMED_S / last_s);
    bench->clips = bench->options->frames ? 1 : lrint(fmin(CLIPS, frames));
    bench->clip_frames =
        bench->options->frames ? bench->options->frames : lrint(fmin(frames / (double)bench->clips, MOST_CLIP_FRAMES));
}

static bool run_clips(Bench *bench, Error *error) {
    const long count = bench->clips * bench->clip_frames;
    const long check_every = (count + CHECKS - 1) / CHECKS;
    bench->durations_s = ARENA_ARRAY(&bench->renderer.arena, double, (size_t)count);
    if (!bench->durations_s)
        return FAIL_MEMORY(error);
    for (long i = 0; i < count; i++) {
        bench->shared_s -= pool_shared_s(bench->renderer.pool);
        FrameStats frame = run_frame(bench, time_of(bench, i / bench->clip_frames, i % bench->clip_frames));
        bench->shared_s += pool_shared_s(bench->renderer.pool);
        frame.frame = i;
        bench->total_s += bench->durations_s[i] = frame.duration_s;
        bench->rays += (double)frame.sampled.rays;
        bench->regions += (double)frame.sampled.regions;
        bench->bytes += (double)frame.bytes;
        if (i % check_every == check_every / 2)
            check_frame(bench, frame.time_s);
        if (!stats_write(&bench->stats, &frame, error))
            return false;
    }
    return true;
}

static int compare_durations(const void *a, const void *b) {
    const double first = *(const double *)a;
    const double second = *(const double *)b;
    return (first > second) - (first < second);
}

static void print_results(const Bench *bench, const Context *context) {
    const size_t count = (size_t)(bench->clips * bench->clip_frames);
    const double frames = (double)count;
    qsort(bench->durations_s, count, sizeof(double), compare_durations);
    const double p95_s = bench->durations_s[(size_t)ceil(0.95 * frames) - 1];
    Report report = {.json = bench->options->json};
    report_text(&report, "scene", bench->document->name);
    report_text(&report, "sampler", SAMPLER_NAMES[bench->options->sampling.kind]);
    report_text(&report, "light", LIGHT_MODE_NAMES[light_mode_for(bench->document, bench->options->light)]);
    report_text(&report, "kernel", KERNEL_NAMES[context->kernel->kind]);
    report_number(&report, "threads", pool_threads(context->pool), 0);
    report_number(&report, "width", bench->renderer.picture.width, 0);
    report_number(&report, "height", bench->renderer.picture.height, 0);
    report_number(&report, "frames", frames, 0);
    report_number(&report, "fps", frames / bench->total_s, 2);
    report_number(&report, "target_fps", bench->options->fps, 1);
    report_flag(&report, "holds", p95_s <= 1 / bench->options->fps);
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

static bool prepare(Bench *bench, Pool *pool, Error *error) {
    const Options *options = bench->options;
    const Size points =
        options->pixels.columns ? options->pixels : points_of_cells(cells_chosen(options, (Size){160, 48}));
    const CellStyle style = style_chosen(options->style, (CellStyle){GLYPHS_BLOCKS, COLOR_TRUE});
    if (!renderer_init(&bench->renderer, points.columns, points.rows, pool, error) ||
        !renderer_init(&bench->reference, points.columns, points.rows, pool, error) ||
        !renderer_suit(&bench->renderer, bench->document, false, error) ||
        !renderer_suit(&bench->reference, bench->document, false, error) ||
        (!options->pixels.columns && !renderer_set_style(&bench->renderer, style, options->cell_shape, error)))
        return false;
    renderer_set_light(&bench->renderer, options->light, bench->document->store, 0);
    renderer_set_light(&bench->reference, options->light, bench->document->store, 0);
    bench->reference.point_aspect = bench->renderer.point_aspect;
    return stats_open(&bench->stats, options->stats, error);
}

Status command_bench(const Context *context, Error *error) {
    Bench bench = {.options = &context->options, .governor = governor_start()};
    bench.document = load_aloud(context, error);
    bool ok = bench.document && light_aloud(context, bench.document, error) && prepare(&bench, context->pool, error);
    if (ok)
        warm_up(&bench);
    ok = ok && run_clips(&bench, error);
    if (ok)
        print_results(&bench, context);
    stats_close(&bench.stats);
    renderer_free(&bench.renderer);
    renderer_free(&bench.reference);
    document_free(bench.document);
    return status_from(ok);
}
