#include "trace/trace_scene.h"

#include "scene/topology.h"
#include "trace/emitters.h"
#include "trace/proxy_lights.h"

static void pose_lights(TraceScene *world) {
    const Contents *contents = &world->scene->contents;
    for (size_t i = 0; i < contents->lights.count; i++) {
        Light light = contents->lights.items[i];
        const Affine *map = &world->groups[light.group].map;
        const float scale = max_f(vec3_length(map->x), max_f(vec3_length(map->y), vec3_length(map->z)));
        light.position = affine_point(map, light.position);
        light.direction = vec3_normalize(affine_vector(map, light.direction));
        light.radius *= scale;
        light.corona *= light.kind == LIGHT_POINT ? scale : 1;
        light.moves = world->groups[light.group].moves;
        world->lights[i] = light;
        world->moves |= light.moves;
    }
    world->light_count = contents->lights.count + proxy_lights_place(world, world->lights + contents->lights.count);
}

/* Each kind is judged by what it gives to the point that the camera looks at, with nothing in the way. */
bool trace_scene_is_lit_by_surfaces(const TraceScene *world) {
    const Pose *view = &world->scene->camera.start;
    const float nearest2 =
        0.1F * vec3_dot(vec3_sub(view->position, view->look_at), vec3_sub(view->position, view->look_at));
    float from_surfaces = world->scene->sky.panorama.pixels ? 2 * rgb_luminance(world->sky_irradiance.terms[0]) : 0;
    float from_lights = 0;
    for (size_t i = 0; i < world->light_count; i++) {
        const Light *light = &world->lights[i];
        const Vec3 offset = vec3_sub(light->position, view->look_at);
        const float level =
            rgb_luminance(light->color) / (light->kind == LIGHT_SUN ? 1 : max_f(vec3_dot(offset, offset), nearest2));
        from_lights += i < world->own_light_count ? level : 0;
        from_surfaces += i >= world->own_light_count && light->kind != LIGHT_SUN ? level : 0;
    }
    for (uint32_t i = 0; i < world->tlas.instance_count; i++)
        if (world->tlas.instances[i].shape == SHAPE_PLANE)
            from_surfaces += rgb_luminance(trace_scene_material_at(world, i, 0)->emit);
    return from_surfaces >
           from_lights + (world->scene->sky.panorama.pixels ? 0 : rgb_luminance(world->sky_irradiance.terms[0]));
}

void trace_scene_pose(TraceScene *world, double time_s, Pool *pool) {
    if (!world->moves)
        return;
    group_transforms(&world->scene->contents, time_s, true, world->groups);
    for (size_t i = 0; i < world->tlas.instance_count; i++)
        if (world->tlas.instances[i].moves)
            world->tlas.instances[i].to_world =
                object_transform(world->scene, world->instances[i].object, world->groups).map;
    tlas_build(&world->tlas, TLAS_DYNAMIC, pool);
    pose_lights(world);
}

static float extent_of(const Instance *instance) {
    const float origin = vec3_max_abs(instance->at_rest.origin);
    if (instance->object->shape == SHAPE_PLANE)
        return origin;
    if (instance->object->shape == SHAPE_QUAD)
        return origin + max_f(instance->scale.x, instance->scale.y);
    return instance->mesh ? origin : origin + vec3_max_abs(instance->scale); /* a triangle adds its own corners */
}

static void create_instances(TraceScene *world, BvhInstance *instances) {
    const Scene *scene = world->scene;
    for (size_t i = 0; i < scene->contents.objects.count; i++) {
        const Object *object = &scene->contents.objects.items[i];
        const WorldTransform transform = object_transform(scene, object, world->groups);
        const Affine map = transform.map;
        Instance *instance = &world->instances[i];
        *instance = (Instance){.object = object,
                               .mesh = object->shape == SHAPE_MESH ? &scene->meshes.items[object->mesh] : NULL,
                               .at_rest = map,
                               .scale = {vec3_length(map.x), vec3_length(map.y), vec3_length(map.z)}};
        instance->extent = extent_of(instance);
        instances[i] = (BvhInstance){.shape = object->shape,
                                     .moves = transform.moves,
                                     .mesh = instance->mesh ? &world->blases[object->mesh] : NULL,
                                     .to_world = map};
        world->moves |= transform.moves;
    }
}

static bool has_glass(const Scene *scene, const Object *object) {
    bool found = scene->materials.items[object->material].glass > 0;
    for (uint32_t i = 0; object->submesh_of && i < object->submesh_count; i++)
        found |= scene->materials.items[object->submeshes[i].material].glass > 0;
    return found;
}

static bool share_materials(const Object *a, const Object *b) {
    return a->submesh_of == b->submesh_of && (!a->submesh_of || a->submeshes == b->submeshes);
}

/* Instances of a mesh share the answer. */
static bool find_sheets(TraceScene *world) {
    const Scene *scene = world->scene;
    Instance *last_with_mesh = ARENA_ARRAY(&world->arena, Instance, scene->meshes.count);
    for (uint32_t i = 0; last_with_mesh && i < scene->contents.objects.count; i++) {
        Instance *instance = &world->instances[i];
        if (!instance->mesh || mesh_is_cloud(instance->mesh) || !has_glass(scene, instance->object))
            continue;
        Instance *last = &last_with_mesh[instance->object->mesh];
        if (!last->object || !share_materials(last->object, instance->object)) {
            bool *marked = ARENA_ARRAY(&world->arena, bool, instance->mesh->triangles.count);
            for (uint32_t triangle = 0; marked && triangle < instance->mesh->triangles.count; triangle++)
                marked[triangle] = trace_scene_material_at(world, i, triangle)->glass > 0;
            if (!marked || !topology_keep_sheets(instance->mesh, marked))
                return false;
            *last = (Instance){.object = instance->object, .sheets = marked};
        }
        instance->sheets = last->sheets;
    }
    return last_with_mesh;
}

bool trace_scene_refresh(TraceScene *world, Pool *pool, Error *error) {
    const Contents *contents = &world->scene->contents;
    Arena *arena = &world->arena;
    arena_free(arena);
    BvhInstance *instances = ARENA_ARRAY(arena, BvhInstance, contents->objects.count);
    world->instances = ARENA_ARRAY(arena, Instance, contents->objects.count);
    world->groups = ARENA_ARRAY(arena, WorldTransform, contents->groups.count);
    world->lights = ARENA_ARRAY(arena, Light, contents->lights.count + MAX_PROXY_LIGHTS);
    world->own_light_count = contents->lights.count;
    world->environment = environment_distribution_create(&world->scene->sky, world->noise, arena);
    if (arena->failed)
        return FAIL_MEMORY(error);
    world->moves = false;
    world->exposure = 1;
    world->sky_irradiance = sky_irradiance_create(&world->scene->sky, world->noise);
    group_transforms(contents, 0, false, world->groups);
    create_instances(world, instances);
    if (!find_sheets(world) || !tlas_init(&world->tlas, instances, contents->objects.count, arena))
        return FAIL_MEMORY(error);
    tlas_build(&world->tlas, TLAS_STATIC, pool);
    tlas_build(&world->tlas, TLAS_DYNAMIC, pool);
    if (!emitters_gather(world))
        return FAIL_MEMORY(error);
    pose_lights(world);
    return true;
}

bool trace_scene_init(TraceScene *world, const Scene *scene, const Kernel *kernel, Pool *pool, Progress *progress,
                      Error *error) {
    *world = (TraceScene){.scene = scene, .kernel = kernel};
    world->blases = ARENA_ARRAY(&world->lasting, Blas, scene->meshes.count);
    world->noise = ARENA_ARRAY(&world->lasting, Noise, 1);
    if (world->lasting.failed)
        return FAIL_MEMORY(error);
    noise_init(world->noise);
    for (int code = 0; code < 256; code++)
        world->linear[code] = linear_from_srgb((float)code / 255);
    for (size_t i = 0; i < scene->meshes.count; i++) {
        const Mesh *mesh = &scene->meshes.items[i];
        const Primitives elements = {mesh->positions.items, mesh->triangles.items, mesh_element_count(mesh),
                                     mesh->radii.items};
        if (!progress_report(progress, "building the tree", i > 0 ? (double)i / (double)scene->meshes.count : -1))
            return FAIL_CANCELLED(error);
        if (!blas_build(elements, pool, progress, &world->lasting, &world->blases[i]))
            return progress_is_cancelled(progress) ? FAIL_CANCELLED(error) : FAIL_MEMORY(error);
    }
    return trace_scene_refresh(world, pool, error);
}

void trace_scene_free(TraceScene *world) {
    arena_free(&world->arena);
    arena_free(&world->lasting);
    *world = (TraceScene){0};
}
