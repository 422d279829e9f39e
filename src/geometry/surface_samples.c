#include "geometry/surface_samples.h"

#include "base/random.h"

static Vec3 point_in_triangle(const Mesh *mesh, size_t triangle, Vec2 unit) {
    Vec3 corners[3];
    mesh_corners(mesh, triangle, corners);
    return vec3_lerp(corners[0], vec3_lerp(corners[1], corners[2], unit.y), sqrtf(unit.x));
}

/* Stratified along the running sum of the areas, with jitter so that a regular grid does not alias. */
void surface_samples_spread(const Mesh *mesh, size_t count, SurfaceSample *samples_out) {
    double area = 0;
    for (size_t i = 0; i < mesh->triangles.count; i++)
        area += vec3d_length(mesh_cross_precise(mesh, i));
    const double total = area > 0 ? area : (double)mesh->triangles.count;
    uint32_t reached = 0;
    double passed = 0;
    for (uint32_t i = 0; i < count; i++) {
        const double wanted = total * (i + (double)unit_from_bits(hash_mix(i + 1))) / (double)count;
        for (; passed <= wanted && reached < mesh->triangles.count; reached++)
            passed += area > 0 ? vec3d_length(mesh_cross_precise(mesh, reached)) : 1;
        samples_out[i] = (SurfaceSample){point_in_triangle(mesh, reached - 1, r2_sequence(i, 0)), reached - 1};
    }
}
