#include "scene/mesh.h"

#include <stdlib.h>

static PackedNormal flat_normal(const Mesh *mesh, size_t triangle) {
    Vec3 corners[3];
    mesh_corners(mesh, triangle, corners);
    const Vec3 cross = triangle_cross(corners);
    const PackedNormal normal = normal_pack(vec3_scale(cross, 1 / max_f(vec3_max_abs(cross), 1e-37F)));
    return normal ? normal : normal_pack(vec3(0, 1, 0));
}

CornerNormals mesh_corner_normals(const Mesh *mesh, size_t triangle, const PackedNormal *vertex_normals) {
    CornerNormals normals;
    PackedNormal flat = 0;
    for (int k = 0; k < 3; k++) {
        const PackedNormal own = vertex_normals ? vertex_normals[mesh->triangles.items[triangle].vertex[k]] : 0;
        flat = own || flat ? flat : flat_normal(mesh, triangle);
        normals.corner[k] = own ? own : flat;
    }
    return normals;
}

static size_t keep_items(void *items, size_t count, size_t size, const bool *kept) {
    char *bytes = items;
    size_t left = 0;
    for (size_t i = 0; i < count; i++)
        if (kept[i])
            memmove(bytes + size * left++, bytes + size * i, size);
    return left;
}

#define KEEP(array, kept) ((array).count = keep_items((array).items, (array).count, sizeof *(array).items, kept))

static void keep_splats(Splats *splats, const bool *kept) {
    const size_t each = 3 * harmonic_count(splats->degree);
    splats->harmonics.count =
        each * keep_items(splats->harmonics.items, splats->shapes.count, each * sizeof(Harmonic), kept);
    KEEP(splats->shapes, kept);
}

void mesh_keep(Mesh *mesh, const bool *kept) {
    if (mesh_is_cloud(mesh)) {
        KEEP(mesh->positions, kept);
        KEEP(mesh->colors, kept);
        KEEP(mesh->point_normals, kept);
        KEEP(mesh->radii, kept);
        keep_splats(&mesh->splats, kept);
        KEEP(mesh->alphas, kept);
        KEEP(mesh->submeshes, kept);
        for (size_t i = 0; i < mesh->fields.count; i++)
            KEEP(mesh->fields.items[i].values, kept);
        return;
    }
    KEEP(mesh->triangles, kept);
    KEEP(mesh->normals, kept);
    KEEP(mesh->uvs, kept);
    KEEP(mesh->second_uvs, kept);
    KEEP(mesh->corner_colors, kept);
    KEEP(mesh->smoothing_groups, kept);
    KEEP(mesh->submeshes, kept);
    if (mesh->triangles.count == 0)
        mesh_free(mesh);
}

void mesh_free(Mesh *mesh) {
    free(mesh->positions.items);
    free(mesh->triangles.items);
    free(mesh->colors.items);
    free(mesh->point_normals.items);
    free(mesh->radii.items);
    free(mesh->splats.shapes.items);
    free(mesh->splats.harmonics.items);
    free(mesh->normals.items);
    free(mesh->alphas.items);
    free(mesh->tangents.items);
    for (size_t i = 0; i < mesh->fields.count; i++)
        free(mesh->fields.items[i].values.items);
    free(mesh->fields.items);
    free(mesh->uvs.items);
    free(mesh->second_uvs.items);
    free(mesh->corner_colors.items);
    free(mesh->submeshes.items);
    free(mesh->smoothing_groups.items);
    *mesh = (Mesh){0};
}
