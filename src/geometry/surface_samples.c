/* Stratified along the running sum of the areas, with jitter so that a regular grid does not alias. */
#include "geometry/surface_samples.h"

#include "base/random.h"

typedef struct SurfaceWalk {
    SurfaceSampling *sampling;
    double total;  /* 0 in the pass that finds it */
    double passed; /* so far, in this pass */
    double next;   /* where the next sample is due */
    uint32_t made;
} SurfaceWalk;

static void find_next(SurfaceWalk *walk) {
    const double stratum = walk->made + (double)unit_from_bits(hash_mix(walk->made + 1));
    const bool is_due = walk->total > 0 && walk->made < walk->sampling->count;
    walk->next = is_due ? walk->total * stratum / (double)walk->sampling->count : HUGE_VAL;
}

static void emit(SurfaceWalk *walk, Vec3 position, Vec3 normal) {
    walk->sampling->samples[walk->made++] = (SampledPoint){position, normal};
    find_next(walk);
}

static void walk_points(SurfaceWalk *walk, const Mesh *mesh, const Affine *map) {
    const double first = walk->passed;
    for (walk->passed += (double)mesh->positions.count; walk->next < walk->passed;) {
        const size_t point = (size_t)(walk->next - first);
        const PackedNormal packed = mesh->point_normals.count ? mesh->point_normals.items[point] : 0;
        emit(walk, affine_point(map, mesh->positions.items[point]),
             packed ? vec3_normalize(affine_vector(map, normal_unpack(packed))) : vec3_splat(0));
    }
}

static void walk_faces(SurfaceWalk *walk, const Mesh *mesh, const Affine *map) {
    const Affine cofactors = {vec3_cross(map->y, map->z), vec3_cross(map->z, map->x), .z = vec3_cross(map->x, map->y)};
    const double sign = vec3_dot(cofactors.x, map->x) < 0 ? -1 : 1;
    for (size_t face = 0; face < mesh->triangles.count; face++) {
        const Vec3d cross = vec3d_mapped(&cofactors, mesh_cross_precise(mesh, face));
        const double weight = vec3d_length(cross);
        for (walk->passed += weight; walk->next < walk->passed;) {
            Vec3 corners[3];
            mesh_corners(mesh, face, corners);
            const Vec2 unit = r2_sequence(walk->made, 0);
            const Vec3 local = vec3_lerp(corners[0], vec3_lerp(corners[1], corners[2], unit.y), sqrtf(unit.x));
            emit(walk, affine_point(map, local), vec3d_rounded(vec3d_along((Vec3d){0}, cross, sign / weight)));
        }
    }
}

static SurfaceWalk walk_objects(const Scene *scene, const Contents *contents, const WorldTransform *groups,
                                SurfaceWalk walk) {
    find_next(&walk);
    for (size_t i = 0; i < contents->objects.count; i++) {
        const Object *object = &contents->objects.items[i];
        const Mesh *mesh =
            object->shape == SHAPE_MESH && !object->is_marker ? &scene->meshes.items[object->mesh] : NULL;
        const WorldTransform transform = object_transform(scene, object, groups);
        const Affine map = world_transform_from(&transform, walk.sampling->origin);
        if (mesh && mesh_is_cloud(mesh) == walk.sampling->are_points)
            (mesh_is_cloud(mesh) ? walk_points : walk_faces)(&walk, mesh, &map);
    }
    return walk;
}

bool surface_sample(const Scene *scene, const Contents *contents, SurfaceSampling *sampling) {
    Arena scratch = {0};
    WorldTransform *groups = ARENA_ARRAY(&scratch, WorldTransform, contents->groups.count);
    if (!groups)
        return false;
    group_transforms(contents, 0, false, groups);
    double total = 0;
    for (int points = 0; points < 2 && !(total > 0); points++) {
        sampling->are_points = points;
        total = walk_objects(scene, contents, groups, (SurfaceWalk){.sampling = sampling}).passed;
    }
    sampling->count = walk_objects(scene, contents, groups, (SurfaceWalk){.sampling = sampling, .total = total}).made;
    arena_free(&scratch);
    return true;
}
