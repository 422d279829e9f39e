/* Spots are spread over the surfaces by area, so that a wall of two triangles counts for more than a dense speck. The
 * bulk is all that lies within a fence, some way outside the range that holds nearly all of the spots. */
#include "scene/survey.h"

#include <stdlib.h>

#include "base/random.h"
#include "base/sort.h"
#include "scene/placing.h"

enum {
    SPOTS = 8192,
    MOST_CORNERS = 1 << 26, /* beyond this many, over all instances, a mesh is measured by its box */
};

/* As shares of the bulk's size. */
static const float WALL_DEPTH = 0.04F;
static const float GAP = 0.15F; /* that sets strays apart */

typedef struct Spread {
    const Vec3 *spots;
    size_t count;
    float area;
} Spread;

typedef struct Surveyor {
    const Scene *scene;
    const Contents *contents;
    Arena arena;
    Placing *groups;
    Spread *meshes;
    double origin[3];
    Vec3 *spots;
    size_t spot_count;
    float spot_area;
    bool has_cloud;
} Surveyor;

/* A point counts as the square that it covers. */
static float element_area(const Mesh *mesh, size_t element) {
    Vec3 corners[3];
    if (mesh_is_cloud(mesh))
        return square(mesh->radii.items[0]);
    mesh_corners(mesh, element, corners);
    const Vec3 cross = triangle_cross(corners);
    const float scale = max_f(vec3_magnitude(cross), 1e-30F);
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

static Spread spread_over(const Mesh *mesh, size_t count, Arena *arena) {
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
    return (Spread){spots, made, (float)area};
}

static Spread spread_of(Surveyor *surveyor, const Object *object) {
    static const Vec3 ON_SOLID[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    static const Vec3 ON_QUAD[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}};
    if (object->shape == SHAPE_PLANE)
        return (Spread){ON_QUAD, 0, 0};
    if (object->shape != SHAPE_MESH)
        return object->shape == SHAPE_QUAD ? (Spread){ON_QUAD, 4, 1} : (Spread){ON_SOLID, 6, 4 * PI};
    Spread *spread = &surveyor->meshes[object->mesh];
    const Mesh *mesh = &surveyor->scene->meshes.items[object->mesh];
    surveyor->has_cloud |= mesh_is_cloud(mesh);
    if (!spread->spots)
        *spread = spread_over(mesh, 16 + SPOTS / surveyor->scene->meshes.count, &surveyor->arena);
    return *spread;
}

static Affine map_of(const Surveyor *surveyor, const Object *object) {
    const Placing placing = place_object(surveyor->scene, object, surveyor->groups);
    return placing_from(&placing, surveyor->origin);
}

/* Roughly, where the map stretches. A surface with no area still counts for a little. */
static double area_of(Surveyor *surveyor, const Object *object) {
    const Affine map = map_of(surveyor, object);
    const Spread spread = spread_of(surveyor, object);
    const float growth = vec3_length(vec3_cross(map.x, map.y)) + vec3_length(vec3_cross(map.y, map.z)) +
                         vec3_length(vec3_cross(map.z, map.x));
    const double area = (double)spread.area * (double)growth / 3;
    return spread.count == 0 ? 0 : (isfinite(area) ? area : 0) + 1e-60;
}

static void scatter_spots(Surveyor *surveyor) {
    const Contents *contents = surveyor->contents;
    double total = 0;
    double largest = 0;
    for (const Object *object = contents->objects.items; object < contents->objects.items + contents->objects.count;
         object++) {
        const double area = area_of(surveyor, object);
        total += area;
        if (area > largest)
            memcpy(surveyor->origin, place_object(surveyor->scene, object, surveyor->groups).origin,
                   sizeof surveyor->origin);
        largest = fmax(largest, area);
    }
    surveyor->spot_area = (float)(total / SPOTS);
    Random random = {1, 0};
    double passed = 0;
    for (size_t i = 0; i < contents->objects.count && total > 0; i++) {
        const Object *object = &contents->objects.items[i];
        const Spread spread = spread_of(surveyor, object);
        const Affine map = map_of(surveyor, object);
        passed += area_of(surveyor, object);
        while (spread.count && surveyor->spot_count < SPOTS &&
               ((double)surveyor->spot_count + 0.5) * total <= passed * SPOTS)
            surveyor->spots[surveyor->spot_count++] =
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
static Bounds fence_round(const Surveyor *surveyor, float *values) {
    const size_t count = surveyor->spot_count;
    const size_t tail = count / (surveyor->has_cloud ? 40 : 100);
    const float reach = surveyor->has_cloud ? 0.1F : 0.6F;
    float size = 0;
    for (int axis = 0; axis < 3; axis++) {
        float *sorted = values + axis * (ptrdiff_t)SPOTS;
        for (size_t i = 0; i < count; i++)
            sorted[i] = vec3_axis(surveyor->spots[i], axis);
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

static void include(Survey *survey, Bounds fence, Vec3 point) {
    survey->whole = bounds_with_point(survey->whole, point);
    if (bounds_hold(fence, point))
        survey->bulk = bounds_with_point(survey->bulk, point);
}

static Bounds box_round(const Object *object, const Mesh *mesh, const Affine *map) {
    if (object->shape != SHAPE_SPHERE)
        return bounds_mapped(mesh ? mesh->bounds : bounds_of_shape(object->shape), map);
    const Vec3 reach = {vec3_length(affine_row(map, 0)), vec3_length(affine_row(map, 1)),
                        vec3_length(affine_row(map, 2))};
    return (Bounds){vec3_sub(map->origin, reach), vec3_add(map->origin, reach)};
}

static void measure_boxes(const Surveyor *surveyor, Bounds fence, Survey *survey) {
    size_t visited = 0;
    for (size_t i = 0; i < surveyor->contents->objects.count; i++) {
        const Object *object = &surveyor->contents->objects.items[i];
        const Mesh *mesh = object->shape == SHAPE_MESH ? &surveyor->scene->meshes.items[object->mesh] : NULL;
        const Affine map = map_of(surveyor, object);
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

static void measure_spots(const Surveyor *surveyor, Survey *survey) {
    const Vec3 size = bounds_size(survey->bulk);
    const Vec3 center = bounds_center(survey->bulk);
    survey->radius = vec3_magnitude(size) / 2;
    for (size_t i = 0; i < surveyor->spot_count; i++) {
        const Vec3 offset = vec3_sub(surveyor->spots[i], center);
        if (!bounds_hold(bounds_grown(survey->bulk, 1e-3F * survey->radius), surveyor->spots[i]))
            continue;
        survey->radius = max_f(survey->radius, vec3_length(offset));
        for (int axis = 0; axis < 3; axis++) {
            const float side = vec3_axis(size, (axis + 1) % 3) * vec3_axis(size, (axis + 2) % 3);
            if (fabsf(vec3_axis(offset, axis)) > (0.5F - WALL_DEPTH) * vec3_axis(size, axis) && side > 0)
                survey->walled[axis][vec3_axis(offset, axis) > 0] += surveyor->spot_area / side;
        }
    }
    for (int axis = 0; axis < 3; axis++)
        survey->origin[axis] = surveyor->origin[axis] + (double)vec3_axis(center, axis);
    survey->whole = (Bounds){vec3_sub(survey->whole.min, center), vec3_sub(survey->whole.max, center)};
    survey->bulk = (Bounds){vec3_scale(size, -0.5F), vec3_scale(size, 0.5F)};
}

bool survey_take(const Scene *scene, const Contents *contents, Survey *survey_out) {
    Surveyor surveyor = {.scene = scene, .contents = contents};
    surveyor.groups = ARENA_ARRAY(&surveyor.arena, Placing, contents->groups.count);
    surveyor.meshes = ARENA_ARRAY(&surveyor.arena, Spread, scene->meshes.count);
    surveyor.spots = ARENA_ARRAY(&surveyor.arena, Vec3, SPOTS);
    float *values = ARENA_ARRAY(&surveyor.arena, float, (size_t)3 * SPOTS);
    *survey_out = (Survey){0};
    if (!surveyor.arena.failed) {
        place_groups(contents, 0, false, surveyor.groups);
        scatter_spots(&surveyor);
    }
    if (surveyor.spot_count > 0) {
        survey_out->whole = survey_out->bulk = bounds_empty();
        measure_boxes(&surveyor, fence_round(&surveyor, values), survey_out);
        if (survey_out->bulk.min.x > survey_out->bulk.max.x)
            survey_out->bulk = survey_out->whole;
        measure_spots(&surveyor, survey_out);
    }
    const bool has_memory = !surveyor.arena.failed;
    arena_free(&surveyor.arena);
    return has_memory;
}
