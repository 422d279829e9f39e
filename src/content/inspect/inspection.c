#include "content/inspect/inspection.h"

bool inspection_prepare(Inspection *inspection, const InspectionChoices *choices, bool paints_faults,
                        size_t material_count, Pool *pool, Progress *progress, Error *error) {
    InspectedModel *model = &inspection->model;
    Legend *legend = &inspection->painter.legend;
    const bool needs_cap = choices->section.is_on || inspection->cut.has_cap;
    if (!legend_choose(legend, model, choices->color_by.text, error) ||
        ((paints_faults || needs_cap) && !inspected_analyse(model, pool, progress, error)))
        return false;
    legend->coloring = paints_faults ? COLORING_FAULTS : legend->coloring;
    for (size_t i = 0; legend->coloring != COLORING_NONE && i < material_count; i++) {
        Material *material = &model->scene->materials.items[i];
        const char *name = material->name;
        *material = painter_material(&inspection->painter, model);
        material->name = name;
    }
    return !needs_cap || section_add_cap(&inspection->cut, model) || FAIL_MEMORY(error);
}

InspectionChoices inspection_choices(const Inspection *inspection) {
    return (InspectionChoices){inspection->painter.legend.name, inspection->cut.section};
}

void inspection_detach(Inspection *inspection) {
    if (inspection->cut.has_cap)
        section_move(&inspection->cut, (Section){0});
}

bool inspection_apply(Inspection *inspection, Section section, Pool *pool) {
    InspectedModel *model = &inspection->model;
    return visibility_apply(&inspection->visibility, &model->parts, model->world, pool) &&
           (!inspection->cut.has_cap || section_follow_parts(&inspection->cut, section));
}

void inspection_copy_parts(Inspection *inspection, const Inspection *from) {
    Parts *parts = &inspection->model.parts;
    for (uint32_t i = 0; i < parts->list.count; i++) {
        const uint32_t twin = lookup_find(&from->model.parts.by_name, span_of(parts->list.items[i].name));
        const Part state = twin == NO_PART ? (Part){0} : from->model.parts.list.items[twin];
        parts_set(parts, i, state.is_hidden, state.is_isolated);
    }
}

bool inspection_alters_scene(const Inspection *inspection) {
    const Parts *parts = &inspection->model.parts;
    return inspection->cut.section.is_on || parts->hidden_count + parts->isolated_count > 0 ||
           inspection->painter.legend.coloring != COLORING_NONE;
}

void inspection_free(Inspection *inspection) {
    visibility_free(&inspection->visibility);
    section_free(&inspection->cut);
    inspected_free(&inspection->model);
}
