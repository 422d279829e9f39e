#include "support/view.h"

#include "import/import.h"
#include "scene/parse.h"
#include "support/check.h"

void view_open(View *view, const char *text, double time_s) {
    Error error;
    view->store = NULL;
    CHECK(scene_parse("a.scene", text, &view->scene, &error) &&
              import_scene_files(&view->scene, (ImportSettings){0}, &error) &&
              stage_init(&view->stage, &view->scene, kernel_find(KERNEL_AUTO), NULL, NULL, &error),
          "%s", error.message);
    stage_pose(&view->stage, time_s, NULL);
    view->shot = (Shot){.stage = &view->stage, .lens = lens_create(view->scene.camera.start, VIEW_SIDE, VIEW_SIDE, 1)};
}

void view_close(View *view) {
    light_store_free(view->store);
    stage_free(&view->stage);
    scene_free(&view->scene);
}

void view_bake(View *view, BakePlan plan, Pool *pool) {
    StillLife still;
    still_life_init(&still, &view->stage);
    view->shot.store = view->store = bake(&still, plan, effort_begin(pool, NULL, 0));
    assert_non_null(view->store);
}

Rgb view_at(const View *view, float x, float y, float footprint) {
    Rgb color;
    tracer_trace(&view->shot, &(Vec2){x, y}, 1, footprint, &color);
    return color;
}
