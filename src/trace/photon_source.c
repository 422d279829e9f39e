#include "trace/photon_source.h"

#include "trace/instance_bounds.h"
#include "trace/light.h"
#include "trace/shader.h"

enum { PILOT_PHOTONS = 256, MOST_ELEMENTS_SEARCHED = 1 << 24, MOST_SUBMESHES_SEARCHED = 64 };

static const float PLANE_REACH = 3; /* radii of the focus; what a plane mirrors from beyond them is lost */

/* For a batch of photons: where each is aimed, and where it would start on the emitters or in the sky. */
typedef struct PhotonStarts {
    Vec2 aims[PILOT_PHOTONS];
    EmitterPoint emitters[PILOT_PHOTONS];
    SkySample sky[PILOT_PHOTONS];
} PhotonStarts;

/* `across` from the axis and `along` it, turned by a share of a circle. */
static Vec3 vec3_about(Vec3 axis, float across, float along, float turn) {
    const Vec3 first = vec3_perpendicular(axis);
    const Vec3 ring = vec3_along(vec3_scale(first, cosf(2 * PI * turn)), vec3_cross(axis, first), sinf(2 * PI * turn));
    return vec3_along(vec3_scale(axis, along), ring, across);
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

/* Each submesh is a target of its own, since one mesh may hold both a room and the glass in it. */
static void add_submeshes(PhotonSource *source, const Instance *instance, const BvhInstance *placed) {
    const Object *object = instance->object;
    Bounds boxes[MOST_SUBMESHES_SEARCHED];
    for (size_t i = 0; i < MOST_SUBMESHES_SEARCHED; i++)
        boxes[i] = bounds_empty();
    for (size_t element = 0; element < mesh_element_count(instance->mesh); element++) {
        Bounds *box = &boxes[object->submesh_of[element] % MOST_SUBMESHES_SEARCHED];
        if (material_may_make_caustics(&source->world->scene->materials.items[object_material_at(object, element)]))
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
        Affine inverse;
        if ((world->is_static_only && placed->moves) || !affine_invert(&placed->to_world, &inverse) ||
            (placed->csg && csg_is_empty(placed->csg)))
            continue;
        Focus ball = instance_is_endless(placed) ? ball_on_plane(placed, focus) : ball_of(instance_bounds(placed));
        if (placed->shape == SHAPE_SPHERE && !placed->csg)
            ball.radius = min_f(ball.radius, 1.01F * vec3_max_abs(instance->scale));
        all = ball_round(all, ball);
        const bool has_submeshes = instance->mesh && instance->object->submesh_of;
        if (has_submeshes && (searched += mesh_element_count(instance->mesh)) <= MOST_ELEMENTS_SEARCHED)
            add_submeshes(source, instance, placed);
        else if (has_submeshes || material_may_make_caustics(trace_scene_material_at(world, i, 0)))
            add_target(source, ball);
    }
    source->far = 2 * min_f(all.radius, 100 * focus.radius);
}

/* Picks an index in proportion to its share, and stretches what is left of `chance` back over [0, 1). */
static size_t pick(const float *shares, size_t count, float total, float *chance) {
    float left = *chance * total;
    size_t last = 0;
    for (size_t i = 0; i < count && left >= 0; left -= shares[i++])
        if (shares[i] > 0) {
            last = i;
            *chance = min_f(left / shares[i], 1 - 0x1p-24F);
        }
    return last;
}

/* A target gets photons in proportion to its width and not its area: a small one makes the sharper caustic. */
static Photon from_point(const PhotonSource *source, Vec3 origin, Vec2 at) {
    Vec3 axes[PHOTON_MAX_TARGETS] = {0};
    float depths[PHOTON_MAX_TARGETS] = {0}; /* of each one's cap on the sphere of directions */
    float shares[PHOTON_MAX_TARGETS] = {0};
    float total = 0;
    for (size_t i = 0; i < source->target_count; i++) {
        const Vec3 offset = vec3_sub(source->targets[i].center, origin);
        const float sine2 = square(source->targets[i].radius) / vec3_dot(offset, offset);
        axes[i] = sine2 < 1 ? vec3_normalize(offset) : vec3(0, 1, 0);
        depths[i] = sine2 < 1 ? sine2 / (1 + sqrtf(1 - sine2)) : 2;
        total += shares[i] = sqrtf(depths[i]);
    }
    const size_t chosen = pick(shares, source->target_count, total, &at.x);
    const float depth = at.x * depths[chosen];
    const Vec3 direction = vec3_about(axes[chosen], sqrtf(depth * (2 - depth)), 1 - depth, at.y);
    float pdf = 0;
    for (size_t i = 0; i < source->target_count; i++)
        if (i == chosen || 1 - vec3_dot(direction, axes[i]) <= depths[i])
            pdf += shares[i] / (total * 2 * PI * depths[i]);
    return (Photon){{origin, direction, RAY_T_MAX}, rgb_grey(1 / pdf)};
}

static Photon from_afar(const PhotonSource *source, Vec3 direction, Vec2 at) {
    float shares[PHOTON_MAX_TARGETS] = {0};
    float total = 0;
    for (size_t i = 0; i < source->target_count; i++)
        total += shares[i] = source->targets[i].radius;
    const size_t chosen = pick(shares, source->target_count, total, &at.x);
    const Vec3 through =
        vec3_add(source->targets[chosen].center, vec3_about(direction, shares[chosen] * sqrtf(at.x), 0, at.y));
    float pdf = 0;
    for (size_t i = 0; i < source->target_count; i++)
        if (i == chosen ||
            vec3_length(vec3_cross(vec3_sub(source->targets[i].center, through), direction)) <= shares[i])
            pdf += 1 / (total * PI * shares[i]);
    return (Photon){{vec3_along(through, direction, -source->far), direction, RAY_T_MAX}, rgb_grey(1 / pdf)};
}

static Photon from_emitter(const PhotonSource *source, const EmitterPoint *emitter, Vec2 at) {
    Photon photon = from_point(source, emitter->position, at);
    const float cosine = vec3_dot(emitter->normal, photon.ray.direction);
    photon.ray.origin = vec3_along(emitter->position, emitter->normal, copysignf(emitter->ray_epsilon, cosine));
    photon.power *= emitter->pdf > 0 && (cosine > 0 || emitter->is_two_sided)
                        ? emitter->radiance * (fabsf(cosine) / (PI * emitter->pdf))
                        : rgb_grey(0);
    return photon;
}

static Photon from_source(const PhotonSource *source, size_t which, const PhotonStarts *starts, size_t index) {
    const TraceScene *world = source->world;
    const Vec2 at = starts->aims[index];
    if (which == world->lights.own_count)
        return world->emitters.count > 0 ? from_emitter(source, &starts->emitters[index], at) : (Photon){0};
    if (which > world->lights.own_count) {
        if (world->environment.rows == 0)
            return (Photon){0};
        const SkySample *sky = &starts->sky[index];
        const Photon photon = from_afar(source, vec3_scale(sky->direction, -1), at);
        return (Photon){photon.ray, photon.power * sky->light * sky->lamp_share};
    }
    const Light *light = &world->lights.own[which];
    Photon photon =
        light->kind == LIGHT_SUN ? from_afar(source, light->direction, at) : from_point(source, light->position, at);
    if (light->kind != LIGHT_SUN) /* past its bulb */
        photon.ray.origin = vec3_along(photon.ray.origin, photon.ray.direction, 1.001F * light->radius);
    photon.power *= light_toward(light, photon.ray.direction);
    return photon;
}

static void draw_starts(const TraceScene *world, uint32_t seed, uint32_t first_index, size_t count,
                        PhotonStarts *starts_out) {
    Vec2 places[PILOT_PHOTONS];
    world->shader->sobol_points(seed, first_index, 0, count, starts_out->aims);
    world->shader->sobol_points(seed, first_index, 1, count, places);
    world->shader->sample_emitters(world, NULL, places, world->emitters.count > 0 ? count : 0, starts_out->emitters);
    world->shader->sample_sky(world, places, world->environment.rows > 0 ? count : 0, starts_out->sky);
}

void photon_source_init(PhotonSource *source, const TraceScene *world, Focus focus) {
    *source = (PhotonSource){.world = world};
    find_targets(source, focus);
    PhotonStarts starts;
    draw_starts(world, 0, 0, PILOT_PHOTONS, &starts);
    float total = 0;
    for (size_t which = 0; source->target_count > 0 && which < world->lights.own_count + 2; which++) {
        for (size_t i = 0; i < PILOT_PHOTONS; i++)
            source->chances[which] += max_f(rgb_luminance(from_source(source, which, &starts, i).power), 0);
        total += source->chances[which];
    }
    source->has_work = total > 0 && isfinite(total);
    for (size_t which = 0; source->has_work && which < world->lights.own_count + 2; which++)
        source->chances[which] /= total;
}

void photons_emit(const PhotonSource *source, uint32_t seed, uint32_t first_index, size_t count, Photon *photons_out) {
    for (size_t first = 0; first < count; first += PILOT_PHOTONS) {
        const size_t batch = min_size(count - first, PILOT_PHOTONS);
        PhotonStarts starts;
        draw_starts(source->world, seed, first_index + (uint32_t)first, batch, &starts);
        for (size_t i = 0; i < batch; i++) {
            const size_t which = pick(source->chances, source->world->lights.own_count + 2, 1, &starts.aims[i].x);
            photons_out[first + i] = from_source(source, which, &starts, i);
            photons_out[first + i].power /= source->chances[which];
        }
    }
}
