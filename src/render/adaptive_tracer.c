/* Direct or baked light. Shading is deterministic, so the sampler can put rays where colours vary. */
#include "render/scene_renderer.h"

static void trace(const void *context, const Vec2 *points, size_t count, float footprint, Rgb *colors_out) {
    tracer_trace(context, points, count, footprint, colors_out);
}

static SampleReport begin(Renderer *renderer, const FrameView *view, Budget budget) {
    SceneRenderer *scene = (SceneRenderer *)renderer;
    scene_renderer_begin(scene, &view->scene);
    TraceContext context = scene->context;
    context.is_preview = view->sampling.kind != SAMPLER_FULL && context.tone_mapped &&
                         budget.rays < image_area(&renderer->frame.color) / 2;
    return sampler_sample(&scene->sampler, (Source){trace, &context, context.is_preview, context.world->kernel->kind},
                          view->sampling, budget);
}

static size_t refine(Renderer *renderer, Budget budget) {
    SceneRenderer *scene = (SceneRenderer *)renderer;
    return sampler_refine(&scene->sampler, (Source){trace, &scene->context, false, scene->context.world->kernel->kind},
                          budget);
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
