#include "content/document_inspection.h"

static bool choose_parts(Parts *parts, const PartPatterns *patterns, bool isolates, Error *error) {
    for (size_t i = 0; i < patterns->count; i++)
        if (!parts_choose(parts, patterns->texts[i], isolates, error))
            return false;
    return true;
}

/* A scene's own list is viewed, so it is given room now for a section's cap, and never moves. */
static bool init_model(Document *document) {
    Scene *scene = &document->scene;
    InspectedModel *model = &document->inspection.model;
    if (document->kind == DOCUMENT_MODEL)
        return inspected_init(model, scene, &document->studio.model.contents, &document->studio.bounds);
    SceneBounds bounds;
    return ARRAY_RESERVE(scene->contents.objects, scene->contents.objects.count + 1) &&
           scene_bounds_measure(scene, &scene->contents, &bounds) &&
           inspected_init(model, scene, &scene->contents, &bounds);
}

bool document_begin_inspection(Document *document, const LoadRequest *request, Error *error) {
    InspectedModel *model = &document->inspection.model;
    const InspectionRequest *asked = &request->inspection;
    const InspectionChoices *choices = &request->arrangement.inspection;
    if (document->workbench)
        return !(asked->against || asked->only.count || asked->hide.count || choices->section.is_on ||
                 *choices->color_by.text) ||
               FAIL(error, "%s: is a 2D scene, which has no parts, sections or surfaces", document->name);
    if (!init_model(document))
        return FAIL_MEMORY(error);
    model->world = request->kernel ? &document->world : NULL;
    return (choose_parts(&model->parts, &asked->only, true, error) &&
            choose_parts(&model->parts, &asked->hide, false, error)) ||
           FAIL(error, "%s: %s", document->name, error->message);
}

bool document_compare(Document *document, Document *other, bool both_ways, ImportSettings settings, Error *error) {
    InspectedModel *first = &document->inspection.model;
    InspectedModel *second = &other->inspection.model;
    if (other->workbench)
        return FAIL(error, "%s: is a 2D scene, which has no surfaces", other->name);
    if (!inspected_compare(first, second, other->name, settings.pool, settings.progress, error) ||
        (both_ways && !inspected_compare(second, first, document->name, settings.pool, settings.progress, error)))
        return false;
    second->comparison.scale_top = first->comparison.scale_top; /* so that one colour is one distance on both */
    other->studio.bounds = document->studio.bounds;
    return true;
}

bool document_prepare_inspection(Document *document, const Arrangement *arrangement, ImportSettings settings,
                                 Error *error) {
    Inspection *inspection = &document->inspection;
    const Studio *studio = &document->studio;
    const bool is_model = document->kind == DOCUMENT_MODEL;
    const size_t own_materials =
        inspection->cut.has_cap ? inspection->cut.cap_material : document->scene.materials.count;
    if (is_model) {
        FileFrame *frame = &inspection->model.frame;
        frame->origin = vec3d_of_array(studio->bounds.origin);
        frame->turn = studio->turn;
        if (studio->model.clips.count > 0)
            frame->bulk = frame_of_bounds(&studio->bounds).bulk;
        frame->stretch = studio->model.hints.stretch;
        frame->upright = studio_upright_turn(studio->up);
        frame->scale = (double)(1 / studio->bounds.radius);
    }
    return inspection_prepare(inspection, &arrangement->inspection, is_model && arrangement->look == LOOK_FAULTS,
                              is_model ? studio->originals.count : own_materials, settings.pool, settings.progress,
                              error) ||
           FAIL(error, "%s: %s", document->name, error->message);
}
