/* After Fu, Cohen-Or, Dror and Sheffer, "Upright Orientation of Man-Made Objects", 2008: a thing stands on the side
 * where it is hardest to tip over, and its top is seldom a mirror image of its base. A scan that is a mere sheet stands
 * on nothing, and goes by the way that it faces. */
#include "geometry/upright.h"

#include <stdlib.h>

#include "geometry/surface_samples.h"

enum { SAMPLE_COUNT = 8192, BEARINGS = 16, GRID_SIDE = 16 };

static const float CONTACT_DEPTH = 0.02F; /* of the model's size: what is this near the floor touches it */
static const float LEAST_STANCE = 0.15F;  /* anything round has about this much on every side */
static const float FLAT = 0.002F;         /* of the size: thinner than this is a picture, and is left as it is */

/* The length of a surface's mean normal is 0 if it is closed, and 1 if it is flat. */
static const float SHEET_OPENNESS = 0.4F;
static const float GROUND_OPENNESS = 0.75F;

/* How much likelier each direction is beforehand, in units of stance. By axis, then plus or minus. */
static const float PRIORS[3][2] = {{-0.1F, -0.1F}, {0.3F, -0.05F}, {0.1F, -0.1F}};

typedef struct SampledShape {
    const SampledPoint *samples;
    size_t count;
    Bounds box;
    float size;
    Vec3 centroid, mean_normal;
} SampledShape;

static Vec3 half_axis(int axis, float sign) {
    return vec3(axis == 0 ? sign : 0, axis == 1 ? sign : 0, axis == 2 ? sign : 0);
}

/* How far the base reaches beyond the centroid, as a share of how far the whole does, in the worst direction. It is 1
 * for a box, and 0 for what would topple. */
static float stance(const SampledShape *shape, int axis, float sign) {
    const Vec3 up = half_axis(axis, sign);
    const float floor = vec3_dot(sign > 0 ? shape->box.min : shape->box.max, up) + CONTACT_DEPTH * shape->size;
    float least = 1;
    for (int bearing = 0; bearing < BEARINGS; bearing++) {
        const float angle = 2 * PI * (float)bearing / BEARINGS;
        const Vec3 outward = vec3_add(half_axis((axis + 1) % 3, cosf(angle)), half_axis((axis + 2) % 3, sinf(angle)));
        float whole = 1e-6F * shape->size;
        float base = 0;
        for (const SampledPoint *sample = shape->samples; sample != END_OF(shape->samples, shape->count); sample++) {
            const float reach = vec3_dot(vec3_sub(sample->position, shape->centroid), outward);
            whole = max_f(whole, reach);
            base = max_f(base, vec3_dot(sample->position, up) <= floor ? reach : 0);
        }
        least = min_f(least, base / whole);
    }
    return least;
}

/* The share of the surface that its mirror image across the axis covers, on a coarse grid. */
static float symmetry(const SampledShape *shape, int axis) {
    int counts[GRID_SIDE][GRID_SIDE * GRID_SIDE] = {0};
    for (size_t i = 0; i < shape->count; i++) {
        const Vec3 offset = vec3_sub(shape->samples[i].position, bounds_center(shape->box));
        int cell[3];
        for (int k = 0; k < 3; k++)
            cell[k] =
                clamp_i(floor_to_int((vec3_axis(offset, (axis + k) % 3) / shape->size * 0.999F + 0.5F) * GRID_SIDE), 0,
                        GRID_SIDE - 1);
        counts[cell[0]][cell[1] * GRID_SIDE + cell[2]]++;
    }
    int shared = 0;
    for (int layer = 0; layer < GRID_SIDE; layer++)
        for (int cell = 0; cell < GRID_SIDE * GRID_SIDE; cell++)
            shared += min_i(counts[layer][cell], counts[GRID_SIDE - 1 - layer][cell]);
    return (float)shared / (float)shape->count;
}

/* A gentle sheet is ground, whichever way it is wound. A steep one is a wall or a view from the side, in which floors
 * and roofs show but undersides do not, so that its mean normal leans upward. */
static Vec3 up_of_sheet(Vec3 mean_normal) {
    const int facing = vec3_longest_axis(mean_normal);
    if (vec3_length(mean_normal) > GROUND_OPENNESS)
        return half_axis(facing == 2 ? 2 : 1, 1);
    const int across = facing == 1 ? 2 : 1;
    const float lean = vec3_axis(mean_normal, across) / vec3_length(mean_normal);
    return fabsf(lean) > 0.2F ? half_axis(across, copysignf(1, lean)) : half_axis(1, 1);
}

static Vec3 up_of_shape(const SampledShape *shape, bool is_cloud) {
    const Vec3 size = bounds_size(shape->box);
    Vec3 best = half_axis(1, 1);
    float best_score = -INFINITY;
    float facing_stance = 0; /* a sheet's cut edges are no base */
    if (min_f(size.x, min_f(size.y, size.z)) <= FLAT * shape->size)
        return best;
    for (int axis = 0; axis < 3; axis++) {
        const float weight = 1 - symmetry(shape, axis) / 2;
        for (int side = 0; side < 2; side++) {
            const float own = stance(shape, axis, side ? -1 : 1);
            facing_stance = max_f(facing_stance, axis == vec3_longest_axis(shape->mean_normal) ? own : 0);
            best = weight * own + PRIORS[axis][side] > best_score ? half_axis(axis, side ? -1 : 1) : best;
            best_score = max_f(best_score, weight * own + PRIORS[axis][side]);
        }
    }
    if (is_cloud && 3 * size.z < min_f(size.x, size.y)) /* ground, as a cloud's normals have no sign */
        return half_axis(2, 1);
    const bool is_sheet = !is_cloud && vec3_length(shape->mean_normal) > SHEET_OPENNESS;
    const bool is_ground = is_sheet && vec3_length(shape->mean_normal) > GROUND_OPENNESS;
    return is_ground || (is_sheet && facing_stance < LEAST_STANCE) ? up_of_sheet(shape->mean_normal) : best;
}

Vec3 upright_guess(const Scene *scene, const Contents *contents, const SceneBounds *bounds) {
    SurfaceSampling surface = {{bounds->origin[0], bounds->origin[1], bounds->origin[2]},
                               malloc(SAMPLE_COUNT * sizeof *surface.samples),
                               .count = SAMPLE_COUNT};
    SampledShape shape = {surface.samples, .box = bounds_empty()};
    const Bounds bulk = bounds_expanded(bounds->bulk, 1e-3F * bounds->radius);
    const bool is_sampled = surface.samples && surface_sample(scene, contents, &surface);
    for (size_t i = 0; is_sampled && i < surface.count; i++) {
        const SampledPoint sample = surface.samples[i];
        if (!bounds_contain(bulk, sample.position))
            continue;
        surface.samples[shape.count++] = sample;
        shape.box = bounds_with_point(shape.box, sample.position);
        shape.centroid = vec3_lerp(shape.centroid, sample.position, 1 / (float)shape.count);
        shape.mean_normal = vec3_lerp(shape.mean_normal, sample.normal, 1 / (float)shape.count);
    }
    shape.size = vec3_max_abs(bounds_size(shape.box));
    const Vec3 up = shape.count > 0 ? up_of_shape(&shape, surface.are_points) : half_axis(1, 1);
    free(surface.samples);
    return up;
}
