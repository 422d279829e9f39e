#include "app/renderer.h"

_Static_assert((int)SOURCE_BATCH <= (int)RAY_BATCH_SIZE, "the tracer takes a sampler's batch whole");

bool renderer_init(Renderer *renderer, int width, int height, Pool *pool, Error *error) {
    *renderer = (Renderer){.pool = pool, .point_aspect = 1, .shot.tone_mapped = true};
    renderer->picture = image_create(&renderer->arena, width, height);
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

static void trace_shot(const void *shot, const Vec2 *points, size_t count, float footprint, Rgb *colors_out) {
    tracer_trace(shot, points, count, footprint, colors_out);
}

SampleReport renderer_sample(Renderer *renderer, Stage *stage, Viewpoint viewpoint, Sampling sampling, Budget budget) {
    stage_pose(stage, viewpoint.time_s, renderer->pool);
    renderer->shot.stage = stage;
    renderer->shot.lens =
        lens_create(viewpoint.pose, renderer->picture.width, renderer->picture.height, renderer->point_aspect);
    coronas_find(&renderer->shot, &renderer->coronas);
    return sampler_sample(&renderer->sampler, (Source){trace_shot, &renderer->shot}, sampling, budget);
}

size_t renderer_refine(Renderer *renderer, Budget budget) {
    return sampler_refine(&renderer->sampler, (Source){trace_shot, &renderer->shot}, budget);
}

static void draw_coronas_task(void *context, size_t row) {
    const Renderer *renderer = context;
    coronas_draw(&renderer->coronas, (int)row, renderer->picture.width, image_row(&renderer->picture, (int)row));
}

void renderer_develop(Renderer *renderer, bool overlay) {
    sampler_develop(&renderer->sampler, overlay, &renderer->picture);
    if (renderer->coronas.count > 0)
        pool_run(renderer->pool, (size_t)renderer->picture.height, draw_coronas_task, renderer);
    if (renderer->fitter.best.cells)
        fitter_fit(&renderer->fitter, &renderer->picture, renderer->pool);
}

Budget renderer_fixed_budget(const Renderer *renderer, double share) {
    return (Budget){(size_t)(share * (double)image_area(&renderer->picture)), HUGE_VAL};
}
