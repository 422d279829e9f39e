#include "content/fused_model.h"

#include "import/builder.h"

static bool add_mesh(Model *model, const Fusion *fusion, Pool *pool) {
    Builder builder = {.model = model, .has_origin = true};
    for (size_t i = 0; i < SCENE_MAX_WARNINGS && fusion_warning(fusion, i); i++)
        scene_warn(model->scene, "%s", fusion_warning(fusion, i));
    model->up = fusion_view(fusion).up;
    model->hints.view = fusion_view(fusion).pose;
    const bool ok = fusion_mesh(fusion, pool, &builder.mesh, model->error) && builder_close_model(&builder);
    builder_free(&builder);
    return ok;
}

static bool make_model(Model *model, void *context) {
    const FusedSource *source = context;
    if (source->fusion)
        return add_mesh(model, source->fusion, source->pool);
    Fusion *fusion = fusion_open(model->path, source->settings, model->error);
    bool ok = fusion;
    while (ok && fusion_counts(fusion).waiting > 0)
        ok = (progress_report(model->progress, "fusing", fusion_share_done(fusion)) || FAIL_CANCELLED(model->error)) &&
             fusion_step(fusion, SIZE_MAX, source->pool, model->error);
    ok = ok && add_mesh(model, fusion, source->pool);
    fusion_free(fusion);
    return ok;
}

ModelMaker fused_model_maker(FusedSource *source) {
    return (ModelMaker){make_model, source};
}
