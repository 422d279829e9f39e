#include "support/view.h"

#include "base/random.h"
#include "import/import.h"
#include "scene/parse.h"
#include "support/check.h"
#include "trace/shader.h"

void view_open(View *view, const char *text, double time_s) {
    Error error;
    view->store = NULL;
    CHECK(scene_parse("a.scene", text, &view->scene, &error) &&
              import_scene_files(&view->scene, (ImportSettings){0}, &error) &&
              trace_scene_init(&view->world, &view->scene, kernel_find(KERNEL_AUTO), NULL, NULL, &error),
          "%s", error.message);
    trace_scene_pose(&view->world, time_s, NULL);
    view->shot = (TraceContext){.world = &view->world,
                                .camera = camera_rays_create(view->scene.camera.start, VIEW_SIDE, VIEW_SIDE, 1)};
}

void view_close(View *view) {
    light_store_free(view->store);
    trace_scene_free(&view->world);
    scene_free(&view->scene);
}

Material *view_material(View *view, const char *name) {
    Material *material = view->scene.materials.items;
    while (!material->name || strcmp(material->name, name) != 0)
        CHECK(++material < view->scene.materials.items + view->scene.materials.count, "no material %s", name);
    return material;
}

void view_refresh(View *view) {
    Error error;
    CHECK(trace_scene_refresh(&view->world, NULL, &error), "%s", error.message);
}

void view_bake(View *view, BakePlan plan, Pool *pool) {
    StaticScene still;
    static_scene_init(&still, &view->world);
    view->shot.store = view->store = bake(&still, plan, bake_loop_begin(pool, NULL, 0));
    assert_non_null(view->store);
}

Rgb view_at(const View *view, float x, float y, float footprint) {
    Rgb color;
    tracer_trace(&view->shot, &(Vec2){x, y}, 1, footprint, &color);
    return color;
}

Rgb view_paths_at(const View *view, Vec2 pixel, uint32_t count) {
    const uint32_t seed = hash_pair(bits_of_float(view->shot.camera.position.x + pixel.x), bits_of_float(pixel.y));
    Rgb mean = {0};
    for (uint32_t first = 0; first < count; first += TRACER_MAX_PIXELS) {
        const size_t batch = min_size(count - first, TRACER_MAX_PIXELS);
        CameraSample samples[TRACER_MAX_PIXELS];
        Rgb radiances[TRACER_MAX_PIXELS];
        for (uint32_t i = 0; i < batch; i++)
            samples[i] = (CameraSample){pixel, seed, first + i};
        view->world.shader->follow_from_camera(
            &(CameraPaths){.context = &view->shot, .samples = samples, .footprint = 1, .transport.world = &view->world},
            batch, radiances);
        Rgb sum = {0};
        for (size_t i = 0; i < batch; i++)
            sum += radiances[i];
        mean += sum / (float)count;
    }
    return mean;
}
