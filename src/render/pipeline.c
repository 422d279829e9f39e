#include "render/pipeline.h"

#include "base/clock.h"

/* Rays side by side cost less than scattered ones, and no time goes to resolving. The deadline still holds. */
enum { REFINING_BONUS = 3 };

enum { RAYS_BETWEEN_REPORTS = 1 << 19, PIXELS_PER_OVERLAY_RAY = 48 };

Pipeline pipeline_create(Pool *pool, bool is_repeatable) {
    return (Pipeline){.pool = pool, .is_repeatable = is_repeatable, .governor = governor_start(), .need = NEED_RESTART};
}

void pipeline_free(Pipeline *pipeline) {
    arena_free(&pipeline->arena);
    pipeline->renderer = NULL;
    pipeline_drop_picture(pipeline);
}

void pipeline_connect(Pipeline *pipeline, Output *output) {
    const PictureFormat old = pipeline->renderer ? pipeline->renderer->format : output->format;
    if (old.width != output->format.width || old.height != output->format.height ||
        old.pixel_aspect != output->format.pixel_aspect)
        pipeline_free(pipeline);
    pipeline->output = output;
    pipeline->has_picture = false;
    pipeline_require(pipeline, NEED_RESOLVE);
}

bool sampling_settles(Sampling sampling, bool overlay) {
    const bool by_hand = sampling.pattern != PATTERN_GRID || sampling.fill != FILL_INTERPOLATED ||
                         sampling.region_rays || sampling.threshold > 0;
    return !overlay && !by_hand;
}

static bool wants_refining(const Pipeline *pipeline) {
    return pipeline->settles && pipeline->renderer->type->progress(pipeline->renderer) < 1;
}

bool pipeline_is_final(const Pipeline *pipeline) {
    return pipeline->need <= NEED_ENCODE && !wants_refining(pipeline);
}

static bool create_renderer(Pipeline *pipeline, const RendererType *type, Error *error) {
    pipeline_free(pipeline);
    Arena *arena = &pipeline->arena;
    Renderer *renderer = arena_alloc(arena, 1, type->size);
    if (!renderer)
        return FAIL_MEMORY(error);
    const PictureFormat format = pipeline->output->format;
    const size_t pixels = (size_t)format.width * (size_t)format.height;
    *renderer = (Renderer){type,
                           format,
                           {.depth = ARENA_ARRAY(arena, float, pixels), .id = ARENA_ARRAY(arena, SurfaceId, pixels)},
                           pipeline->pool,
                           pipeline->is_repeatable,
                           0};
    type->create(renderer, arena);
    pipeline->renderer = arena->failed ? NULL : renderer;
    return pipeline->renderer || FAIL_MEMORY(error);
}

static Budget ray_budget(const Pipeline *pipeline, const FrameRequest *request, double now_s) {
    const size_t pixels = image_area(&pipeline->renderer->frame.color);
    if (request->rays_per_pixel > 0)
        return (Budget){(size_t)(request->rays_per_pixel * (double)pixels), HUGE_VAL};
    Budget budget = governor_budget(&pipeline->governor, pixels, request->allowed_s, now_s);
    const Output *output = pipeline->output;
    if (pipeline->need < NEED_RESTART)
        return (Budget){budget.rays * (request->defers_resolve ? REFINING_BONUS : 1), budget.deadline_s};
    if (pipeline->settles && output->type->useful_rays)
        budget.rays = min_size(budget.rays, output->type->useful_rays(output, request->encode.bytes));
    if (request->view->overlay && request->view->sampling.threshold == 0) /* or samples would hide the regions */
        budget.rays = min_size(budget.rays, pixels / PIXELS_PER_OVERLAY_RAY);
    return budget;
}

/* In fixed steps, so that the picture does not depend on the time that they take. */
static bool settle(Pipeline *pipeline, const FrameRequest *request, Error *error) {
    Renderer *renderer = pipeline->renderer;
    FrameView start = *request->view;
    start.sampling = (Sampling){.kind = SAMPLER_UNIFORM, .samples = start.sampling.samples};
    renderer->type->begin(renderer, &start, (Budget){1, HUGE_VAL});
    while (renderer->type->progress(renderer) < 1) {
        if (!request->settle(request->context, renderer->type->progress(renderer)))
            return FAIL_CANCELLED(error);
        pipeline->frame.sampled.rays += renderer->type->refine(renderer, (Budget){RAYS_BETWEEN_REPORTS, HUGE_VAL});
    }
    return true;
}

static void paint_background_task(void *context, size_t y) {
    const Renderer *renderer = context;
    const Rgb background = rgb_from_srgb8(renderer->format.background.color) - (Rgb){0, 0, 0, 1};
    Rgb *row = image_row(&renderer->frame.color, (int)y);
    for (int x = 0; x < renderer->frame.color.width; x++)
        row[x] += background * row[x][3];
}

static void resolve(const Pipeline *pipeline, const FrameView *view) {
    Renderer *renderer = pipeline->renderer;
    renderer->type->resolve(renderer, view);
    if (renderer->format.background.kind == BACKGROUND_COLOR)
        pool_run(pipeline->pool, (size_t)renderer->frame.color.height, paint_background_task, renderer);
    if (view->annotations)
        annotations_draw(view->annotations, &renderer->frame.color, renderer->format.pixel_aspect);
    if (pipeline->output->type->take)
        pipeline->output->type->take(pipeline->output, &renderer->frame);
}

static bool render(Pipeline *pipeline, const FrameRequest *request, Error *error) {
    const FrameView *view = request->view;
    if ((!pipeline->renderer || pipeline->renderer->type != view->renderer) &&
        !create_renderer(pipeline, view->renderer, error))
        return false;
    Renderer *renderer = pipeline->renderer;
    const double start_s = clock_now_s();
    pipeline->settles = sampling_settles(view->sampling, view->overlay);
    if (pipeline->need < NEED_REFINE && wants_refining(pipeline))
        pipeline->need = NEED_REFINE;
    SampleReport *sampled = &pipeline->frame.sampled;
    *sampled = (SampleReport){0};
    if (request->settle) {
        if (!settle(pipeline, request, error))
            return false;
    } else if (pipeline->need == NEED_RESTART) {
        *sampled = renderer->type->begin(renderer, view, ray_budget(pipeline, request, start_s));
    } else if (pipeline->need == NEED_REFINE) {
        sampled->rays = renderer->type->refine(renderer, ray_budget(pipeline, request, start_s));
    }
    /* Refining costs less for each ray than a new picture does, so it tells the governor nothing of that. */
    pipeline->cost = (FrameCost){pipeline->need == NEED_RESTART ? sampled->rays : 0, clock_now_s() - start_s, 0,
                                 sampled->choosing_s, sampled->rays >= image_area(&renderer->frame.color)};
    pipeline->has_resolved = pipeline->need >= NEED_RESOLVE && !(request->defers_resolve && wants_refining(pipeline));
    if (pipeline->has_resolved)
        resolve(pipeline, view);
    pipeline->cost.total_s = clock_now_s() - start_s;
    pipeline->need = NEED_ENCODE;
    pipeline->has_picture = true;
    return true;
}

static bool encode(Pipeline *pipeline, const FrameRequest *request, Error *error) {
    const double start_s = clock_now_s();
    Output *output = pipeline->output;
    pipeline->encoded = (Encoded){.is_exact = true};
    if (output->type->encode &&
        !output->type->encode(output, &pipeline->renderer->frame, request->encode, &pipeline->encoded, error))
        return false;
    if (pipeline->encoded.is_exact && pipeline->need == NEED_ENCODE)
        pipeline->need = NEED_NOTHING;
    pipeline->frame.bytes = pipeline->encoded.size;
    pipeline->frame.duration_s = pipeline->cost.total_s += clock_now_s() - start_s;
    if (request->allowed_s > 0 && pipeline->frame.sampled.rays > 0)
        governor_observe(&pipeline->governor, pipeline->cost, request->allowed_s);
    return true;
}

bool pipeline_frame(Pipeline *pipeline, const FrameRequest *request, Error *error) {
    return (request->steps == FRAME_ENCODE || render(pipeline, request, error)) &&
           (request->steps == FRAME_RENDER || encode(pipeline, request, error));
}

const Framebuffer *pipeline_resolve_geometry(Pipeline *pipeline, PixelRect pixels) {
    Renderer *renderer = pipeline->renderer;
    if (!pipeline->has_picture || !renderer->type->resolve_geometry || pixels.x < 0 || pixels.y < 0 ||
        pixels.x + pixels.width > renderer->format.width || pixels.y + pixels.height > renderer->format.height)
        return NULL;
    renderer->type->resolve_geometry(renderer, pixels);
    return &renderer->frame;
}
