/* Spots are spread over the surfaces by area, so that a wall of two triangles counts for more than a dense speck. The
 * bulk is all that lies within a fence, some way outside the range that holds nearly all of the spots. */
#include "scene/scene_bounds.h"

#include <stdlib.h>

#include "base/random.h"
#include "base/sort.h"
#include "scene/world_transform.h"

enum {
    SPOTS = 8192,
    MOST_CORNERS = 1 << 26, /* beyond this many, over all instances, a mesh is measured by its box */
};

/* As shares of the bulk's size. */
static const float WALL_DEPTH = 0.04F;
static const float GAP = 0.15F; /* that sets strays apart */

typedef struct SurfaceSamples {
    const Vec3 *spots;
    size_t count;
    float area;
} SurfaceSamples;

typedef struct BoundsEstimator {
    const Scene *scene;
    const Contents *contents;
    Arena arena;
    WorldTransform *groups;
    SurfaceSamples *meshes;
    double origin[3];
    Vec3 *spots;
    size_t spot_count;
    float spot_area;
    bool has_cloud;
} BoundsEstimator;

/* A point counts as the square that it covers. */
static float element_area(const Mesh *mesh, size_t element) {
    Vec3 corners[3];
    if (mesh_is_cloud(mesh))
        return square(mesh->radii.items[0]);
    mesh_corners(mesh, element, corners);
    const Vec3 cross = triangle_cross(corners);
    const float scale = max_f(vec3_max_abs(cross), 1e-30F);
    return scale * vec3_length(vec3_scale(cross, 0.5F / scale));
}

static Vec3 spot_on(const Mesh *mesh, size_t element, Random *random) {
    Vec3 corners[3];
    if (mesh_is_cloud(mesh))
        return mesh->positions.items[element];
    mesh_corners(mesh, element, corners);
    const Vec3 on_edge = vec3_lerp(corners[1], corners[2], random_between(random, 0, 1));
    return vec3_lerp(corners[0], on_edge, sqrtf(random_between(random, 0, 1)));
}

static SurfaceSamples spread_over(const Mesh *mesh, size_t count, Arena *arena) {
    Vec3 *spots = ARENA_ARRAY(arena, Vec3, count);
    double area = 0;
    for (size_t i = 0; i < mesh_element_count(mesh); i++)
        area += (double)element_area(mesh, i);
    Random random = {0};
    size_t made = 0;
    double passed = 0;
    for (size_t i = 0; spots && i < mesh_element_count(mesh); i++)
        for (passed += (double)element_area(mesh, i);
             made < count && ((double)made + 0.5) * area <= passed * (double)count;)
            spots[made++] = spot_on(mesh, i, &random);
    return (SurfaceSamples){spots, made, (float)area};
}

static SurfaceSamples spread_of(BoundsEstimator *estimator, const Object *object) {
    static const Vec3 ON_SOLID[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    static const Vec3 ON_QUAD[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}};
    if (object->shape == SHAPE_PLANE || object->is_marker)
        return (SurfaceSamples){ON_QUAD, 0, 0};
    if (object->shape != SHAPE_MESH)
        return object->shape == SHAPE_QUAD ? (SurfaceSamples){ON_QUAD, 4, 1} : (SurfaceSamples){ON_SOLID, 6, 4 * PI};
    SurfaceSamples *spread = &estimator->meshes[object->mesh];
    const Mesh *mesh = &estimator->scene->meshes.items[object->mesh];
    estimator->has_cloud |= mesh_is_cloud(mesh);
    if (!spread->spots)
        *spread = spread_over(mesh, 16 + SPOTS / estimator->scene->meshes.count, &estimator->arena);
    return *spread;
}

static Affine map_of(const BoundsEstimator *estimator, const Object *object) {
    const WorldTransform placing = object_transform(estimator->scene, object, estimator->groups);
    return world_transform_from(&placing, estimator->origin);
}

/* Roughly, where the map stretches. A surface with no area still counts for a little. */
static double area_of(BoundsEstimator *estimator, const Object *object) {
    const Affine map = map_of(estimator, object);
    const SurfaceSamples spread = spread_of(estimator, object);
    const float builder = vec3_length(vec3_cross(map.x, map.y)) + vec3_length(vec3_cross(map.y, map.z)) +
                          vec3_length(vec3_cross(map.z, map.x));
    const double area = (double)spread.area * (double)builder / 3;
    return spread.count == 0 ? 0 : (isfinite(area) ? area : 0) + 1e-60;
}

static void scatter_spots(BoundsEstimator *estimator) {
    const Contents *contents = estimator->contents;
    double total = 0;
    double largest = 0;
    for (const Object *object = contents->objects.items; object < contents->objects.items + contents->objects.count;
         object++) {
        const double area = area_of(estimator, object);
        total += area;
        if (area > largest)
            memcpy(estimator->origin, object_transform(estimator->scene, object, estimator->groups).origin,
                   sizeof estimator->origin);
        largest = fmax(largest, area);
    }
    estimator->spot_area = (float)(total / SPOTS);
    Random random = {1, 0};
    double passed = 0;
    for (size_t i = 0; i < contents->objects.count && total > 0; i++) {
        const Object *object = &contents->objects.items[i];
        const SurfaceSamples spread = spread_of(estimator, object);
        const Affine map = map_of(estimator, object);
        passed += area_of(estimator, object);
        while (spread.count && estimator->spot_count < SPOTS &&
               ((double)estimator->spot_count + 0.5) * total <= passed * SPOTS)
            estimator->spots[estimator->spot_count++] =
                affine_point(&map, spread.spots[random_bits(&random) % spread.count]);
    }
}

/* Goes outward from `start` through sorted values, by steps of 1 or -1, as far as `reach` or the first wide gap. */
static float fence_beyond(const float *values, size_t count, size_t start, int step, float size, float reach) {
    const float farthest = values[start] + (float)step * size * reach;
    for (size_t i = start; i + (size_t)step < count && fabsf(values[i] - values[start]) < size * reach;
         i += (size_t)step)
        if (fabsf(values[i + (size_t)step] - values[i]) > size * GAP)
            return values[i] + (float)step * size * GAP / 2;
    return farthest;
}

/* A cloud from photographs trails off into the distance, so more of it counts as stray. */
static Bounds fence_round(const BoundsEstimator *estimator, float *values) {
    const size_t count = estimator->spot_count;
    const size_t tail = count / (estimator->has_cloud ? 40 : 100);
    const float reach = estimator->has_cloud ? 0.1F : 0.6F;
    float size = 0;
    for (int axis = 0; axis < 3; axis++) {
        float *sorted = values + axis * (ptrdiff_t)SPOTS;
        for (size_t i = 0; i < count; i++)
            sorted[i] = vec3_axis(estimator->spots[i], axis);
        sort_floats(sorted, count);
        size = max_f(size, sorted[count - 1 - tail] - sorted[tail]);
    }
    float ends[2][3];
    for (int axis = 0; axis < 3; axis++) {
        const float *sorted = values + axis * (ptrdiff_t)SPOTS;
        ends[0][axis] = size > 0 ? fence_beyond(sorted, count, tail, -1, size, reach) : -INFINITY;
        ends[1][axis] = size > 0 ? fence_beyond(sorted, count, count - 1 - tail, 1, size, reach) : INFINITY;
    }
    return (Bounds){{ends[0][0], ends[0][1], ends[0][2]}, {ends[1][0], ends[1][1], ends[1][2]}};
}

static void include(SceneBounds *survey, Bounds fence, Vec3 point) {
    survey->whole = bounds_with_point(survey->whole, point);
    if (bounds_contain(fence, point))
        survey->bulk = bounds_with_point(survey->bulk, point);
}

static Bounds box_round(const Object *object, const Mesh *mesh, const Affine *map) {
    if (object->shape != SHAPE_SPHERE)
        return bounds_transformed(mesh ? mesh->bounds : bounds_of_shape(object->shape), map);
    const Vec3 reach = {vec3_length(affine_row(map, 0)), vec3_length(affine_row(map, 1)),
                        vec3_length(affine_row(map, 2))};
    return (Bounds){vec3_sub(map->origin, reach), vec3_add(map->origin, reach)};
}

static void measure_boxes(const BoundsEstimator *estimator, Bounds fence, SceneBounds *survey) {
    size_t visited = 0;
    for (size_t i = 0; i < estimator->contents->objects.count; i++) {
        const Object *object = &estimator->contents->objects.items[i];
        const Mesh *mesh = object->shape == SHAPE_MESH ? &estimator->scene->meshes.items[object->mesh] : NULL;
        const Affine map = map_of(estimator, object);
        if (object->is_marker)
            continue;
        if (mesh && visited < MOST_CORNERS) {
            const size_t count = mesh_is_cloud(mesh) ? mesh->positions.count : 3 * mesh->triangles.count;
            for (size_t k = 0; k < count; k++) {
                const size_t vertex = mesh_is_cloud(mesh) ? k : mesh->triangles.items[k / 3].vertex[k % 3];
                include(survey, fence, affine_point(&map, mesh->positions.items[vertex]));
            }
            visited += count;
        } else if (object->shape != SHAPE_PLANE) {
            include(survey, fence, box_round(object, mesh, &map).min);
            include(survey, fence, box_round(object, mesh, &map).max);
        }
    }
}

static void measure_spots(const BoundsEstimator *estimator, SceneBounds *survey) {
    const Vec3 size = bounds_size(survey->bulk);
    const Vec3 center = bounds_center(survey->bulk);
    survey->radius = vec3_max_abs(size) / 2;
    for (size_t i = 0; i < estimator->spot_count; i++) {
        const Vec3 offset = vec3_sub(estimator->spots[i], center);
        if (!bounds_contain(bounds_expanded(survey->bulk, 1e-3F * survey->radius), estimator->spots[i]))
            continue;
        survey->radius = max_f(survey->radius, vec3_length(offset));
        for (int axis = 0; axis < 3; axis++) {
            const float side = vec3_axis(size, (axis + 1) % 3) * vec3_axis(size, (axis + 2) % 3);
            if (fabsf(vec3_axis(offset, axis)) > (0.5F - WALL_DEPTH) * vec3_axis(size, axis) && side > 0)
                survey->walled[axis][vec3_axis(offset, axis) > 0] += estimator->spot_area / side;
        }
    }
    for (int axis = 0; axis < 3; axis++)
        survey->origin[axis] = estimator->origin[axis] + (double)vec3_axis(center, axis);
    survey->whole = (Bounds){vec3_sub(survey->whole.min, center), vec3_sub(survey->whole.max, center)};
    survey->bulk = (Bounds){vec3_scale(size, -0.5F), vec3_scale(size, 0.5F)};
}

bool scene_bounds_measure(const Scene *scene, const Contents *contents, SceneBounds *bounds_out) {
    BoundsEstimator estimator = {.scene = scene, .contents = contents};
    estimator.groups = ARENA_ARRAY(&estimator.arena, WorldTransform, contents->groups.count);
    estimator.meshes = ARENA_ARRAY(&estimator.arena, SurfaceSamples, scene->meshes.count);
    estimator.spots = ARENA_ARRAY(&estimator.arena, Vec3, SPOTS);
    float *values = ARENA_ARRAY(&estimator.arena, float, (size_t)3 * SPOTS);
    *bounds_out = (SceneBounds){0};
    if (!estimator.arena.failed) {
        group_transforms(contents, 0, false, estimator.groups);
        scatter_spots(&estimator);
    }
    if (estimator.spot_count > 0) {
        bounds_out->whole = bounds_out->bulk = bounds_empty();
        measure_boxes(&estimator, fence_round(&estimator, values), bounds_out);
        if (bounds_out->bulk.min.x > bounds_out->bulk.max.x)
            bounds_out->bulk = bounds_out->whole;
        measure_spots(&estimator, bounds_out);
    }
    const bool has_memory = !estimator.arena.failed;
    arena_free(&estimator.arena);
    return has_memory;
}
