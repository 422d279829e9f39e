#include "content/inspect/inspected_model.h"

#include <stdlib.h>

bool inspected_init(InspectedModel *model, Scene *scene, const Contents *contents, const SceneBounds *bounds) {
    *model = (InspectedModel){.scene = scene, .contents = *contents, .frame = frame_of_bounds(bounds)};
    WorldTransform *groups = calloc(contents->groups.count + 1, sizeof *groups);
    const bool ok = groups && ARRAY_RESIZE(model->placements, contents->objects.count) &&
                    parts_list(&model->contents, &model->parts);
    if (ok)
        group_transforms(contents, 0, false, groups);
    for (size_t i = 0; ok && i < contents->objects.count; i++)
        model->placements.items[i] = object_transform(scene, &contents->objects.items[i], groups);
    free(groups);
    return ok;
}

void inspected_free(InspectedModel *model) {
    parts_free(&model->parts);
    free(model->placements.items);
    analysis_free(model->analysis);
    nearest_tree_free(&model->comparison.other);
}

bool inspected_analyse(InspectedModel *model, Pool *pool, Progress *progress, Error *error) {
    if (!model->analysis)
        model->analysis = analysis_create(model->scene, &model->contents, pool, progress, error);
    return model->analysis;
}

static bool flatten(const InspectedModel *model, FlatMesh *flat_out, Error *error) {
    return (flat_mesh_build(model->scene, &model->contents, FLAT_FACES_AND_POINTS, flat_out, error) &&
            (flat_out->mesh.triangles.count > 0 || FAIL(error, "has no faces and no points to compare"))) ||
           FAIL(error, "%s: %s", model->scene->path, error->message);
}

bool inspected_compare(InspectedModel *model, const InspectedModel *other, const char *other_name, Pool *pool,
                       Progress *progress, Error *error) {
    Comparison *comparison = &model->comparison;
    FlatMesh flat;
    progress_report(progress, "comparing", -1);
    bool ok = flatten(other, &flat, error) && nearest_tree_build(&flat.mesh, pool, progress, &comparison->other, error);
    flat_mesh_free(&flat);
    ok = ok && flatten(model, &flat, error) &&
         distance_summarize(model->scene, &model->contents, &flat, &comparison->other, pool, progress,
                            &comparison->summary, error);
    flat_mesh_free(&flat);
    comparison->name = other_name;
    /* One stray speck must not leave all the rest dark, nor must rounding errors look like a change. */
    comparison->scale_top =
        fmax(fmin(comparison->summary.max, 8 * comparison->summary.rms), 1e-5 * frame_size(&model->frame));
    return ok;
}

const Mesh *inspected_mesh_of(const InspectedModel *model, uint32_t object) {
    const Object *own = object < model->contents.objects.count ? &model->contents.objects.items[object] : NULL;
    return own && own->shape == SHAPE_MESH ? &model->scene->meshes.items[own->mesh] : NULL;
}

ElementCounts inspected_count(const InspectedModel *model) {
    ElementCounts counts = {0};
    for (uint32_t i = 0; i < model->contents.objects.count; i++) {
        const Mesh *mesh = model->contents.objects.items[i].is_marker ? NULL : inspected_mesh_of(model, i);
        counts.triangles += mesh ? mesh->triangles.count : 0;
        counts.points += mesh && mesh_is_cloud(mesh) ? mesh->positions.count : 0;
    }
    return counts;
}

Vec3d inspected_point_at(const InspectedModel *model, uint32_t object, uint32_t element, float u, float v) {
    const Mesh *mesh = inspected_mesh_of(model, object);
    if (mesh_is_cloud(mesh))
        return vec3d_placed(&model->placements.items[object], vec3d_of(mesh->positions.items[element]));
    Vec3d corners[3];
    mesh_corners_precise(mesh, element, corners);
    const Vec3d along_first = vec3d_along(corners[0], vec3d_sub(corners[1], corners[0]), (double)u);
    return vec3d_placed(&model->placements.items[object],
                        vec3d_along(along_first, vec3d_sub(corners[2], corners[0]), (double)v));
}
