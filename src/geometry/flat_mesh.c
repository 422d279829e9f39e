#include "geometry/flat_mesh.h"

static const Mesh *mesh_taken(const Scene *scene, const Object *object, FlatContent content) {
    const Mesh *mesh = object->shape == SHAPE_MESH && !object->is_marker ? &scene->meshes.items[object->mesh] : NULL;
    return mesh && (content == FLAT_FACES_AND_POINTS || !mesh_is_cloud(mesh)) ? mesh : NULL;
}

static void append(FlatMesh *flat, const Mesh *mesh, const WorldTransform *transform) {
    Mesh *all = &flat->mesh;
    if (all->positions.count == 0) /* so that a lone mesh keeps its numbers exactly */
        memcpy(all->origin, transform->origin, sizeof all->origin);
    const uint32_t first = (uint32_t)all->positions.count;
    const Affine *map = &transform->map;
    const Vec3d offset = vec3d_sub(vec3d_of_array(transform->origin), vec3d_of_array(all->origin));
    for (size_t i = 0; i < mesh->positions.count; i++) {
        const Vec3 position = vec3d_rounded(vec3d_add(vec3d_mapped(map, vec3d_of(mesh->positions.items[i])), offset));
        all->positions.items[all->positions.count++] = position;
    }
    const int second = vec3d_dot(vec3d_cross(vec3d_of(map->x), vec3d_of(map->y)), vec3d_of(map->z)) < 0 ? 2 : 1;
    for (uint32_t i = 0; i < mesh_element_count(mesh); i++) {
        const Triangle own = mesh_is_cloud(mesh) ? (Triangle){{i, i, i}} : mesh->triangles.items[i];
        all->triangles.items[all->triangles.count++] =
            (Triangle){{first + own.vertex[0], first + own.vertex[second], first + own.vertex[3 - second]}};
    }
    Affine shifted = *map;
    shifted.origin = vec3d_rounded(offset);
    all->bounds = bounds_union(all->bounds, bounds_transformed(mesh->bounds, &shifted));
    flat->point_count += mesh_is_cloud(mesh) ? mesh->positions.count : 0;
}

bool flat_mesh_build(const Scene *scene, const Contents *contents, FlatContent content, FlatMesh *flat_out,
                     Error *error) {
    *flat_out = (FlatMesh){.mesh.bounds = bounds_empty(), .object_count = contents->objects.count};
    size_t vertices = 0;
    size_t triangles = 0;
    for (size_t i = 0; i < contents->objects.count; i++) {
        const Mesh *mesh = mesh_taken(scene, &contents->objects.items[i], content);
        vertices += mesh ? mesh->positions.count : 0;
        triangles += mesh ? mesh_element_count(mesh) : 0;
        flat_out->shapes_left_out += contents->objects.items[i].shape != SHAPE_MESH;
    }
    if (triangles > MESH_MAX_ELEMENTS || vertices > MESH_MAX_VERTICES)
        return FAIL(error, "more triangles, with instances written out, than the limit of %d", MESH_MAX_ELEMENTS);
    Arena *arena = &flat_out->arena;
    flat_out->mesh.positions.items = ARENA_ARRAY(arena, Vec3, vertices);
    flat_out->mesh.triangles.items = ARENA_ARRAY(arena, Triangle, triangles);
    flat_out->first_triangles = ARENA_ARRAY(arena, uint32_t, contents->objects.count + 1);
    WorldTransform *groups = ARENA_ARRAY(arena, WorldTransform, contents->groups.count);
    if (arena->failed)
        return FAIL_MEMORY(error);
    group_transforms(contents, 0, false, groups);
    for (size_t i = 0; i < contents->objects.count; i++) {
        const Object *object = &contents->objects.items[i];
        const Mesh *mesh = mesh_taken(scene, object, content);
        const WorldTransform transform = object_transform(scene, object, groups);
        if (mesh)
            append(flat_out, mesh, &transform);
        flat_out->first_triangles[i + 1] = (uint32_t)flat_out->mesh.triangles.count;
    }
    return vertices == 0 || vec3_max_abs(bounds_size(flat_out->mesh.bounds)) < 1e30F ||
           FAIL(error, "its parts are scaled beyond what can be measured");
}

void flat_mesh_free(FlatMesh *flat) {
    arena_free(&flat->arena);
    *flat = (FlatMesh){0};
}

void flat_mesh_drop_hidden(FlatMesh *flat, const Parts *parts) {
    if (parts->hidden_count + parts->isolated_count == 0)
        return;
    Triangle *triangles = flat->mesh.triangles.items;
    uint32_t kept = 0;
    for (size_t i = 0; i < flat->object_count; i++) {
        const Object *object = &parts->contents->objects.items[i];
        const uint32_t first = flat->first_triangles[i];
        flat->first_triangles[i] = kept;
        for (uint32_t face = first; face < flat->first_triangles[i + 1]; face++)
            if (parts_show_submesh(parts, i, object_submesh_at(object, face - first)))
                triangles[kept++] = triangles[face];
    }
    flat->mesh.triangles.count = flat->first_triangles[flat->object_count] = kept;
}

uint32_t flat_mesh_object_of(const FlatMesh *flat, uint32_t triangle) {
    size_t low = 0;
    for (size_t high = flat->object_count; high - low > 1;) {
        const size_t middle = (low + high) / 2;
        *(flat->first_triangles[middle] <= triangle ? &low : &high) = middle;
    }
    return (uint32_t)low;
}
