#include "bake/photon_source.h"

#include "bake/focus.h"
#include "trace/light_sample.h"
#include "trace/sampling.h"
#include "trace/scatter.h"

enum { PILOT_PHOTONS = 256, MOST_ELEMENTS_SEARCHED = 1 << 24, MOST_SUBMESHES_SEARCHED = 64 };

static const float PLANE_REACH = 3; /* radii of the focus; what a plane mirrors from beyond them is lost */

static bool may_make_caustics(const Material *material) {
    const bool mirrors = material->coat.reflectance > 0 || material->metal > 0 || float4_max3(material->reflect) > 0;
    return material->glass > 0 ||
           (mirrors && (makes_caustics(material->roughness, false) || material->maps[MAP_METAL]));
}

static Focus ball_round(Focus a, Focus b) {
    const float gap = vec3_length(vec3_sub(b.center, a.center));
    if (gap + min_f(a.radius, b.radius) <= max_f(a.radius, b.radius))
        return a.radius > b.radius ? a : b;
    const float radius = (gap + a.radius + b.radius) / 2;
    return (Focus){vec3_lerp(a.center, b.center, (radius - a.radius) / gap), radius};
}

static void add_target(PhotonSource *source, Focus ball) {
    if (!(ball.radius > 0 && ball.radius < 1e15F))
        return;
    if (source->target_count < PHOTON_MAX_TARGETS) {
        source->targets[source->target_count++] = ball;
        return;
    }
    Focus *best = source->targets;
    for (Focus *target = best + 1; target < source->targets + PHOTON_MAX_TARGETS; target++)
        if (ball_round(*target, ball).radius < ball_round(*best, ball).radius)
            best = target;
    *best = ball_round(*best, ball);
}

static Focus ball_of(Bounds box) {
    return (Focus){bounds_center(box), vec3_length(bounds_size(box)) / 2};
}

/* One file may hold both a room and the glass in it. */
static void add_submeshes(PhotonSource *source, const Instance *instance, const BvhInstance *placed) {
    const Object *object = instance->object;
    Bounds boxes[MOST_SUBMESHES_SEARCHED];
    for (size_t i = 0; i < MOST_SUBMESHES_SEARCHED; i++)
        boxes[i] = bounds_empty();
    for (size_t element = 0; element < mesh_element_count(instance->mesh); element++) {
        Bounds *box = &boxes[object->submesh_of[element] % MOST_SUBMESHES_SEARCHED];
        if (may_make_caustics(&source->world->scene->materials.items[object_material_at(object, element)]))
            *box = bounds_union(*box, element_bounds(placed, instance->mesh, element));
    }
    for (size_t i = 0; i < MOST_SUBMESHES_SEARCHED; i++)
        add_target(source, ball_of(boxes[i]));
}

static Focus ball_on_plane(const BvhInstance *plane, Focus focus) {
    Vec3 foot = affine_point(&plane->to_local, focus.center);
    foot.y = 0;
    return (Focus){affine_point(&plane->to_world, foot), PLANE_REACH * focus.radius};
}

static void find_targets(PhotonSource *source, Focus focus) {
    const TraceScene *world = source->world;
    Focus all = focus;
    size_t searched = 0;
    for (uint32_t i = 0; i < world->tlas.instance_count; i++) {
        const BvhInstance *placed = &world->tlas.instances[i];
        const Instance *instance = &world->instances[i];
        if (!instance_is_static(placed))
            continue;
        Focus ball = placed->shape == SHAPE_PLANE ? ball_on_plane(placed, focus) : ball_of(instance_bounds(placed));
        if (placed->shape == SHAPE_SPHERE)
            ball.radius = min_f(ball.radius, 1.01F * vec3_max_abs(instance->scale));
        all = ball_round(all, ball);
        const bool has_submeshes = instance->mesh && instance->object->submesh_of;
        if (has_submeshes && (searched += mesh_element_count(instance->mesh)) <= MOST_ELEMENTS_SEARCHED)
            add_submeshes(source, instance, placed);
        else if (has_submeshes || may_make_caustics(trace_scene_material_at(world, i, 0)))
            add_target(source, ball);
    }
    source->far = 2 * min_f(all.radius, 100 * focus.radius);
}

/* Picks an index in proportion to its share, and stretches what is left of `chance` back over [0, 1). */
static size_t pick(const float *lobes, size_t count, float total, float *chance) {
    float left = *chance * total;
    size_t last = 0;
    for (size_t i = 0; i < count && left >= 0; left -= lobes[i++])
        if (lobes[i] > 0) {
            last = i;
            *chance = min_f(left / lobes[i], 1 - 0x1p-24F);
        }
    return last;
}

/* A target gets photons in proportion to its width and not its area: a small one makes the sharper caustic. */
static Photon from_point(const PhotonSource *source, Vec3 origin, Vec2 at) {
    Vec3 axes[PHOTON_MAX_TARGETS] = {0};
    float depths[PHOTON_MAX_TARGETS] = {0}; /* of each one's cap on the sphere of directions */
    float lobes[PHOTON_MAX_TARGETS] = {0};
    float total = 0;
    for (size_t i = 0; i < source->target_count; i++) {
        const Vec3 offset = vec3_sub(source->targets[i].center, origin);
        const float sine2 = square(source->targets[i].radius) / vec3_dot(offset, offset);
        axes[i] = sine2 < 1 ? vec3_normalize(offset) : vec3(0, 1, 0);
        depths[i] = sine2 < 1 ? sine2 / (1 + sqrtf(1 - sine2)) : 2;
        total += lobes[i] = sqrtf(depths[i]);
    }
    const size_t chosen = pick(lobes, source->target_count, total, &at.x);
    const float depth = at.x * depths[chosen];
    const Vec3 direction = vec3_about(axes[chosen], sqrtf(depth * (2 - depth)), 1 - depth, at.y);
    float pdf = 0;
    for (size_t i = 0; i < source->target_count; i++)
        if (i == chosen || 1 - vec3_dot(direction, axes[i]) <= depths[i])
            pdf += lobes[i] / (total * 2 * PI * depths[i]);
    return (Photon){{origin, direction, RAY_T_MAX}, rgb_grey(1 / pdf)};
}

static Photon from_afar(const PhotonSource *source, Vec3 direction, Vec2 at) {
    float lobes[PHOTON_MAX_TARGETS] = {0};
    float total = 0;
    for (size_t i = 0; i < source->target_count; i++)
        total += lobes[i] = source->targets[i].radius;
    const size_t chosen = pick(lobes, source->target_count, total, &at.x);
    const Vec3 through =
        vec3_add(source->targets[chosen].center, vec3_about(direction, lobes[chosen] * sqrtf(at.x), 0, at.y));
    float pdf = 0;
    for (size_t i = 0; i < source->target_count; i++)
        if (i == chosen || vec3_length(vec3_cross(vec3_sub(source->targets[i].center, through), direction)) <= lobes[i])
            pdf += 1 / (total * PI * lobes[i]);
    return (Photon){{vec3_along(through, direction, -source->far), direction, RAY_T_MAX}, rgb_grey(1 / pdf)};
}

static Photon from_emitters(const PhotonSource *source, Vec2 on_lamp, Vec2 at) {
    const EmitterPoint emitter = emitters_sample_2d(source->world, on_lamp);
    Photon photon = from_point(source, emitter.position, at);
    const float cosine = vec3_dot(emitter.normal, photon.ray.direction);
    photon.ray.origin = vec3_along(emitter.position, emitter.normal, copysignf(emitter.ray_epsilon, cosine));
    photon.power *= emitter.pdf > 0 && (cosine > 0 || emitter.sides == 2)
                        ? emitter.radiance * (fabsf(cosine) / (PI * emitter.pdf))
                        : rgb_grey(0);
    return photon;
}

static Photon from_source(const PhotonSource *source, size_t which, Vec2 on_lamp, Vec2 at) {
    const TraceScene *world = source->world;
    if (which == world->own_light_count)
        return world->emitters.count > 0 ? from_emitters(source, on_lamp, at) : (Photon){0};
    if (which > world->own_light_count) {
        if (world->environment.rows == 0)
            return (Photon){0};
        const LightSample sky = sample_environment(world, on_lamp, vec3_splat(0));
        const Photon photon = from_afar(source, vec3_scale(sky.ray.direction, -1), at);
        return (Photon){photon.ray, photon.power * sky.light * environment_mis_weight(sky.pdf)};
    }
    const Light *light = &world->lights[which];
    Photon photon =
        light->kind == LIGHT_SUN ? from_afar(source, light->direction, at) : from_point(source, light->position, at);
    if (light->kind != LIGHT_SUN) /* past its bulb */
        photon.ray.origin = vec3_along(photon.ray.origin, photon.ray.direction, 1.001F * light->radius);
    photon.power *= light->color;
    return photon;
}

void photon_source_init(PhotonSource *source, const TraceScene *world, Focus focus) {
    *source = (PhotonSource){.world = world};
    find_targets(source, focus);
    float total = 0;
    for (size_t which = 0; source->target_count > 0 && which < world->own_light_count + 2; which++) {
        for (uint32_t i = 0; i < PILOT_PHOTONS; i++) {
            SobolSequence sequence = {.index = i};
            const Vec2 at = sobol_next_2d(&sequence);
            source->chances[which] +=
                max_f(rgb_luminance(from_source(source, which, sobol_next_2d(&sequence), at).power), 0);
        }
        total += source->chances[which];
    }
    source->has_work = total > 0 && isfinite(total);
    for (size_t which = 0; source->has_work && which < world->own_light_count + 2; which++)
        source->chances[which] /= total;
}

Photon photon_emit(const PhotonSource *source, SobolSequence *sequence) {
    Vec2 at = sobol_next_2d(sequence);
    const size_t which = pick(source->chances, source->world->own_light_count + 2, 1, &at.x);
    Photon photon = from_source(source, which, sobol_next_2d(sequence), at);
    photon.power /= source->chances[which];
    return photon;
}
