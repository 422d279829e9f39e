#include "trace/emitters.h"

#include "base/random.h"
#include "trace/texture.h"

enum { MAX_EMITTERS = 1 << 22 }; /* objects beyond it still glow, but are found only by chance */

static const float UNIT_AREAS[] = {
    [SHAPE_SPHERE] = 4 * PI, [SHAPE_QUAD] = 1, [SHAPE_BOX] = 24, [SHAPE_CYLINDER] = 6 * PI};

static float mean_luminance(const Scene *scene, const Material *material) {
    const Texture *map = material->maps[MAP_EMIT];
    const Mipmap *image = map ? &scene->images.items[map->image].mipmap : NULL;
    return rgb_luminance(image ? material->emit * mipmap_sample(image, image->level_count - 1, 0, 0) : material->emit);
}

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
    const float luminance = mean_luminance(world->scene, trace_scene_material_at(world, index, triangle));
    if (luminance == 0 || !instance->mesh)
        return luminance * UNIT_AREAS[instance->mesh ? 0 : instance->object->shape] *
               growth_at_rest(instance, vec3(0, 0, 1));
    Vec3 corners[3];
    mesh_corners(instance->mesh, triangle, corners);
    return luminance * growth_at_rest(instance, triangle_cross(corners)) / 2;
}

static bool may_glow(const TraceScene *world, const Instance *instance) {
    const Object *object = instance->object;
    const Material *materials = world->scene->materials.items;
    bool glows = float4_max3(materials[object->material].emit) > 0;
    for (uint32_t i = 0; object->submesh_of && i < object->submesh_count; i++)
        glows |= float4_max3(materials[object->submeshes[i].material].emit) > 0;
    return glows && !materials[object->material].is_bulb && object->shape != SHAPE_PLANE &&
           !(instance->mesh && mesh_is_cloud(instance->mesh));
}

/* Counts them, and writes them too if there is a place for them. Returns their power. */
static double list_emitters(TraceScene *world, double total_power) {
    Emitters *emitters = &world->emitters;
    double power = 0;
    emitters->count = 0;
    for (uint32_t index = 0; index < world->tlas.instance_count; index++) {
        Instance *instance = &world->instances[index];
        const size_t elements = instance->mesh ? instance->mesh->triangles.count : 1;
        instance->is_emitter = emitters->count < MAX_EMITTERS && may_glow(world, instance);
        for (uint32_t triangle = 0; instance->is_emitter && triangle < elements; triangle++) {
            const float own = power_of(world, index, triangle);
            if (!(own > 0 && own < 1e30F))
                continue;
            if (emitters->items)
                emitters->items[emitters->count] = (Emitter){index, triangle, (float)(power / total_power)};
            emitters->count++;
            power += (double)own;
        }
    }
    return power;
}

bool emitters_gather(TraceScene *world) {
    world->emitters = (Emitters){0};
    const double power = list_emitters(world, 0);
    world->emitters.items = ARENA_ARRAY(&world->arena, Emitter, world->emitters.count);
    world->emitters.power = (float)list_emitters(world, power);
    return world->emitters.items;
}

float emitters_pdf(const TraceScene *world, const Surface *surface) {
    if (!surface->instance->is_emitter || world->emitters.count == 0)
        return 0;
    const Affine *map = &surface->placed->to_world;
    const Vec3 local_normal = vec3_normalize(affine_covector(map, surface->normal));
    const float shrinkage =
        growth_at_rest(surface->instance, local_normal) / vec3_length(mapped_area(map, local_normal));
    return mean_luminance(world->scene, surface->material) * shrinkage / world->emitters.power;
}

typedef struct ShapePoint {
    Vec3 point, normal;
} ShapePoint;

/* Evenly over a unit shape. */
static ShapePoint spot_on_shape(Shape shape, Vec2 at) {
    const float sixths = 6 * at.x;
    const int sixth = min_i((int)sixths, 5);
    const float rest = sixths - (float)sixth;
    const float side = sixth % 2 ? 1 : -1;
    const Vec3 ring = {cosf(2 * PI * at.y), 0, sinf(2 * PI * at.y)};
    switch (shape) {
    case SHAPE_QUAD: return (ShapePoint){{at.x, at.y, 0}, {0, 0, 1}};
    case SHAPE_BOX: {
        const float c[5] = {2 * rest - 1, 2 * at.y - 1, side, 2 * rest - 1, 2 * at.y - 1};
        const float n[5] = {0, 0, side, 0, 0};
        const int k = sixth / 2;
        return (ShapePoint){{c[k], c[k + 1], c[k + 2]}, {n[k], n[k + 1], n[k + 2]}};
    }
    case SHAPE_CYLINDER:
        return sixth < 2 ? (ShapePoint){vec3_along(vec3(0, side, 0), ring, sqrtf(rest)), {0, side, 0}}
                         : (ShapePoint){{ring.x, sixths / 2 - 2, ring.z}, ring};
    default: return (ShapePoint){sample_uniform_sphere(at), sample_uniform_sphere(at)};
    }
}

static const Emitter *find_emitter(const Emitters *emitters, float pick) {
    size_t low = 0;
    for (size_t high = emitters->count; high - low > 1;) {
        const size_t middle = (low + high) / 2;
        *(emitters->items[middle].power_cdf <= pick ? &low : &high) = middle;
    }
    return &emitters->items[low];
}

static EmitterPoint emitter_point_on(const TraceScene *world, const Emitter *emitter, Vec2 at) {
    if (world->is_static_only && world->tlas.instances[emitter->instance].moves)
        return (EmitterPoint){0};
    const Instance *instance = &world->instances[emitter->instance];
    const Affine *map = &world->tlas.instances[emitter->instance].to_world;
    const float root = sqrtf(at.x);
    EmitterPoint glow = {.hit = {emitter->instance, 0, emitter->triangle, root * (1 - at.y), root * at.y}};
    ShapePoint spot;
    if (instance->mesh) {
        Vec3 corners[3];
        mesh_corners(instance->mesh, emitter->triangle, corners);
        spot =
            (ShapePoint){vec3_lerp(corners[0], vec3_lerp(corners[1], corners[2], at.y), root), triangle_cross(corners)};
    } else {
        spot = spot_on_shape(instance->object->shape, at);
    }
    glow.position = affine_point(map, spot.point);
    Surface surface;
    const Vec3 outward =
        vec3_normalize(affine_covector(&world->tlas.instances[emitter->instance].to_local, spot.normal));
    surface_at(world, &(Ray){glow.position, vec3_scale(outward, -1), 0}, glow.hit, &surface);
    glow.normal = outward;
    glow.radiance = material_params_at(world, &surface, vec3_scale(outward, -1), 0).emit;
    glow.pdf = emitters_pdf(world, &surface);
    glow.ray_epsilon = 2 * surface.ray_epsilon;
    glow.sides = surface.material->one_sided || surface.material->glows_forward ? 1 : 2;
    return glow;
}

EmitterPoint emitters_sample(const TraceScene *world, float pick, Vec2 at) {
    return emitter_point_on(world, find_emitter(&world->emitters, pick), at);
}

EmitterPoint emitters_sample_2d(const TraceScene *world, Vec2 at) {
    const Emitters *emitters = &world->emitters;
    const Emitter *emitter = find_emitter(emitters, at.x);
    const float above = emitter + 1 < emitters->items + emitters->count ? emitter[1].power_cdf : 1;
    return emitter_point_on(world, emitter,
                            (Vec2){saturate((at.x - emitter->power_cdf) / (above - emitter->power_cdf)), at.y});
}
