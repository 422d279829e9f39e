#include "trace/stage.h"

static void pose_groups(Stage *stage, double time_s, bool all) {
    const Contents *contents = &stage->scene->contents;
    stage->groups[0] = affine_identity();
    for (size_t i = 1; i < contents->groups.count; i++) {
        const Group *group = &contents->groups.items[i];
        stage->group_moves[i] = group->motion || stage->group_moves[group->parent];
        if (!all && !stage->group_moves[i])
            continue;
        stage->groups[i] = affine_compose(stage->groups[group->parent], group->placement);
        if (group->motion)
            stage->groups[i] = affine_compose(stage->groups[i], motion_at(group->motion, time_s));
        stage->moves |= stage->group_moves[i];
    }
}

static void pose_lights(Stage *stage) {
    for (size_t i = 0; i < stage->light_count; i++) {
        Light light = stage->scene->contents.lights.items[i];
        const Affine *map = &stage->groups[light.group];
        const float scale = max_f(vec3_length(map->x), max_f(vec3_length(map->y), vec3_length(map->z)));
        light.position = affine_point(map, light.position);
        light.direction = vec3_normalize(affine_vector(map, light.direction));
        light.radius *= scale;
        light.corona *= light.kind == LIGHT_POINT ? scale : 1;
        stage->lights[i] = light;
    }
}

/* A mesh's far origin and a group that brings it back nearly cancel, so they meet in double precision. */
static Affine place_object(const Stage *stage, size_t index) {
    const Object *object = &stage->scene->contents.objects.items[index];
    Affine map = affine_compose(stage->groups[object->group], object->placement);
    const Mesh *mesh = stage->actors[index].mesh;
    if (mesh) {
        double moved[3];
        for (int axis = 0; axis < 3; axis++)
            moved[axis] = (double)vec3_axis(map.origin, axis) + (double)vec3_axis(map.x, axis) * mesh->origin[0] +
                          (double)vec3_axis(map.y, axis) * mesh->origin[1] +
                          (double)vec3_axis(map.z, axis) * mesh->origin[2];
        map.origin = vec3((float)moved[0], (float)moved[1], (float)moved[2]);
    }
    return map;
}

void stage_pose(Stage *stage, double time_s, Pool *pool) {
    if (!stage->moves)
        return;
    pose_groups(stage, time_s, false);
    pose_lights(stage);
    for (size_t i = 0; i < stage->world.instance_count; i++)
        if (stage->world.instances[i].moves)
            stage->world.instances[i].to_world = place_object(stage, i);
    world_build(&stage->world, WORLD_MOVING, pool);
}

static float extent_of(const Object *object, const Actor *actor) {
    const float origin = vec3_magnitude(actor->at_rest.origin);
    if (object->shape == SHAPE_PLANE)
        return origin;
    if (object->shape == SHAPE_QUAD)
        return origin + max_f(actor->scale.x, actor->scale.y);
    const Mesh *mesh = actor->mesh;
    const float local = mesh ? max_f(vec3_magnitude(mesh->bounds.min), vec3_magnitude(mesh->bounds.max)) : 1;
    return origin + local * vec3_magnitude(actor->scale);
}

static void cast_actors(Stage *stage, const MeshTree *trees, Instance *instances) {
    const Scene *scene = stage->scene;
    for (size_t i = 0; i < scene->contents.objects.count; i++) {
        const Object *object = &scene->contents.objects.items[i];
        Actor *actor = &stage->actors[i];
        actor->material = &scene->materials.items[object->material];
        actor->mesh = object->shape == SHAPE_MESH ? &scene->meshes.items[object->mesh].mesh : NULL;
        const Affine map = actor->at_rest = place_object(stage, i);
        actor->scale = vec3(vec3_length(map.x), vec3_length(map.y), vec3_length(map.z));
        actor->extent = extent_of(object, actor);
        instances[i] = (Instance){.shape = object->shape,
                                  .moves = stage->group_moves[object->group],
                                  .mesh = actor->mesh ? &trees[object->mesh] : NULL,
                                  .to_world = map};
    }
}

static bool build(Stage *stage, Pool *pool) {
    const Scene *scene = stage->scene;
    const Contents *contents = &scene->contents;
    Arena *arena = &stage->arena;
    MeshTree *trees = ARENA_ARRAY(arena, MeshTree, scene->meshes.count);
    Instance *instances = ARENA_ARRAY(arena, Instance, contents->objects.count);
    stage->actors = ARENA_ARRAY(arena, Actor, contents->objects.count);
    stage->groups = ARENA_ARRAY(arena, Affine, contents->groups.count);
    stage->group_moves = ARENA_ARRAY(arena, bool, contents->groups.count);
    stage->lights = ARENA_ARRAY(arena, Light, contents->lights.count);
    stage->noise = ARENA_ARRAY(arena, Noise, 1);
    if (arena->failed)
        return false;
    for (size_t i = 0; i < scene->meshes.count; i++) {
        const Mesh *mesh = &scene->meshes.items[i].mesh;
        if (!mesh_tree_build(mesh->positions.items, mesh->triangles.items, mesh->triangles.count, pool, arena,
                             &trees[i]))
            return false;
    }
    noise_init(stage->noise);
    stage->sky_light = sky_light_create(&scene->sky, stage->noise);
    pose_groups(stage, 0, true);
    pose_lights(stage);
    cast_actors(stage, trees, instances);
    if (!world_init(&stage->world, instances, contents->objects.count, arena))
        return false;
    world_build(&stage->world, WORLD_FIXED, pool);
    world_build(&stage->world, WORLD_MOVING, pool);
    return true;
}

bool stage_init(Stage *stage, const Scene *scene, const Kernel *kernel, Pool *pool, Error *error) {
    *stage = (Stage){.scene = scene, .kernel = kernel, .light_count = scene->contents.lights.count};
    if (build(stage, pool))
        return true;
    stage_free(stage);
    return FAIL_MEMORY(error);
}

void stage_free(Stage *stage) {
    arena_free(&stage->arena);
    *stage = (Stage){0};
}
