/* Direct or baked light. Shading is deterministic, so the sampler can put rays where colours vary. */
#include "render/scene_renderer.h"

static void trace(const void *context, const Vec2 *points, size_t count, float footprint, Rgb *colors_out) {
    tracer_trace(context, points, count, footprint, colors_out);
}

static Source source_of(const TraceContext *context) {
    return (Source){trace, context, context->quality, context->world->kernel->kind};
}

static SampleReport begin(Renderer *renderer, const FrameView *view, Budget budget) {
    SceneRenderer *scene = (SceneRenderer *)renderer;
    scene_renderer_begin(scene, &view->scene);
    TraceContext context = scene->context;
    const bool is_sparse = view->sampling.kind != SAMPLER_FULL && context.tone_mapped &&
                           budget.rays < image_area(&renderer->frame.color) / 2;
    context.quality = is_sparse ? QUALITY_PREVIEW : QUALITY_FINAL;
    return sampler_sample(&scene->sampler, source_of(&context), view->sampling, budget);
}

static size_t refine(Renderer *renderer, Budget budget) {
    SceneRenderer *scene = (SceneRenderer *)renderer;
    return sampler_refine(&scene->sampler, source_of(&scene->context), budget);
}

static double progress(const Renderer *renderer) {
    const Sampler *sampler = &((const SceneRenderer *)renderer)->sampler;
    return sampler_is_settled(sampler) ? 1 : fmin(settling_share_done(&sampler->settling), 0.999);
}

static void resolve(Renderer *renderer, const FrameView *view) {
    SceneRenderer *scene = (SceneRenderer *)renderer;
    sampler_resolve(&scene->sampler, view->overlay, &renderer->frame.color);
    scene_renderer_draw_coronas(scene);
}

const RendererType ADAPTIVE_TRACER = {
    sizeof(SceneRenderer), scene_renderer_create, begin, refine, progress, resolve, scene_renderer_resolve_geometry};
