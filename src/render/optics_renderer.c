/* The optics lab's picture: rays from the lamps, added up in the plane, with the objects' outlines over them. */
#include "optics/fluence_map.h"
#include "render/renderer.h"

typedef struct OpticsRenderer {
    Renderer renderer;
    const Workbench *workbench;
    FluenceMap fluence;
    size_t wanted_rays;
} OpticsRenderer;

static void create(Renderer *renderer, Arena *arena) {
    const PictureFormat format = renderer->format;
    renderer->frame.color = canvas_create(arena, format.width, format.height);
    fluence_map_init(&((OpticsRenderer *)renderer)->fluence, format.width, format.height,
                     renderer->is_repeatable ? 0 : pool_threads(renderer->pool), arena);
}

static size_t refine(Renderer *renderer, Budget budget) {
    OpticsRenderer *lab = (OpticsRenderer *)renderer;
    const size_t rays = min_size(budget.rays, lab->wanted_rays - lab->fluence.rays);
    return rays
               ? fluence_map_accumulate(&lab->fluence, &lab->workbench->optics, rays, budget.deadline_s, renderer->pool)
               : 0;
}

static SampleReport begin(Renderer *renderer, const FrameView *view, Budget budget) {
    OpticsRenderer *lab = (OpticsRenderer *)renderer;
    const PictureFormat format = renderer->format;
    const Workbench *workbench = lab->workbench = view->optics.workbench;
    workbench_pose(view->optics.workbench, view->optics.tour_time_s);
    fluence_map_restart(&lab->fluence,
                        mapping_of(workbench->viewport, format.width, format.height, format.pixel_aspect));
    lab->wanted_rays = view->sampling.samples ? (size_t)view->sampling.samples * image_area(&renderer->frame.color)
                                              : (size_t)setup_settings(&workbench->setup)[FIELD_RAYS];
    budget.rays = max_size(budget.rays, 1);
    return (SampleReport){
        .rays = refine(renderer, view->sampling.kind == SAMPLER_FULL ? (Budget){SIZE_MAX, HUGE_VAL} : budget)};
}

static double progress(const Renderer *renderer) {
    const OpticsRenderer *lab = (const OpticsRenderer *)renderer;
    return (double)lab->fluence.rays / (double)lab->wanted_rays;
}

static void resolve(Renderer *renderer, const FrameView *view) {
    const FluenceMap *fluence = &((OpticsRenderer *)renderer)->fluence;
    const Workbench *workbench = view->optics.workbench;
    const float gain = exp2f(setup_settings(&workbench->setup)[FIELD_EXPOSURE]) * exp2f(view->optics.stops);
    fluence_map_resolve(fluence, &workbench->optics, gain, !renderer->format.is_linear, &renderer->frame.color,
                        renderer->pool);
    if (!renderer->format.is_linear)
        workbench_draw(workbench, &fluence->mapping, &renderer->frame.color);
}

const RendererType OPTICS_RENDERER = {sizeof(OpticsRenderer), create, begin, refine, progress, resolve, NULL};
