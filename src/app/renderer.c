#include "app/renderer.h"

#include "base/clock.h"
#include "trace/path.h"

enum { SETTLED_PATHS = 256, PATHS_BETWEEN_DEADLINES = 4096 };

_Static_assert((int)SOURCE_BATCH <= (int)RAY_BATCH_SIZE, "the tracer takes a sampler's batch whole");

bool renderer_init(Renderer *renderer, int width, int height, Pool *pool, Error *error) {
    *renderer = (Renderer){.pool = pool, .point_aspect = 1, .shot.tone_mapped = true};
    renderer->picture = image_create(&renderer->arena, width, height);
    film_init(&renderer->film, width, height, &renderer->arena);
    sampler_init(&renderer->sampler, width, height, pool, &renderer->arena);
    return !renderer->arena.failed || FAIL_MEMORY(error);
}

void renderer_free(Renderer *renderer) {
    arena_free(&renderer->arena);
    arena_free(&renderer->fitter_arena);
}

bool renderer_set_style(Renderer *renderer, CellStyle style, float cell_shape, Error *error) {
    const int columns = renderer->picture.width / CELL_WIDTH;
    const int rows = renderer->picture.height / CELL_HEIGHT;
    renderer->point_aspect = (float)CELL_HEIGHT / CELL_WIDTH / cell_shape;
    if (!renderer->encoder.shown.cells)
        encoder_init(&renderer->encoder, columns, rows, &renderer->arena);
    arena_free(&renderer->fitter_arena);
    fitter_init(&renderer->fitter, style, columns, rows, &renderer->fitter_arena);
    return (!renderer->arena.failed && !renderer->fitter_arena.failed) || FAIL_MEMORY(error);
}

bool renderer_suit(Renderer *renderer, const Document *document, bool is_repeatable, Error *error) {
    if (!document->workbench || renderer->fluence.sum.pixels)
        return true;
    const Image picture = renderer->picture;
    fluence_map_init(&renderer->fluence, picture.width, picture.height,
                     is_repeatable ? 0 : pool_threads(renderer->pool), &renderer->arena);
    renderer->picture = canvas_create(&renderer->arena, picture.width, picture.height);
    return !renderer->arena.failed || FAIL_MEMORY(error);
}

static size_t refine_plate(Renderer *renderer, Budget budget) {
    const size_t rays = min_size(budget.rays, renderer->fluence_map_rays - renderer->fluence.rays);
    return rays ? plate_accumulate(&renderer->fluence, &renderer->workbench->optics, rays, budget.deadline_s,
                                   renderer->pool)
                : 0;
}

static SampleReport sample_plate(Renderer *renderer, Sampling sampling, Budget budget) {
    const Workbench *workbench = renderer->workbench;
    const Image *picture = &renderer->picture;
    fluence_map_restart(&renderer->fluence,
                        mapping_of(workbench->viewport, picture->width, picture->height, renderer->point_aspect));
    renderer->fluence_map_rays = sampling.samples ? (size_t)sampling.samples * image_area(picture)
                                                  : (size_t)setup_settings(&workbench->setup)[FIELD_RAYS];
    budget.rays = max_size(budget.rays, 1);
    return (SampleReport){
        .rays = refine_plate(renderer, sampling.kind == SAMPLER_FULL ? (Budget){SIZE_MAX, HUGE_VAL} : budget)};
}

static void develop_plate(Renderer *renderer) {
    const Workbench *workbench = renderer->workbench;
    const float gain = exp2f(setup_settings(&workbench->setup)[FIELD_EXPOSURE]) * renderer->shot.world->exposure;
    plate_resolve(&renderer->fluence, &workbench->optics, gain, renderer->shot.tone_mapped, &renderer->picture,
                  renderer->pool);
    if (renderer->shot.tone_mapped)
        sketch_draw(&workbench->setup, &workbench->optics, workbench->editor.selection, workbench->hides_outlines,
                    &renderer->fluence.mapping, &renderer->picture);
}

static void trace_shot(const void *shot, const Vec2 *points, size_t count, float footprint, Rgb *colors_out) {
    tracer_trace(shot, points, count, footprint, colors_out);
}

static void trace_paths(const void *shot, const Vec2 *points, size_t count, float footprint, Rgb *colors_out) {
    paths_trace(shot, points, count, footprint, colors_out);
}

void renderer_set_light(Renderer *renderer, LightMode mode, const LightStore *store, float unbaked_share) {
    renderer->traces_paths = mode == LIGHTING_PATH;
    renderer->shot.store = store;
    renderer->shot.unbaked_share = unbaked_share;
}

/* Noise would draw an adaptive sampler's rays to no purpose, so a moving picture is sampled evenly. */
static SampleReport sample_paths(Renderer *renderer, Sampling sampling, Budget budget) {
    renderer->film_samples = sampling.samples ? sampling.samples : SETTLED_PATHS;
    if (sampling.kind == SAMPLER_FULL)
        return (SampleReport){.rays =
                                  film_accumulate(&renderer->film, &renderer->shot,
                                                  sampling.samples ? sampling.samples : 4, SIZE_MAX, renderer->pool)};
    return sampler_sample(&renderer->sampler, (Source){trace_paths, &renderer->shot, false},
                          (Sampling){.kind = SAMPLER_UNIFORM}, budget);
}

static size_t refine_paths(Renderer *renderer, Budget budget) {
    const size_t turn =
        budget.rays == SIZE_MAX ? SIZE_MAX : (size_t)PATHS_BETWEEN_DEADLINES * pool_threads(renderer->pool);
    size_t paths = 0;
    do
        paths += film_accumulate(&renderer->film, &renderer->shot, renderer->film_samples, turn, renderer->pool);
    while (!renderer_is_settled(renderer) && paths / 4 < budget.rays && clock_now_s() < budget.deadline_s);
    return paths;
}

bool renderer_is_settled(const Renderer *renderer) {
    if (renderer->workbench)
        return renderer->fluence.rays >= renderer->fluence_map_rays;
    return renderer->traces_paths ? film_samples(&renderer->film) >= renderer->film_samples
                                  : sampler_is_settled(&renderer->sampler);
}

double renderer_share_settled(const Renderer *renderer) {
    if (renderer->workbench)
        return (double)renderer->fluence.rays / (double)renderer->fluence_map_rays;
    return renderer->traces_paths ? (double)film_samples(&renderer->film) / renderer->film_samples
                                  : settling_share_done(&renderer->sampler.settling, &renderer->sampler.lattice);
}

SampleReport renderer_sample(Renderer *renderer, Document *document, Viewpoint viewpoint, Sampling sampling,
                             Budget budget) {
    trace_scene_pose(&document->world, viewpoint.time_s, renderer->pool);
    renderer->shot.world = &document->world;
    renderer->workbench = document->workbench;
    if (document->workbench) {
        workbench_pose(document->workbench, viewpoint.tour_time_s);
        return sample_plate(renderer, sampling, budget);
    }
    renderer->shot.camera =
        camera_rays_create(viewpoint.pose, renderer->picture.width, renderer->picture.height, renderer->point_aspect);
    coronas_find(&renderer->shot, &renderer->coronas);
    film_restart(&renderer->film);
    if (renderer->traces_paths)
        return sample_paths(renderer, sampling, budget);
    TraceContext *shot = &renderer->shot;
    shot->is_preview =
        sampling.kind != SAMPLER_FULL && shot->tone_mapped && budget.rays < image_area(&renderer->picture) / 2;
    const SampleReport report =
        sampler_sample(&renderer->sampler, (Source){trace_shot, shot, shot->is_preview}, sampling, budget);
    shot->is_preview = false;
    return report;
}

size_t renderer_refine(Renderer *renderer, Budget budget) {
    if (renderer->workbench)
        return refine_plate(renderer, budget);
    if (renderer->traces_paths)
        return refine_paths(renderer, budget);
    return sampler_refine(&renderer->sampler, (Source){trace_shot, &renderer->shot, false}, budget);
}

static void draw_coronas_task(void *context, size_t row) {
    const Renderer *renderer = context;
    coronas_draw(&renderer->coronas, (int)row, renderer->picture.width, image_row(&renderer->picture, (int)row));
}

static void develop_shot(Renderer *renderer, bool overlay) {
    if (film_samples(&renderer->film) == 0)
        sampler_resolve(&renderer->sampler, overlay, &renderer->picture);
    film_resolve(&renderer->film, &renderer->shot, &renderer->picture, renderer->pool);
    if (renderer->coronas.count > 0)
        pool_run(renderer->pool, (size_t)renderer->picture.height, draw_coronas_task, renderer);
}

void renderer_develop(Renderer *renderer, bool overlay) {
    if (renderer->workbench)
        develop_plate(renderer);
    else
        develop_shot(renderer, overlay);
    if (renderer->fitter.best.cells)
        fitter_fit(&renderer->fitter, &renderer->picture, renderer->pool);
}

Budget renderer_fixed_budget(const Renderer *renderer, double share) {
    return (Budget){(size_t)(share * (double)image_area(&renderer->picture)), HUGE_VAL};
}
