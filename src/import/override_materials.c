#include "import/override_materials.h"

#include "base/file.h"
#include "scene/world_transform.h"

typedef struct OverrideTask {
    const Model *model;
    const MaterialOverride *override;
    WorldTransform *groups;
    Suggestion nearest_name;
    bool has_matched;
} OverrideTask;

static bool is_named(OverrideTask *task, const char *name) {
    if (name && !task->has_matched)
        suggestion_offer(&task->nearest_name, span_of(name));
    return name && span_is(task->nearest_name.typed, name);
}

/* A part is a node with all that is in it, a submesh, or whatever has a material of that name in the file. */
static void override_part(OverrideTask *task, const Object *original, Object *object, Submesh *submeshes) {
    const Group *groups = task->model->contents.groups.items;
    const Material *materials = task->model->scene->materials.items;
    bool is_inside = original->submesh_count == 0 && is_named(task, materials[original->material].name);
    for (uint32_t group = object->group; group != 0; group = groups[group].parent)
        is_inside |= is_named(task, groups[group].name);
    for (uint32_t i = 0; original->submesh_count > 0 && i < object->submesh_count; i++) {
        const Submesh *own = &original->submeshes[i % original->submesh_count];
        if (is_inside || is_named(task, own->names[0]) || is_named(task, own->names[1]) ||
            is_named(task, materials[own->material].name)) {
            submeshes[i].material = task->override->material;
            task->has_matched = true;
        }
    }
    object->material = object->submesh_count ? submeshes[0].material
                       : is_inside           ? task->override->material
                                             : object->material;
    task->has_matched |= is_inside;
}

static Vec3 center_of(const Mesh *mesh, size_t element) {
    Vec3 corners[3];
    if (mesh_is_cloud(mesh))
        return mesh->positions.items[element];
    mesh_corners(mesh, element, corners);
    return vec3_scale(vec3_add(corners[0], vec3_add(corners[1], corners[2])), 1.0F / 3);
}

/* The triangles in the box move to a copy of their submesh, which keeps its names. */
static void override_inside(OverrideTask *task, const Object *original, Object *object, Submesh *submeshes,
                            uint32_t *submesh_of) {
    const Scene *scene = task->model->scene;
    const Affine map = object_transform(scene, object, task->groups).map;
    const Bounds box = task->override->box;
    if (object->shape != SHAPE_MESH) {
        task->has_matched |= bounds_contain(box, map.origin);
        object->material = bounds_contain(box, map.origin) ? task->override->material : object->material;
        if (object->submesh_count)
            submeshes[0].material = object->material;
        return;
    }
    const Mesh *mesh = &scene->meshes.items[object->mesh];
    for (size_t i = 0; i < mesh_element_count(mesh); i++)
        if (bounds_contain(box, affine_point(&map, center_of(mesh, i)))) {
            submesh_of[i] = object->submesh_count + submesh_of[i] % original->submesh_count;
            task->has_matched = true;
        }
    for (uint32_t i = 0; i < original->submesh_count; i++) {
        submeshes[object->submesh_count] = original->submeshes[i];
        submeshes[object->submesh_count++].material = task->override->material;
    }
}

/* The same arrays as the object's own, while they may still be written. */
typedef struct PieceArrays {
    Submesh *submeshes;
    uint32_t *submesh_of;
} PieceArrays;

static PieceArrays copy_submeshes(Scene *scene, Object *object, uint32_t material, size_t boxes) {
    PieceArrays arrays = {ARENA_ARRAY(&scene->arena, Submesh, object->submesh_count * (1 + boxes)), NULL};
    for (uint32_t i = 0; arrays.submeshes && i < object->submesh_count; i++) {
        arrays.submeshes[i] = object->submeshes[i];
        arrays.submeshes[i].material = material == MATERIAL_UNSET ? object->submeshes[i].material : material;
    }
    object->submeshes = arrays.submeshes;
    object->material = material == MATERIAL_UNSET ? object->material : material;
    if (boxes > 0 && object->shape == SHAPE_MESH) {
        const size_t count = mesh_element_count(&scene->meshes.items[object->mesh]);
        arrays.submesh_of = ARENA_ARRAY(&scene->arena, uint32_t, count);
        if (arrays.submesh_of && object->submesh_of)
            memcpy(arrays.submesh_of, object->submesh_of, count * sizeof *object->submesh_of);
        object->submesh_of = arrays.submesh_of;
    }
    return arrays;
}

static bool apply_override(OverrideTask *task, Object *objects, const PieceArrays *wardrobes) {
    const Model *model = task->model;
    const MaterialOverride *override = task->override;
    for (size_t i = 0; i < model->contents.objects.count; i++)
        if (override->part)
            override_part(task, &model->contents.objects.items[i], &objects[i], wardrobes[i].submeshes);
        else
            override_inside(task, &model->contents.objects.items[i], &objects[i], wardrobes[i].submeshes,
                            wardrobes[i].submesh_of);
    if (!task->has_matched && !override->part)
        scene_warn(model->scene, "%s:%u:%u: nothing of %s is inside this box", path_name(override->place.path),
                   override->place.line, override->place.column, path_name(model->path));
    if (task->has_matched || !override->part)
        return true;
    return task->nearest_name.offered > 0
               ? FAIL(model->error, "%s has no part '%s'%s", path_name(model->path), override->part,
                      task->nearest_name.nearest.start ? suggestion_hint(&task->nearest_name).text
                                                       : "; 'raytty info' lists its parts")
               : FAIL(model->error, "%s has no named parts; 'inside' picks triangles by a box", path_name(model->path));
}

const Object *override_materials(const Model *model, const ModelUse *use, uint32_t material, Arena *scratch,
                                 TextLocation *place_out) {
    const Contents *contents = &model->contents;
    if (material == MATERIAL_UNSET && use->override_count == 0)
        return contents->objects.items;
    Object *objects = ARENA_ARRAY(scratch, Object, contents->objects.count);
    PieceArrays *wardrobes = ARENA_ARRAY(scratch, PieceArrays, contents->objects.count);
    WorldTransform *groups = ARENA_ARRAY(scratch, WorldTransform, contents->groups.count);
    size_t boxes = 0;
    for (size_t i = 0; i < use->override_count; i++)
        boxes += !use->overrides[i].part;
    for (size_t i = 0; !scratch->failed && i < contents->objects.count; i++) {
        objects[i] = contents->objects.items[i];
        wardrobes[i] = copy_submeshes(model->scene, &objects[i], material, boxes);
    }
    if (scratch->failed || model->scene->arena.failed) {
        error_out_of_memory(model->error);
        return NULL;
    }
    group_transforms(contents, 0, false, groups);
    for (const MaterialOverride *override = use->overrides; override != END_OF(use->overrides, use->override_count);
         override++) {
        OverrideTask task = {model, override, groups, {.typed = span_of(override->part ? override->part : "")}, false};
        if (!apply_override(&task, objects, wardrobes)) {
            *place_out = override->place;
            return NULL;
        }
    }
    return objects;
}
