#include "render/scene_renderer.h"

#include "trace/obstacle.h"

void scene_renderer_create(Renderer *renderer, Arena *arena) {
    const PictureFormat format = renderer->format;
    renderer->frame.color = image_create(arena, format.width, format.height);
    sampler_init(&((SceneRenderer *)renderer)->sampler, format.width, format.height, renderer->pool, arena);
}

/* A group of a large cloud's points that spans no more than two pixels is drawn as one. */
static LevelOfDetail detail_for(const CameraRays *camera) {
    const float size = 2 * camera->step.y;
    return (LevelOfDetail){camera->position, size * camera->parallel_scale, camera->parallel_scale > 0 ? 0 : size};
}

void scene_renderer_begin(SceneRenderer *scene, const SceneView *view) {
    const PictureFormat format = scene->renderer.format;
    trace_scene_pose(view->world, view->time_s, scene->renderer.pool);
    scene->context =
        (TraceContext){.world = view->world,
                       .camera = camera_rays_create(view->pose, format.width, format.height, format.pixel_aspect),
                       .tone_mapped = !format.is_linear,
                       .store = view->store,
                       .unbaked_share = view->unbaked_share,
                       .hides_sky = format.background.kind != BACKGROUND_SKY};
    camera_rays_set_lens(&scene->context.camera, view->pose, view->world->scene->camera.lens);
    view->world->tlas.detail = detail_for(&scene->context.camera);
    coronas_find(&scene->context, &scene->coronas);
}

static void draw_coronas_task(void *context, size_t row) {
    const SceneRenderer *scene = context;
    const Image *color = &scene->renderer.frame.color;
    coronas_draw(&scene->coronas, (int)row, color->width, image_row(color, (int)row));
}

void scene_renderer_draw_coronas(SceneRenderer *scene) {
    if (scene->coronas.count > 0)
        pool_run(scene->renderer.pool, (size_t)scene->renderer.format.height, draw_coronas_task, scene);
}

void scene_renderer_resolve_geometry(Renderer *renderer, PixelRect pixels) {
    const TraceContext *context = &((SceneRenderer *)renderer)->context;
    for (int y = pixels.y; y < pixels.y + pixels.height; y++)
        for (int x = pixels.x; x < pixels.x + pixels.width; x++) {
            const Ray ray = camera_ray(&context->camera, (Vec2){(float)x + 0.5F, (float)y + 0.5F});
            const Hit hit = nearest_visible_hit(context->world, ray);
            const size_t index = (size_t)y * (size_t)renderer->format.width + (size_t)x;
            renderer->frame.depth[index] = hit.distance;
            renderer->frame.id[index] = (SurfaceId){hit.instance, hit.triangle};
        }
}
