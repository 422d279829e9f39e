#include "trace/stage.h"

#include "scene/topology.h"
#include "trace/emitters.h"
#include "trace/stand_ins.h"

static void pose_lights(Stage *stage) {
    const Contents *contents = &stage->scene->contents;
    for (size_t i = 0; i < contents->lights.count; i++) {
        Light light = contents->lights.items[i];
        const Affine *map = &stage->groups[light.group].map;
        const float scale = max_f(vec3_length(map->x), max_f(vec3_length(map->y), vec3_length(map->z)));
        light.position = affine_point(map, light.position);
        light.direction = vec3_normalize(affine_vector(map, light.direction));
        light.radius *= scale;
        light.corona *= light.kind == LIGHT_POINT ? scale : 1;
        light.moves = stage->groups[light.group].moves;
        stage->lights[i] = light;
        stage->moves |= light.moves;
    }
    stage->light_count = contents->lights.count + stand_ins_place(stage, stage->lights + contents->lights.count);
}

/* Each kind is judged by what it gives to the point that the camera looks at, with nothing in the way. */
bool stage_is_lit_by_surfaces(const Stage *stage) {
    const Pose *view = &stage->scene->camera.start;
    const float nearest2 =
        0.1F * vec3_dot(vec3_sub(view->position, view->look_at), vec3_sub(view->position, view->look_at));
    float from_surfaces = stage->scene->sky.panorama.pixels ? 2 * rgb_luminance(stage->sky_light.terms[0]) : 0;
    float from_lights = 0;
    for (size_t i = 0; i < stage->light_count; i++) {
        const Light *light = &stage->lights[i];
        const Vec3 offset = vec3_sub(light->position, view->look_at);
        const float level =
            rgb_luminance(light->color) / (light->kind == LIGHT_SUN ? 1 : max_f(vec3_dot(offset, offset), nearest2));
        from_lights += i < stage->own_light_count ? level : 0;
        from_surfaces += i >= stage->own_light_count && light->kind != LIGHT_SUN ? level : 0;
    }
    for (uint32_t i = 0; i < stage->world.instance_count; i++)
        if (stage->world.instances[i].shape == SHAPE_PLANE)
            from_surfaces += rgb_luminance(stage_material_at(stage, i, 0)->emit);
    return from_surfaces >
           from_lights + (stage->scene->sky.panorama.pixels ? 0 : rgb_luminance(stage->sky_light.terms[0]));
}

void stage_pose(Stage *stage, double time_s, Pool *pool) {
    if (!stage->moves)
        return;
    place_groups(&stage->scene->contents, time_s, true, stage->groups);
    for (size_t i = 0; i < stage->world.instance_count; i++)
        if (stage->world.instances[i].moves)
            stage->world.instances[i].to_world = place_object(stage->scene, stage->actors[i].object, stage->groups).map;
    world_build(&stage->world, WORLD_MOVING, pool);
    pose_lights(stage);
}

static float extent_of(const Actor *actor) {
    const float origin = vec3_magnitude(actor->at_rest.origin);
    if (actor->object->shape == SHAPE_PLANE)
        return origin;
    if (actor->object->shape == SHAPE_QUAD)
        return origin + max_f(actor->scale.x, actor->scale.y);
    return actor->mesh ? origin : origin + vec3_magnitude(actor->scale); /* a triangle adds its own corners */
}

static void cast_actors(Stage *stage, Instance *instances) {
    const Scene *scene = stage->scene;
    for (size_t i = 0; i < scene->contents.objects.count; i++) {
        const Object *object = &scene->contents.objects.items[i];
        const Placing placing = place_object(scene, object, stage->groups);
        const Affine map = placing.map;
        Actor *actor = &stage->actors[i];
        *actor = (Actor){.object = object,
                         .mesh = object->shape == SHAPE_MESH ? &scene->meshes.items[object->mesh] : NULL,
                         .at_rest = map,
                         .scale = {vec3_length(map.x), vec3_length(map.y), vec3_length(map.z)}};
        actor->extent = extent_of(actor);
        instances[i] = (Instance){.shape = object->shape,
                                  .moves = placing.moves,
                                  .mesh = actor->mesh ? &stage->trees[object->mesh] : NULL,
                                  .to_world = map};
        stage->moves |= placing.moves;
    }
}

static bool has_glass(const Scene *scene, const Object *object) {
    bool found = scene->materials.items[object->material].glass > 0;
    for (uint32_t i = 0; object->piece_of && i < object->piece_count; i++)
        found |= scene->materials.items[object->pieces[i].material].glass > 0;
    return found;
}

static bool dressed_alike(const Object *a, const Object *b) {
    return a->piece_of == b->piece_of && (!a->piece_of || a->pieces == b->pieces);
}

/* Instances of a mesh share the answer. */
static bool find_sheets(Stage *stage) {
    const Scene *scene = stage->scene;
    Actor *last_with_mesh = ARENA_ARRAY(&stage->arena, Actor, scene->meshes.count);
    for (uint32_t i = 0; last_with_mesh && i < scene->contents.objects.count; i++) {
        Actor *actor = &stage->actors[i];
        if (!actor->mesh || mesh_is_cloud(actor->mesh) || !has_glass(scene, actor->object))
            continue;
        Actor *last = &last_with_mesh[actor->object->mesh];
        if (!last->object || !dressed_alike(last->object, actor->object)) {
            bool *marked = ARENA_ARRAY(&stage->arena, bool, actor->mesh->triangles.count);
            for (uint32_t triangle = 0; marked && triangle < actor->mesh->triangles.count; triangle++)
                marked[triangle] = stage_material_at(stage, i, triangle)->glass > 0;
            if (!marked || !topology_keep_sheets(actor->mesh, marked))
                return false;
            *last = (Actor){.object = actor->object, .sheets = marked};
        }
        actor->sheets = last->sheets;
    }
    return last_with_mesh;
}

bool stage_refresh(Stage *stage, Pool *pool, Error *error) {
    const Contents *contents = &stage->scene->contents;
    Arena *arena = &stage->arena;
    arena_free(arena);
    Instance *instances = ARENA_ARRAY(arena, Instance, contents->objects.count);
    stage->actors = ARENA_ARRAY(arena, Actor, contents->objects.count);
    stage->groups = ARENA_ARRAY(arena, Placing, contents->groups.count);
    stage->lights = ARENA_ARRAY(arena, Light, contents->lights.count + MAX_STAND_INS);
    stage->own_light_count = contents->lights.count;
    stage->sky_peaks = sky_peaks_find(&stage->scene->sky, stage->noise, arena);
    if (arena->failed)
        return FAIL_MEMORY(error);
    stage->moves = false;
    stage->exposure = 1;
    stage->sky_light = sky_light_create(&stage->scene->sky, stage->noise);
    place_groups(contents, 0, false, stage->groups);
    cast_actors(stage, instances);
    if (!find_sheets(stage) || !world_init(&stage->world, instances, contents->objects.count, arena))
        return FAIL_MEMORY(error);
    world_build(&stage->world, WORLD_FIXED, pool);
    world_build(&stage->world, WORLD_MOVING, pool);
    if (!emitters_gather(stage))
        return FAIL_MEMORY(error);
    pose_lights(stage);
    return true;
}

bool stage_init(Stage *stage, const Scene *scene, const Kernel *kernel, Pool *pool, Progress *progress, Error *error) {
    *stage = (Stage){.scene = scene, .kernel = kernel};
    stage->trees = ARENA_ARRAY(&stage->lasting, MeshTree, scene->meshes.count);
    stage->noise = ARENA_ARRAY(&stage->lasting, Noise, 1);
    if (stage->lasting.failed)
        return FAIL_MEMORY(error);
    noise_init(stage->noise);
    for (int code = 0; code < 256; code++)
        stage->linear[code] = linear_from_srgb((float)code / 255);
    for (size_t i = 0; i < scene->meshes.count; i++) {
        const Mesh *mesh = &scene->meshes.items[i];
        const Elements elements = {mesh->positions.items, mesh->triangles.items, mesh_element_count(mesh),
                                   mesh->radii.items};
        if (!progress_report(progress, "building the tree", i > 0 ? (double)i / (double)scene->meshes.count : -1))
            return FAIL_CANCELLED(error);
        if (!mesh_tree_build(elements, pool, &stage->lasting, &stage->trees[i]))
            return FAIL_MEMORY(error);
    }
    return stage_refresh(stage, pool, error);
}

void stage_free(Stage *stage) {
    arena_free(&stage->arena);
    arena_free(&stage->lasting);
    *stage = (Stage){0};
}
