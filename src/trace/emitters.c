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
static float growth_at_rest(const Actor *actor, Vec3 local_normal) {
    if (actor->mesh || actor->object->shape == SHAPE_QUAD)
        return vec3_length(mapped_area(&actor->at_rest, local_normal));
    const Vec3 scale = actor->scale;
    return (scale.x * scale.y + scale.y * scale.z + scale.z * scale.x) / 3;
}

static float power_of(const Stage *stage, uint32_t instance, uint32_t triangle) {
    const Actor *actor = &stage->actors[instance];
    const float luminance = mean_luminance(stage->scene, stage_material_at(stage, instance, triangle));
    if (luminance == 0 || !actor->mesh)
        return luminance * UNIT_AREAS[actor->mesh ? 0 : actor->object->shape] * growth_at_rest(actor, vec3(0, 0, 1));
    Vec3 corners[3];
    mesh_corners(actor->mesh, triangle, corners);
    return luminance * growth_at_rest(actor, triangle_cross(corners)) / 2;
}

static bool may_glow(const Stage *stage, const Actor *actor) {
    const Object *object = actor->object;
    const Material *materials = stage->scene->materials.items;
    bool glows = float4_max3(materials[object->material].emit) > 0;
    for (uint32_t i = 0; object->piece_of && i < object->piece_count; i++)
        glows |= float4_max3(materials[object->pieces[i].material].emit) > 0;
    return glows && !materials[object->material].is_bulb && object->shape != SHAPE_PLANE &&
           !(actor->mesh && mesh_is_cloud(actor->mesh));
}

/* Counts them, and writes them too if there is a place for them. Returns their power. */
static double list_emitters(Stage *stage, double total_power) {
    Emitters *emitters = &stage->emitters;
    double power = 0;
    emitters->count = 0;
    for (uint32_t instance = 0; instance < stage->world.instance_count; instance++) {
        Actor *actor = &stage->actors[instance];
        const size_t elements = actor->mesh ? actor->mesh->triangles.count : 1;
        actor->is_emitter = emitters->count < MAX_EMITTERS && may_glow(stage, actor);
        for (uint32_t triangle = 0; actor->is_emitter && triangle < elements; triangle++) {
            const float own = power_of(stage, instance, triangle);
            if (!(own > 0 && own < 1e30F))
                continue;
            if (emitters->items)
                emitters->items[emitters->count] = (Emitter){instance, triangle, (float)(power / total_power)};
            emitters->count++;
            power += (double)own;
        }
    }
    return power;
}

bool emitters_gather(Stage *stage) {
    stage->emitters = (Emitters){0};
    const double power = list_emitters(stage, 0);
    stage->emitters.items = ARENA_ARRAY(&stage->arena, Emitter, stage->emitters.count);
    stage->emitters.power = (float)list_emitters(stage, power);
    return stage->emitters.items;
}

float emitters_density(const Stage *stage, const Surface *surface) {
    if (!surface->actor->is_emitter || stage->emitters.count == 0)
        return 0;
    const Affine *map = &surface->instance->to_world;
    const Vec3 local_normal = vec3_normalize(affine_covector(map, surface->normal));
    const float shrinkage = growth_at_rest(surface->actor, local_normal) / vec3_length(mapped_area(map, local_normal));
    return mean_luminance(stage->scene, surface->material) * shrinkage / stage->emitters.power;
}

typedef struct Spot {
    Vec3 point, normal;
} Spot;

/* Evenly over a unit shape. */
static Spot spot_on_shape(Shape shape, Vec2 at) {
    const float sixths = 6 * at.x;
    const int sixth = min_i((int)sixths, 5);
    const float rest = sixths - (float)sixth;
    const float side = sixth % 2 ? 1 : -1;
    const Vec3 ring = {cosf(2 * PI * at.y), 0, sinf(2 * PI * at.y)};
    switch (shape) {
    case SHAPE_QUAD: return (Spot){{at.x, at.y, 0}, {0, 0, 1}};
    case SHAPE_BOX: {
        const float c[5] = {2 * rest - 1, 2 * at.y - 1, side, 2 * rest - 1, 2 * at.y - 1};
        const float n[5] = {0, 0, side, 0, 0};
        const int k = sixth / 2;
        return (Spot){{c[k], c[k + 1], c[k + 2]}, {n[k], n[k + 1], n[k + 2]}};
    }
    case SHAPE_CYLINDER:
        return sixth < 2 ? (Spot){vec3_along(vec3(0, side, 0), ring, sqrtf(rest)), {0, side, 0}}
                         : (Spot){{ring.x, sixths / 2 - 2, ring.z}, ring};
    default: return (Spot){even_on_sphere(at), even_on_sphere(at)};
    }
}

static const Emitter *find_emitter(const Emitters *emitters, float pick) {
    size_t low = 0;
    for (size_t high = emitters->count; high - low > 1;) {
        const size_t middle = (low + high) / 2;
        *(emitters->items[middle].power_below <= pick ? &low : &high) = middle;
    }
    return &emitters->items[low];
}

static Glow glow_on(const Stage *stage, const Emitter *emitter, Vec2 at) {
    if (stage->hides_movers && stage->world.instances[emitter->instance].moves)
        return (Glow){0};
    const Actor *actor = &stage->actors[emitter->instance];
    const Affine *map = &stage->world.instances[emitter->instance].to_world;
    const float root = sqrtf(at.x);
    Glow glow = {.hit = {emitter->instance, 0, emitter->triangle, root * (1 - at.y), root * at.y}};
    Spot spot;
    if (actor->mesh) {
        Vec3 corners[3];
        mesh_corners(actor->mesh, emitter->triangle, corners);
        spot = (Spot){vec3_lerp(corners[0], vec3_lerp(corners[1], corners[2], at.y), root), triangle_cross(corners)};
    } else {
        spot = spot_on_shape(actor->object->shape, at);
    }
    glow.position = affine_point(map, spot.point);
    Surface surface;
    const Vec3 outward =
        vec3_normalize(affine_covector(&stage->world.instances[emitter->instance].to_local, spot.normal));
    surface_at(stage, &(Ray){glow.position, vec3_scale(outward, -1), 0}, glow.hit, &surface);
    glow.normal = outward;
    glow.radiance = finish_at(stage, &surface, vec3_scale(outward, -1), 0).emit;
    glow.density = emitters_density(stage, &surface);
    glow.clearance = 2 * surface.clearance;
    glow.sides = surface.material->one_sided || surface.material->glows_forward ? 1 : 2;
    return glow;
}

Glow emitters_pick(const Stage *stage, float pick, Vec2 at) {
    return glow_on(stage, find_emitter(&stage->emitters, pick), at);
}

Glow emitters_pick_evenly(const Stage *stage, Vec2 at) {
    const Emitters *emitters = &stage->emitters;
    const Emitter *emitter = find_emitter(emitters, at.x);
    const float above = emitter + 1 < emitters->items + emitters->count ? emitter[1].power_below : 1;
    return glow_on(stage, emitter,
                   (Vec2){saturate((at.x - emitter->power_below) / (above - emitter->power_below)), at.y});
}
