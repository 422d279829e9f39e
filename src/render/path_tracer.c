/* Path-traced light. A moving picture is a small one scaled up, and a still one accumulates on a film. */
#include "base/clock.h"
#include "render/scene_renderer.h"
#include "trace/film.h"
#include "trace/path.h"

enum { SETTLED_SAMPLES = 256, PATHS_PER_RAY = 4, PATHS_BETWEEN_DEADLINES = 4096 };

typedef struct PathTracer {
    SceneRenderer scene;
    Film film;
    int wanted_samples;
} PathTracer;

static void create(Renderer *renderer, Arena *arena) {
    scene_renderer_create(renderer, arena);
    film_init(&((PathTracer *)renderer)->film, renderer->format.width, renderer->format.height, arena);
}

static void trace(const void *context, const Vec2 *points, size_t count, float footprint, Rgb *colors_out) {
    paths_trace(context, points, count, footprint, colors_out);
}

static size_t accumulate(PathTracer *tracer, int samples, size_t most_paths) {
    Renderer *renderer = &tracer->scene.renderer;
    const size_t paths = film_accumulate(&tracer->film, &tracer->scene.context, samples, most_paths, renderer->pool);
    renderer->samples_per_pixel = film_samples(&tracer->film);
    return paths;
}

/* Noise would draw an adaptive sampler's rays to no purpose, so a moving picture is sampled evenly. */
static SampleReport begin(Renderer *renderer, const FrameView *view, Budget budget) {
    PathTracer *tracer = (PathTracer *)renderer;
    const int samples = view->sampling.samples;
    scene_renderer_begin(&tracer->scene, &view->scene);
    film_restart(&tracer->film);
    renderer->samples_per_pixel = 0;
    tracer->wanted_samples = samples ? samples : SETTLED_SAMPLES;
    if (view->sampling.kind == SAMPLER_FULL)
        return (SampleReport){.rays = accumulate(tracer, samples ? samples : PATHS_PER_RAY, SIZE_MAX)};
    return sampler_sample(&tracer->scene.sampler, (Source){trace, &tracer->scene.context, QUALITY_FINAL, KERNEL_AUTO},
                          (Sampling){.kind = SAMPLER_UNIFORM}, budget);
}

static double progress(const Renderer *renderer) {
    return (double)renderer->samples_per_pixel / ((const PathTracer *)renderer)->wanted_samples;
}

static size_t refine(Renderer *renderer, Budget budget) {
    PathTracer *tracer = (PathTracer *)renderer;
    size_t paths = 0;
    do
        paths +=
            accumulate(tracer, tracer->wanted_samples, (size_t)PATHS_BETWEEN_DEADLINES * pool_threads(renderer->pool));
    while (progress(renderer) < 1 && paths / PATHS_PER_RAY < budget.rays && clock_now_s() < budget.deadline_s);
    return paths;
}

static void resolve(Renderer *renderer, const FrameView *view) {
    PathTracer *tracer = (PathTracer *)renderer;
    if (renderer->samples_per_pixel == 0)
        sampler_resolve(&tracer->scene.sampler, view->overlay, &renderer->frame.color);
    film_resolve(&tracer->film, &tracer->scene.context, &renderer->frame.color, renderer->pool);
    scene_renderer_draw_coronas(&tracer->scene);
}

const RendererType PATH_TRACER = {
    sizeof(PathTracer), create, begin, refine, progress, resolve, scene_renderer_resolve_geometry};
