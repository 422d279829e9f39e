#include "scene/mesh_summary.h"

#include <stdlib.h>

#include "base/random.h"
#include "scene/strays.h"

/* A point counts as the square that it covers, and a spike for nothing. */
static inline float element_area(const Mesh *mesh, size_t element, const Bounds *spike_fence) {
    Vec3 corners[3];
    if (mesh_is_cloud(mesh))
        return square(mesh->radii.items[0]);
    mesh_corners(mesh, element, corners);
    if (spike_fence && !bounds_hold_triangle(*spike_fence, corners))
        return 0;
    const Vec3 cross = triangle_cross(corners);
    return (float)(sqrt((double)cross.x * (double)cross.x + (double)cross.y * (double)cross.y +
                        (double)cross.z * (double)cross.z) /
                   2);
}

static Vec3 point_on(const Mesh *mesh, size_t element, Random *random) {
    Vec3 corners[3];
    if (mesh_is_cloud(mesh))
        return mesh->positions.items[element];
    mesh_corners(mesh, element, corners);
    const Vec3 on_edge = vec3_lerp(corners[1], corners[2], random_between(random, 0, 1));
    return vec3_lerp(corners[0], on_edge, sqrtf(random_between(random, 0, 1)));
}

static int compare_bytes(const void *a, const void *b) {
    return memcmp(a, b, sizeof(Vec3));
}

/* However many missed returns a scanner has put at one place, they are one point. Returns how many are left. */
static size_t drop_repeats(Vec3 *points, size_t count) {
    qsort(points, count, sizeof *points, compare_bytes);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || !vec3_equal(points[i], points[kept - 1]))
            points[kept++] = points[i];
    return kept;
}

static SurfaceSamples sample_mesh(const Mesh *mesh, const Bounds *spike_fence, size_t count, Arena *arena) {
    Vec3 *points = ARENA_ARRAY(arena, Vec3, count);
    if (!points)
        return (SurfaceSamples){0};
    double area = 0;
    for (size_t i = 0; i < mesh_element_count(mesh); i++)
        area += (double)element_area(mesh, i, spike_fence);
    Random random = {0};
    size_t made = 0;
    double passed = 0;
    for (size_t i = 0; i < mesh_element_count(mesh); i++)
        for (passed += (double)element_area(mesh, i, spike_fence);
             made < count && ((double)made + 0.5) * area <= passed * (double)count;)
            points[made++] = point_on(mesh, i, &random);
    return (SurfaceSamples){points, mesh_is_cloud(mesh) ? drop_repeats(points, made) : made, (float)area};
}

/* Returns whether any triangle is long enough to be a spike. */
static bool mark_used_vertices(const Mesh *mesh, bool *is_used_out) {
    float longest = 0;
    for (size_t i = 0; i < mesh->triangles.count; i++) {
        Vec3 corners[3];
        mesh_corners(mesh, i, corners);
        for (int k = 0; k < 3; k++)
            is_used_out[mesh->triangles.items[i].vertex[k]] = true;
        longest = max_f(longest, vec3_max_abs(vec3_max(vec3_abs(vec3_sub(corners[1], corners[0])),
                                                       vec3_abs(vec3_sub(corners[2], corners[0])))));
    }
    return longest > vec3_max_abs(bounds_size(mesh->bounds)) / 3;
}

MeshSummary mesh_summary_create(const Mesh *mesh, size_t sample_count, Arena *arena) {
    bool *is_used = mesh_is_cloud(mesh) ? NULL : ARENA_ARRAY(arena, bool, mesh->positions.count);
    const bool may_have_spikes = is_used && mark_used_vertices(mesh, is_used);
    const Bounds fence = may_have_spikes ? spike_fence(mesh) : bounds_expanded(mesh->bounds, INFINITY);
    return (MeshSummary){sample_mesh(mesh, may_have_spikes ? &fence : NULL, sample_count, arena), fence, is_used};
}
