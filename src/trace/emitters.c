#include "trace/emitters.h"

#include "trace/curved_shapes.h"

enum { MAX_EMITTERS = 1 << 22 }; /* objects beyond it still glow, but are found only by chance */

/* 0 for a shape that no points are picked on. */
static const float UNIT_AREAS[SHAPE_COUNT] = {[SHAPE_SPHERE] = 4 * PI,
                                              [SHAPE_QUAD] = 1,
                                              [SHAPE_BOX] = 24,
                                              [SHAPE_CYLINDER] = 6 * PI,
                                              [SHAPE_TORUS] = CURVED_NOMINAL_AREA,
                                              [SHAPE_CONE] = CURVED_NOMINAL_AREA,
                                              [SHAPE_ROUNDED_BOX] = CURVED_NOMINAL_AREA};

/* How a map scales the area of a surface, as the length of what becomes of its normal. */
static Vec3 mapped_area(const Affine *map, Vec3 normal) {
    const Affine cofactors = {
        .x = vec3_cross(map->y, map->z), .y = vec3_cross(map->z, map->x), .z = vec3_cross(map->x, map->y)};
    return affine_vector(&cofactors, normal);
}

/* Exact for what is flat. A solid is given the mean of its three axes. */
static float growth_at_rest(const Instance *instance, Vec3 local_normal) {
    if (instance->mesh || instance->object->shape == SHAPE_QUAD)
        return vec3_length(mapped_area(&instance->at_rest, local_normal));
    const Vec3 scale = instance->scale;
    return (scale.x * scale.y + scale.y * scale.z + scale.z * scale.x) / 3;
}

static float power_of(const TraceScene *world, uint32_t index, uint32_t triangle) {
    const Instance *instance = &world->instances[index];
    const float luminance = world->materials[object_material_at(instance->object, triangle)].emitted_luminance;
    if (luminance == 0 || !instance->mesh)
        return luminance * UNIT_AREAS[instance->mesh ? 0 : instance->object->shape] *
               growth_at_rest(instance, vec3(0, 0, 1));
    Vec3 corners[3];
    mesh_corners(instance->mesh, triangle, corners);
    return luminance * growth_at_rest(instance, triangle_cross(corners)) / 2;
}

static bool may_glow(const TraceScene *world, uint32_t index) {
    const Instance *instance = &world->instances[index];
    const Object *object = instance->object;
    const bool has_area = instance->mesh ? !mesh_is_cloud(instance->mesh) : UNIT_AREAS[object->shape] > 0;
    bool glows = world->materials[object->material].emitted_luminance > 0;
    for (uint32_t i = 0; object->submesh_of && i < object->submesh_count; i++)
        glows |= world->materials[object->submeshes[i].material].emitted_luminance > 0;
    return glows && has_area && !world->scene->materials.items[object->material].is_bulb;
}

static uint32_t flags_of(const TraceScene *world, uint32_t index, uint32_t triangle) {
    const BvhInstance *placed = &world->tlas.instances[index];
    const Material *material = trace_scene_material_at(world, index, triangle);
    return placed->shape | (placed->moves ? EMITTER_MOVES : 0) |
           (material->one_sided || material->glows_forward ? 0 : EMITTER_IS_TWO_SIDED);
}

/* Counts them, and writes them too if there is a place for them. Returns their power. */
static double list_emitters(TraceScene *world, double total_power) {
    Emitters *emitters = &world->emitters;
    double power = 0;
    emitters->count = 0;
    for (uint32_t index = 0; index < world->tlas.instance_count; index++) {
        Instance *instance = &world->instances[index];
        const size_t elements = instance->mesh ? instance->mesh->triangles.count : 1;
        if (emitters->count >= MAX_EMITTERS || !may_glow(world, index))
            continue;
        instance->summary.flags |= INSTANCE_IS_EMITTER;
        for (uint32_t triangle = 0; triangle < elements; triangle++) {
            const float own = power_of(world, index, triangle);
            if (!(own > 0 && own < 1e30F))
                continue;
            if (emitters->items)
                emitters->items[emitters->count] =
                    (Emitter){index, triangle, (float)(power / total_power), flags_of(world, index, triangle)};
            emitters->moves |= world->tlas.instances[index].moves;
            emitters->count++;
            power += (double)own;
        }
    }
    return power;
}

bool emitters_gather(TraceScene *world) {
    world->emitters = (Emitters){0};
    const double power = list_emitters(world, 0);
    world->emitters.items = ARENA_ARRAY(&world->arena, Emitter, world->emitters.count + 1);
    if (!world->emitters.items)
        return false;
    world->emitters.power = (float)list_emitters(world, power);
    world->emitters.items[world->emitters.count].power_cdf = 1;
    return true;
}
