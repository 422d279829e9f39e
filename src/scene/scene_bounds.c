/* Samples are spread over the surfaces by area, so that a wall of two triangles counts for more than a dense speck.
 * They give a fence round the body, and the bulk is all that lies within it. */
#include "scene/scene_bounds.h"

#include "base/random.h"
#include "scene/deformer.h"
#include "scene/mesh_summary.h"
#include "scene/strays.h"

enum {
    SAMPLES = 8192,
    MOST_VERTICES = 1 << 26, /* beyond this many, over all instances, a mesh is measured by its box */
    MOST_MOMENTS = 24,       /* of a clip, and fewer if that would pose more vertices than this: */
    MOST_POSED = 1 << 21,
};

static const float WALL_DEPTH = 0.04F; /* as a share of the bulk's size */
static const float WIDEST_SWEEP = 4;   /* times its own size; a model that travels farther is framed where it starts */

typedef struct BoundsEstimator {
    const Scene *scene;
    const Contents *contents;
    Arena arena;
    WorldTransform *groups;
    bool *is_cutter; /* for each group, whether it only takes away from a difference */
    MeshSummary *meshes;
    PosedMesh **posed; /* for each mesh that has a deformer, while a clip is measured */
    double origin[3];
    Vec3 *samples;
    size_t sample_count;
    float sample_area;
    bool has_cloud, has_splats;
    size_t visited;
} BoundsEstimator;

/* What the vertices inside a fence come to. */
typedef struct VertexExtent {
    Bounds fence;
    Vec3 center;
    Bounds whole, inside;
    float radius2; /* about the centre */
    size_t outside_count;
} VertexExtent;

static const MeshSummary *summary_of(BoundsEstimator *estimator, uint32_t index) {
    MeshSummary *summary = &estimator->meshes[index];
    const Mesh *mesh = &estimator->scene->meshes.items[index];
    estimator->has_cloud |= mesh_is_cloud(mesh);
    estimator->has_splats |= mesh_is_splats(mesh);
    if (!summary->samples.points)
        *summary = mesh_summary_create(mesh, 16 + SAMPLES / estimator->scene->meshes.count, &estimator->arena);
    return summary;
}

static bool is_measured(const BoundsEstimator *estimator, const Object *object) {
    return object->shape != SHAPE_PLANE && !object->is_marker && !estimator->is_cutter[object->group];
}

static SurfaceSamples samples_of(BoundsEstimator *estimator, const Object *object) {
    static const Vec3 ON_SOLID[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    static const Vec3 ON_QUAD[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}};
    if (!is_measured(estimator, object))
        return (SurfaceSamples){ON_QUAD, 0, 0};
    if (object->shape != SHAPE_MESH)
        return object->shape == SHAPE_QUAD ? (SurfaceSamples){ON_QUAD, 4, 1} : (SurfaceSamples){ON_SOLID, 6, 4 * PI};
    return summary_of(estimator, object->mesh)->samples;
}

static Affine map_of(const BoundsEstimator *estimator, const Object *object) {
    const WorldTransform transform = object_transform(estimator->scene, object, estimator->groups);
    return world_transform_from(&transform, estimator->origin);
}

/* Roughly, where the map stretches. A surface with no area still counts for a little. */
static double area_of(BoundsEstimator *estimator, const Object *object) {
    const Affine map = map_of(estimator, object);
    const SurfaceSamples samples = samples_of(estimator, object);
    const float stretch = vec3_length(vec3_cross(map.x, map.y)) + vec3_length(vec3_cross(map.y, map.z)) +
                          vec3_length(vec3_cross(map.z, map.x));
    const double area = (double)samples.area * (double)stretch / 3;
    return samples.count == 0 ? 0 : (isfinite(area) ? area : 0) + 1e-60;
}

static void scatter_samples(BoundsEstimator *estimator) {
    const Contents *contents = estimator->contents;
    double total = 0;
    double largest = 0;
    for (size_t i = 0; i < contents->objects.count; i++) {
        const Object *object = &contents->objects.items[i];
        const double area = area_of(estimator, object);
        total += area;
        if (area > largest)
            memcpy(estimator->origin, object_transform(estimator->scene, object, estimator->groups).origin,
                   sizeof estimator->origin);
        largest = fmax(largest, area);
    }
    estimator->sample_area = (float)(total / SAMPLES);
    Random random = {1, 0};
    double passed = 0;
    for (size_t i = 0; i < contents->objects.count && total > 0; i++) {
        const Object *object = &contents->objects.items[i];
        const SurfaceSamples samples = samples_of(estimator, object);
        const Affine map = map_of(estimator, object);
        passed += area_of(estimator, object);
        while (samples.count && estimator->sample_count < SAMPLES &&
               ((double)estimator->sample_count + 0.5) * total <= passed * SAMPLES)
            estimator->samples[estimator->sample_count++] =
                affine_point(&map, samples.points[random_bits(&random) % samples.count]);
    }
}

static const Mesh *mesh_of(const BoundsEstimator *estimator, const Object *object) {
    if (object->shape != SHAPE_MESH)
        return NULL;
    const PosedMesh *posed = estimator->posed[object->mesh];
    return posed ? &posed->mesh : &estimator->scene->meshes.items[object->mesh];
}

static Bounds box_round(const Object *object, const Mesh *mesh, const Affine *map) {
    if (object->shape != SHAPE_SPHERE)
        return bounds_transformed(mesh ? mesh->bounds : bounds_of_shape(object->shape), map);
    const Vec3 reach = {vec3_length(affine_row(map, 0)), vec3_length(affine_row(map, 1)),
                        vec3_length(affine_row(map, 2))};
    return (Bounds){vec3_sub(map->origin, reach), vec3_add(map->origin, reach)};
}

static VertexExtent extent_within(Bounds fence, Vec3 center) {
    return (VertexExtent){fence, center, .whole = bounds_empty(), .inside = bounds_empty()};
}

static inline void extent_add(VertexExtent *extent, Vec3 point) {
    extent->whole = bounds_with_point(extent->whole, point);
    if (!bounds_contain(extent->fence, point)) {
        extent->outside_count++;
        return;
    }
    const Vec3 offset = vec3_sub(point, extent->center);
    extent->inside = bounds_with_point(extent->inside, point);
    extent->radius2 = max_f(extent->radius2, vec3_dot(offset, offset));
}

/* What is not measured by its vertices is taken for the ball in its box. */
static void measure_object(BoundsEstimator *estimator, const Object *object, VertexExtent *extent) {
    const Mesh *mesh = mesh_of(estimator, object);
    const Affine map = map_of(estimator, object);
    VertexExtent local = *extent;
    if (mesh && estimator->visited < MOST_VERTICES) {
        const bool *is_used = estimator->meshes[object->mesh].is_used;
        for (size_t i = 0; i < mesh->positions.count; i++)
            if (!is_used || is_used[i])
                extent_add(&local, affine_point(&map, mesh->positions.items[i]));
        estimator->visited += mesh->positions.count;
    } else {
        const Bounds box = box_round(object, mesh, &map);
        const Affine to_box = affine_scaling(vec3_scale(bounds_size(box), 0.5F), bounds_center(box));
        const Vec3 axes[] = {to_box.x, to_box.y, to_box.z};
        for (int side = 0; side < 6; side++)
            extent_add(&local, vec3_along(to_box.origin, axes[side / 2], side % 2 ? 1 : -1));
    }
    *extent = local;
}

static VertexExtent measure_objects(BoundsEstimator *estimator, Bounds fence, Vec3 center) {
    VertexExtent extent = extent_within(fence, center);
    estimator->visited = 0;
    for (size_t i = 0; i < estimator->contents->objects.count; i++)
        if (is_measured(estimator, &estimator->contents->objects.items[i]))
            measure_object(estimator, &estimator->contents->objects.items[i], &extent);
    return extent;
}

static void add_mesh_outskirts(const Mesh *mesh, const Affine *map, Bounds spike_fence, Outskirts *outskirts) {
    const Bounds core = outskirts->body.core;
    for (size_t i = 0; mesh_is_cloud(mesh) && i < mesh->positions.count; i++) {
        const Vec3 point = affine_point(map, mesh->positions.items[i]);
        if (!bounds_contain(core, point))
            outskirts_add_point(outskirts, point, mesh->positions.count);
    }
    for (size_t i = 0; i < mesh->triangles.count; i++) {
        Vec3 corners[3];
        mesh_corners(mesh, i, corners);
        if (!bounds_hold_triangle(spike_fence, corners) || vec3_max_abs(triangle_cross(corners)) == 0)
            continue;
        Bounds box = bounds_empty();
        for (int k = 0; k < 3; k++)
            box = bounds_with_point(box, affine_point(map, corners[k]));
        if (!bounds_contain(core, box.min) || !bounds_contain(core, box.max))
            outskirts_add_box(outskirts, box);
    }
}

static Bounds fence_with_outskirts(BoundsEstimator *estimator, BodyEstimate body) {
    Outskirts *outskirts = outskirts_create(body, &estimator->arena);
    size_t visited = 0;
    for (size_t i = 0; outskirts && i < estimator->contents->objects.count; i++) {
        const Object *object = &estimator->contents->objects.items[i];
        const Mesh *mesh = mesh_of(estimator, object);
        const Affine map = map_of(estimator, object);
        if (!is_measured(estimator, object))
            continue;
        if (mesh && (visited += mesh->positions.count) < MOST_VERTICES)
            add_mesh_outskirts(mesh, &map, estimator->meshes[object->mesh].spike_fence, outskirts);
        else
            outskirts_add_box(outskirts, box_round(object, mesh, &map));
    }
    return outskirts ? outskirts_fence(outskirts) : body.fence;
}

static VertexExtent measure_body(BoundsEstimator *estimator) {
    Vec3 *samples = ARENA_ARRAY(&estimator->arena, Vec3, SAMPLES);
    float *scratch = ARENA_ARRAY(&estimator->arena, float, (size_t)3 * SAMPLES);
    if (!samples || !scratch)
        return (VertexExtent){0};
    memcpy(samples, estimator->samples, estimator->sample_count * sizeof *samples);
    const size_t count =
        estimator->has_splats ? drop_surroundings(samples, estimator->sample_count, scratch) : estimator->sample_count;
    const BodyEstimate body = body_estimate(samples, count, estimator->has_cloud, scratch);
    VertexExtent extent = measure_objects(estimator, body.fence, vec3_splat(0));
    if (extent.outside_count > 0 && count == estimator->sample_count)
        extent = measure_objects(estimator, fence_with_outskirts(estimator, body), vec3_splat(0));
    if (!(extent.inside.min.x <= extent.inside.max.x))
        extent.inside = extent.whole;
    return measure_objects(estimator, extent.inside, bounds_center(extent.inside));
}

static bool pose_at(BoundsEstimator *estimator, double time_s) {
    const Scene *scene = estimator->scene;
    group_transforms(estimator->contents, time_s, true, estimator->groups);
    for (size_t i = 0; i < scene->meshes.count; i++) {
        if (!scene->meshes.items[i].deformer || !estimator->meshes[i].samples.points)
            continue;
        PosedMesh **posed = &estimator->posed[i];
        if (!*posed && (*posed = ARENA_ARRAY(&estimator->arena, PosedMesh, 1)))
            posed_mesh_init(*posed, &scene->meshes.items[i], &estimator->arena);
        if (estimator->arena.failed)
            return false;
        posed_mesh_update(*posed, estimator->contents->clip, time_s, NULL);
    }
    return true;
}

static int moment_count(const Scene *scene) {
    size_t vertices = 1;
    for (size_t i = 0; i < scene->meshes.count; i++)
        vertices += scene->meshes.items[i].deformer ? scene->meshes.items[i].positions.count : 0;
    return clamp_i((int)(MOST_POSED / vertices), 3, MOST_MOMENTS);
}

/* What stays still is measured once. `widest_out` is the size of the largest single pose of what moves. */
static VertexExtent measure_moments(BoundsEstimator *estimator, double duration_s, Vec3 center, float *widest_out) {
    VertexExtent swept = extent_within(bounds_expanded((Bounds){center, center}, INFINITY), center);
    estimator->visited = 0;
    const int steps = moment_count(estimator->scene);
    for (int moment = 0; moment <= (duration_s > 0 ? steps : 0); moment++) {
        if (!pose_at(estimator, duration_s * moment / steps))
            break;
        swept.whole = bounds_empty();
        for (size_t i = 0; i < estimator->contents->objects.count; i++) {
            const Object *object = &estimator->contents->objects.items[i];
            const Mesh *mesh = mesh_of(estimator, object);
            if (is_measured(estimator, object) &&
                (moment == 0 || estimator->groups[object->group].moves || (mesh && mesh->deformer)))
                measure_object(estimator, object, &swept);
        }
        if (swept.whole.min.x <= swept.whole.max.x)
            *widest_out = max_f(*widest_out, vec3_max_abs(bounds_size(swept.whole)));
    }
    return swept;
}

static VertexExtent measure_clip(BoundsEstimator *estimator, double duration_s, VertexExtent at_start) {
    float widest = 0;
    const VertexExtent swept = measure_moments(estimator, duration_s, vec3_splat(0), &widest);
    if (!(vec3_max_abs(bounds_size(swept.inside)) <= WIDEST_SWEEP * widest))
        duration_s = 0;
    const VertexExtent kept = duration_s > 0 ? swept : measure_moments(estimator, 0, vec3_splat(0), &widest);
    VertexExtent centered = measure_moments(estimator, duration_s, bounds_center(kept.inside), &widest);
    centered.whole = at_start.whole;
    return centered.inside.min.x <= centered.inside.max.x ? centered : at_start;
}

static void measure_walls(const BoundsEstimator *estimator, Bounds bulk, SceneBounds *bounds) {
    const Vec3 size = bounds_size(bulk);
    for (size_t i = 0; i < estimator->sample_count; i++) {
        const Vec3 offset = vec3_sub(estimator->samples[i], bounds_center(bulk));
        if (!bounds_contain(bounds_expanded(bulk, 5e-4F * vec3_max_abs(size)), estimator->samples[i]))
            continue;
        bool is_on_wall = false;
        for (int axis = 0; axis < 3; axis++) {
            const float side = vec3_axis(size, (axis + 1) % 3) * vec3_axis(size, (axis + 2) % 3);
            if (!(fabsf(vec3_axis(offset, axis)) > (0.5F - WALL_DEPTH) * vec3_axis(size, axis) && side > 0))
                continue;
            bounds->walled[axis][vec3_axis(offset, axis) > 0] += estimator->sample_area / side;
            is_on_wall = true;
        }
        bounds->inner_share += is_on_wall ? 0 : 1.0F / SAMPLES;
    }
}

static void fill_in(const BoundsEstimator *estimator, const VertexExtent *extent, SceneBounds *bounds) {
    const Vec3 center = extent->center;
    const Vec3 half = vec3_scale(bounds_size(extent->inside), 0.5F);
    for (int axis = 0; axis < 3; axis++)
        bounds->origin[axis] = estimator->origin[axis] + (double)vec3_axis(center, axis);
    bounds->whole = (Bounds){vec3_sub(extent->whole.min, center), vec3_sub(extent->whole.max, center)};
    bounds->bulk = (Bounds){vec3_scale(half, -1), half};
    bounds->radius = max_f(sqrtf(extent->radius2), vec3_max_abs(half));
    bounds->stray_count = extent->outside_count;
}

static void find_cutters(const Contents *contents, bool *is_cutter_out) {
    for (size_t i = 1; i < contents->groups.count; i++) {
        const uint32_t parent = contents->groups.items[i].parent;
        const bool is_first = i == (size_t)parent + 1;
        is_cutter_out[i] =
            is_cutter_out[parent] || (contents->groups.items[parent].operation == CSG_DIFFERENCE && !is_first);
    }
}

/* With a negative duration, the meshes are taken as they are stored. */
static bool measure(const Scene *scene, const Contents *contents, double duration_s, SceneBounds *bounds_out) {
    BoundsEstimator estimator = {.scene = scene, .contents = contents};
    estimator.groups = ARENA_ARRAY(&estimator.arena, WorldTransform, contents->groups.count);
    estimator.is_cutter = ARENA_ARRAY(&estimator.arena, bool, contents->groups.count);
    estimator.meshes = ARENA_ARRAY(&estimator.arena, MeshSummary, scene->meshes.count);
    estimator.posed = ARENA_ARRAY(&estimator.arena, PosedMesh *, scene->meshes.count);
    estimator.samples = ARENA_ARRAY(&estimator.arena, Vec3, SAMPLES);
    *bounds_out = (SceneBounds){0};
    if (!estimator.arena.failed) {
        group_transforms(contents, 0, false, estimator.groups);
        find_cutters(contents, estimator.is_cutter);
        scatter_samples(&estimator);
    }
    if (estimator.sample_count > 0 && !estimator.arena.failed) {
        VertexExtent extent = measure_body(&estimator);
        measure_walls(&estimator, extent.inside, bounds_out);
        if (duration_s >= 0 && extent.outside_count == 0)
            extent = measure_clip(&estimator, duration_s, extent);
        fill_in(&estimator, &extent, bounds_out);
    }
    const bool has_memory = !estimator.arena.failed;
    arena_free(&estimator.arena);
    return has_memory;
}

bool scene_bounds_measure(const Scene *scene, const Contents *contents, SceneBounds *bounds_out) {
    return measure(scene, contents, -1, bounds_out);
}

bool scene_bounds_measure_clip(const Scene *scene, const Contents *contents, double duration_s,
                               SceneBounds *bounds_out) {
    return measure(scene, contents, duration_s, bounds_out);
}
