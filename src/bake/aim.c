#include "bake/aim.h"

#include "bake/focus.h"
#include "trace/arrival.h"
#include "trace/directions.h"
#include "trace/scatter.h"

enum { PILOT_PHOTONS = 256, MOST_ELEMENTS_SEARCHED = 1 << 24, MOST_PIECES_SEARCHED = 64 };

static const float PLANE_REACH = 3; /* radii of the focus; what a plane mirrors from beyond them is lost */

static bool may_make_caustics(const Material *material) {
    const bool mirrors = material->coat > 0 || material->metal > 0 || float4_max3(material->reflect) > 0;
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

static void add_target(Aim *aim, Focus ball) {
    if (!(ball.radius > 0 && ball.radius < 1e15F))
        return;
    if (aim->target_count < AIM_MAX_TARGETS) {
        aim->targets[aim->target_count++] = ball;
        return;
    }
    Focus *best = aim->targets;
    for (Focus *target = best + 1; target < aim->targets + AIM_MAX_TARGETS; target++)
        if (ball_round(*target, ball).radius < ball_round(*best, ball).radius)
            best = target;
    *best = ball_round(*best, ball);
}

static Focus ball_of(Bounds box) {
    return (Focus){bounds_center(box), vec3_length(bounds_size(box)) / 2};
}

/* One file may hold both a room and the glass in it. */
static void add_pieces(Aim *aim, const Actor *actor, const Instance *instance) {
    const Object *object = actor->object;
    Bounds boxes[MOST_PIECES_SEARCHED];
    for (size_t i = 0; i < MOST_PIECES_SEARCHED; i++)
        boxes[i] = bounds_empty();
    for (size_t element = 0; element < mesh_element_count(actor->mesh); element++) {
        Bounds *box = &boxes[object->piece_of[element] % MOST_PIECES_SEARCHED];
        if (may_make_caustics(&aim->stage->scene->materials.items[object_material_at(object, element)]))
            *box = bounds_joined(*box, element_bounds(instance, actor->mesh, element));
    }
    for (size_t i = 0; i < MOST_PIECES_SEARCHED; i++)
        add_target(aim, ball_of(boxes[i]));
}

static Focus ball_on_plane(const Instance *plane, Focus focus) {
    Vec3 foot = affine_point(&plane->to_local, focus.center);
    foot.y = 0;
    return (Focus){affine_point(&plane->to_world, foot), PLANE_REACH * focus.radius};
}

static void find_targets(Aim *aim, Focus focus) {
    const Stage *stage = aim->stage;
    Focus all = focus;
    size_t searched = 0;
    for (uint32_t i = 0; i < stage->world.instance_count; i++) {
        const Instance *instance = &stage->world.instances[i];
        const Actor *actor = &stage->actors[i];
        if (!instance_stands(instance))
            continue;
        Focus ball =
            instance->shape == SHAPE_PLANE ? ball_on_plane(instance, focus) : ball_of(instance_bounds(instance));
        if (instance->shape == SHAPE_SPHERE)
            ball.radius = min_f(ball.radius, 1.01F * vec3_magnitude(actor->scale));
        all = ball_round(all, ball);
        const bool has_pieces = actor->mesh && actor->object->piece_of;
        if (has_pieces && (searched += mesh_element_count(actor->mesh)) <= MOST_ELEMENTS_SEARCHED)
            add_pieces(aim, actor, instance);
        else if (has_pieces || may_make_caustics(stage_material_at(stage, i, 0)))
            add_target(aim, ball);
    }
    aim->far = 2 * min_f(all.radius, 100 * focus.radius);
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
static Photon from_point(const Aim *aim, Vec3 origin, Vec2 at) {
    Vec3 axes[AIM_MAX_TARGETS] = {0};
    float depths[AIM_MAX_TARGETS] = {0}; /* of each one's cap on the sphere of directions */
    float shares[AIM_MAX_TARGETS] = {0};
    float total = 0;
    for (size_t i = 0; i < aim->target_count; i++) {
        const Vec3 offset = vec3_sub(aim->targets[i].center, origin);
        const float sine2 = square(aim->targets[i].radius) / vec3_dot(offset, offset);
        axes[i] = sine2 < 1 ? vec3_normalize(offset) : vec3(0, 1, 0);
        depths[i] = sine2 < 1 ? sine2 / (1 + sqrtf(1 - sine2)) : 2;
        total += shares[i] = sqrtf(depths[i]);
    }
    const size_t chosen = pick(shares, aim->target_count, total, &at.x);
    const float depth = at.x * depths[chosen];
    const Vec3 direction = vec3_about(axes[chosen], sqrtf(depth * (2 - depth)), 1 - depth, at.y);
    float density = 0;
    for (size_t i = 0; i < aim->target_count; i++)
        if (i == chosen || 1 - vec3_dot(direction, axes[i]) <= depths[i])
            density += shares[i] / (total * 2 * PI * depths[i]);
    return (Photon){{origin, direction, RAY_ENDLESS}, rgb_grey(1 / density)};
}

static Photon from_afar(const Aim *aim, Vec3 direction, Vec2 at) {
    float shares[AIM_MAX_TARGETS] = {0};
    float total = 0;
    for (size_t i = 0; i < aim->target_count; i++)
        total += shares[i] = aim->targets[i].radius;
    const size_t chosen = pick(shares, aim->target_count, total, &at.x);
    const Vec3 through =
        vec3_add(aim->targets[chosen].center, vec3_about(direction, shares[chosen] * sqrtf(at.x), 0, at.y));
    float density = 0;
    for (size_t i = 0; i < aim->target_count; i++)
        if (i == chosen || vec3_length(vec3_cross(vec3_sub(aim->targets[i].center, through), direction)) <= shares[i])
            density += 1 / (total * PI * shares[i]);
    return (Photon){{vec3_along(through, direction, -aim->far), direction, RAY_ENDLESS}, rgb_grey(1 / density)};
}

static Photon from_emitters(const Aim *aim, Vec2 on_lamp, Vec2 at) {
    const Glow glow = emitters_pick_evenly(aim->stage, on_lamp);
    Photon photon = from_point(aim, glow.position, at);
    const float cosine = vec3_dot(glow.normal, photon.ray.direction);
    photon.ray.origin = vec3_along(glow.position, glow.normal, copysignf(glow.clearance, cosine));
    photon.power *= glow.density > 0 && (cosine > 0 || glow.sides == 2)
                        ? glow.radiance * (fabsf(cosine) / (PI * glow.density))
                        : rgb_grey(0);
    return photon;
}

static Photon from_source(const Aim *aim, size_t source, Vec2 on_lamp, Vec2 at) {
    const Stage *stage = aim->stage;
    if (source == stage->own_light_count)
        return stage->emitters.count > 0 ? from_emitters(aim, on_lamp, at) : (Photon){0};
    if (source > stage->own_light_count) {
        if (stage->sky_peaks.rows == 0)
            return (Photon){0};
        const Arrival sky = arrival_from_sky(stage, on_lamp, vec3_splat(0));
        const Photon photon = from_afar(aim, vec3_scale(sky.ray.direction, -1), at);
        return (Photon){photon.ray, photon.power * sky.light * sky_peak_share(sky.density)};
    }
    const Light *light = &stage->lights[source];
    Photon photon =
        light->kind == LIGHT_SUN ? from_afar(aim, light->direction, at) : from_point(aim, light->position, at);
    if (light->kind != LIGHT_SUN) /* past its bulb */
        photon.ray.origin = vec3_along(photon.ray.origin, photon.ray.direction, 1.001F * light->radius);
    photon.power *= light->color;
    return photon;
}

void aim_init(Aim *aim, const Stage *stage, Focus focus) {
    *aim = (Aim){.stage = stage};
    find_targets(aim, focus);
    float total = 0;
    for (size_t source = 0; aim->target_count > 0 && source < stage->own_light_count + 2; source++) {
        for (uint32_t i = 0; i < PILOT_PHOTONS; i++) {
            Dice dice = {.index = i};
            const Vec2 at = dice_pair(&dice);
            aim->chances[source] += max_f(rgb_luminance(from_source(aim, source, dice_pair(&dice), at).power), 0);
        }
        total += aim->chances[source];
    }
    aim->has_work = total > 0 && isfinite(total);
    for (size_t source = 0; aim->has_work && source < stage->own_light_count + 2; source++)
        aim->chances[source] /= total;
}

Photon aim_photon(const Aim *aim, Dice *dice) {
    Vec2 at = dice_pair(dice);
    const size_t source = pick(aim->chances, aim->stage->own_light_count + 2, 1, &at.x);
    Photon photon = from_source(aim, source, dice_pair(dice), at);
    photon.power /= aim->chances[source];
    return photon;
}
