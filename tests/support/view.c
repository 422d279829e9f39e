#include "support/view.h"

#include "import/import.h"
#include "scene/parse.h"
#include "support/check.h"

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
