/* Two rules of the graphics courses' COLLADA extensions, which can be applied only once the whole scene is read. */
#include "import/collada.h"
#include "scene/world_transform.h"

/* A sphere stays round, at the scale of its node's X axis. */
static void keep_round(Object *sphere, const Affine *node) {
    Affine inverse;
    if (!affine_invert(node, &inverse))
        return;
    const Affine round = affine_scaling(vec3_splat(sphere->placement.x.x * vec3_length(node->x)), vec3_splat(0));
    inverse.origin = vec3_splat(0);
    sphere->placement = affine_compose(inverse, round);
}

static Bounds bounds_of(const Model *model, const Object *object, const WorldTransform *groups) {
    const Affine map = object_transform(model->scene, object, groups).map;
    if (object->shape != SHAPE_MESH)
        return bounds_transformed(bounds_of_shape(object->shape), &map);
    const Mesh *mesh = &model->scene->meshes.items[object->mesh];
    Bounds box = bounds_empty();
    for (size_t i = 0; i < mesh->positions.count; i++)
        box = bounds_with_point(box, affine_point(&map, mesh->positions.items[i]));
    return box;
}

/* Some files put a quad that glows where the light is, so that it shows. That is one lamp, and not two. */
static bool is_shown_by_mesh(const Model *model, const Object *light, const WorldTransform *groups) {
    const Bounds own = bounds_of(model, light, groups);
    for (size_t i = 0; i < model->contents.objects.count; i++) {
        const Object *object = &model->contents.objects.items[i];
        if (object->shape != SHAPE_MESH || model->scene->meshes.items[object->mesh].positions.count > 64 ||
            float4_max3(model->scene->materials.items[object->material].emit) == 0)
            continue;
        const Bounds other = bounds_of(model, object, groups);
        if (vec3_length(vec3_sub(other.min, own.min)) + vec3_length(vec3_sub(other.max, own.max)) <
            0.5F * vec3_length(bounds_size(own)))
            return true;
    }
    return false;
}

bool collada_fix_up(Model *model) {
    Contents *contents = &model->contents;
    Arena scratch = {0};
    WorldTransform *groups = ARENA_ARRAY(&scratch, WorldTransform, contents->groups.count);
    if (!groups)
        return FAIL_MEMORY(model->error);
    group_transforms(contents, 0, false, groups);
    for (size_t i = contents->objects.count; i-- > 0;) {
        Object *object = &contents->objects.items[i];
        if (object->shape == SHAPE_SPHERE)
            keep_round(object, &groups[object->group].map);
        else if (object->shape == SHAPE_QUAD && model->area_lights <= SCENE_MAX_LIGHTS &&
                 is_shown_by_mesh(model, object, groups))
            *object = contents->objects.items[--contents->objects.count];
    }
    arena_free(&scratch);
    return true;
}
