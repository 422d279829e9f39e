#include "trace/trace_scene.h"

#include "scene/topology.h"
#include "trace/csg_trees.h"
#include "trace/emitters.h"
#include "trace/scene_lights.h"
#include "trace/shader.h"

void trace_scene_pose(TraceScene *world, double time_s, Pool *pool) {
    if (!world->moves)
        return;
    group_transforms(&world->scene->contents, time_s, true, world->groups);
    for (size_t i = 0; i < world->tlas.instance_count; i++)
        if (world->tlas.instances[i].moves)
            world->tlas.instances[i].to_world =
                object_transform(world->scene, world->instances[i].object, world->groups).map;
    posed_meshes_update(&world->posed, world->scene, time_s, true, world->blases, pool);
    tlas_build(&world->tlas, TLAS_DYNAMIC, pool);
    scene_lights_pose(world);
}

static float extent_of(const Instance *instance) {
    const float origin = vec3_max_abs(instance->at_rest.origin);
    if (instance->object->shape == SHAPE_PLANE)
        return origin;
    if (instance->object->shape == SHAPE_QUAD)
        return origin + max_f(instance->scale.x, instance->scale.y);
    return instance->mesh ? origin : origin + vec3_max_abs(instance->scale); /* a triangle adds its own corners */
}

static uint32_t flags_of(const Scene *scene, const Instance *instance) {
    const Object *object = instance->object;
    const Mesh *mesh = instance->mesh;
    bool passes_light = material_passes_light(&scene->materials.items[object->material]);
    for (uint32_t i = 0; object->submesh_of && i < object->submesh_count; i++)
        passes_light |= material_passes_light(&scene->materials.items[object->submeshes[i].material]);
    const uint32_t flags =
        (passes_light ? INSTANCE_PASSES_LIGHT : 0) | (object->submesh_of ? INSTANCE_HAS_SUBMESHES : 0);
    if (!mesh)
        return flags;
    return flags | (mesh_is_cloud(mesh) ? INSTANCE_IS_CLOUD : 0) |
           (mesh->uvs.count + mesh->second_uvs.count ? INSTANCE_HAS_UVS : 0) |
           (mesh->colors.count + mesh->corner_colors.count ? INSTANCE_HAS_COLORS : 0);
}

static void create_instances(TraceScene *world, BvhInstance *instances) {
    const Scene *scene = world->scene;
    for (size_t i = 0; i < scene->contents.objects.count; i++) {
        const Object *object = &scene->contents.objects.items[i];
        const WorldTransform transform = object_transform(scene, object, world->groups);
        const Affine map = transform.map;
        Instance *instance = &world->instances[i];
        *instance = (Instance){
            .object = object,
            .mesh = object->shape == SHAPE_MESH ? posed_meshes_get(&world->posed, scene, object->mesh) : NULL,
            .at_rest = map,
            .scale = {vec3_length(map.x), vec3_length(map.y), vec3_length(map.z)}};
        instance->summary =
            (InstanceSummary){object->shape, object->material, flags_of(scene, instance), extent_of(instance)};
        world->has_translucency |= instance->summary.flags & INSTANCE_PASSES_LIGHT;
        const Deformer *deformer = instance->mesh ? instance->mesh->deformer : NULL;
        instances[i] =
            (BvhInstance){.shape = object->shape,
                          .moves = transform.moves || (deformer && deformer_moves(deformer, scene->contents.clip)),
                          .mesh = instance->mesh ? &world->blases[object->mesh] : NULL,
                          .to_world = map,
                          .params = object->params};
        world->moves |= instances[i].moves;
    }
}

static bool combine_solids(TraceScene *world, BvhInstance *instances) {
    if (!csg_trees_build(world->scene, instances, &world->arena))
        return false;
    for (size_t i = 0; i < world->scene->contents.objects.count; i++)
        world->instances[i].summary.flags |=
            (instances[i].csg ? INSTANCE_IS_COMBINED : 0) | (instances[i].is_subtracted ? INSTANCE_IS_SUBTRACTED : 0);
    return true;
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
        instance->summary.flags |= INSTANCE_HAS_SHEETS;
    }
    return last_with_mesh;
}

/* If memory runs out in these two, the arena says so. */
static void prepare_materials(TraceScene *world) {
    const Scene *scene = world->scene;
    world->materials = ARENA_ARRAY(&world->arena, MaterialTraits, scene->materials.count);
    unsigned features = 0;
    for (size_t i = 0; world->materials && i < scene->materials.count; i++) {
        world->materials[i] = material_traits(scene, &scene->materials.items[i]);
        features |= world->materials[i].features;
    }
    world->albedos = features & FEATURE_ROUGH ? ARENA_ARRAY(&world->arena, AlbedoTable, 1) : NULL;
    if (world->albedos)
        world->shader->fill_albedos(world->albedos, features & FEATURE_LAYERS);
}

static void prepare_sky(TraceScene *world) {
    const SkySource source = {&world->scene->sky, world->noise, world->shader};
    world->environment = environment_distribution_create(source, &world->arena);
    world->blurred_sky = world->albedos ? ARENA_ARRAY(&world->arena, BlurredSky, 1) : NULL;
    world->sky_irradiance = sky_integrate(source, world->blurred_sky);
    world->bounced_light = rgb_grey(0);
}

bool trace_scene_refresh(TraceScene *world, Pool *pool, Error *error) {
    const Contents *contents = &world->scene->contents;
    Arena *arena = &world->arena;
    arena_free(arena);
    BvhInstance *instances = ARENA_ARRAY(arena, BvhInstance, contents->objects.count);
    world->instances = ARENA_ARRAY(arena, Instance, contents->objects.count);
    world->groups = ARENA_ARRAY(arena, WorldTransform, contents->groups.count);
    prepare_materials(world);
    prepare_sky(world);
    if (arena->failed)
        return FAIL_MEMORY(error);
    world->moves = world->has_translucency = false;
    world->exposure = 1;
    group_transforms(contents, 0, false, world->groups);
    posed_meshes_update(&world->posed, world->scene, 0, false, world->blases, pool);
    create_instances(world, instances);
    if (!find_sheets(world) || !combine_solids(world, instances) ||
        !tlas_init(&world->tlas, instances, contents->objects.count, arena))
        return FAIL_MEMORY(error);
    tlas_build(&world->tlas, TLAS_STATIC, pool);
    tlas_build(&world->tlas, TLAS_DYNAMIC, pool);
    return (emitters_gather(world) && scene_lights_init(world)) || FAIL_MEMORY(error);
}

static bool build_blas(const Mesh *mesh, Pool *pool, const Progress *progress, Arena *arena, Blas *tree_out) {
    const Primitives elements = {mesh->positions.items, mesh->triangles.items, mesh_element_count(mesh),
                                 mesh->radii.items};
    const SplatSet splats = {mesh->positions.items, mesh->splats.shapes.items, mesh->splats.harmonics.items,
                             mesh->splats.degree, mesh->splats.shapes.count};
    if (mesh_is_splats(mesh))
        return blas_build_splats(splats, pool, progress, arena, tree_out);
    return mesh->is_in_kd_order && elements.count >= CLOUD_LEAF_POINTS
               ? blas_build_large_cloud(elements, pool, arena, tree_out)
               : blas_build(elements, pool, progress, arena, tree_out);
}

bool trace_scene_init(TraceScene *world, const Scene *scene, const Kernel *kernel, Pool *pool, Progress *progress,
                      Error *error) {
    *world = (TraceScene){.scene = scene, .kernel = kernel, .shader = shader_find(kernel->kind)};
    world->blases = ARENA_ARRAY(&world->lasting, Blas, scene->meshes.count);
    world->noise = ARENA_ARRAY(&world->lasting, Noise, 1);
    if (world->lasting.failed || !posed_meshes_init(&world->posed, scene, &world->lasting))
        return FAIL_MEMORY(error);
    noise_init(world->noise);
    for (size_t i = 0; i < scene->meshes.count; i++) {
        if (!progress_report(progress, "building the tree", i > 0 ? (double)i / (double)scene->meshes.count : -1))
            return FAIL_CANCELLED(error);
        if (!build_blas(&scene->meshes.items[i], pool, progress, &world->lasting, &world->blases[i]))
            return progress_is_cancelled(progress) ? FAIL_CANCELLED(error) : FAIL_MEMORY(error);
    }
    return trace_scene_refresh(world, pool, error);
}

void trace_scene_free(TraceScene *world) {
    arena_free(&world->arena);
    arena_free(&world->lasting);
    *world = (TraceScene){0};
}
