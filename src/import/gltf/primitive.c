#ifdef HAVE_JANSSON

#include "import/gltf/primitive.h"

#include <stdlib.h>

/* What a triangle and a vertex may come to in a finished mesh. */
enum { TRIANGLE_BYTES = 64, VERTEX_BYTES = 32 };

bool primitive_attribute(const GltfPrimitive *primitive, const json_t *target, const char *name, size_t least_width,
                         Accessor *accessor_out) {
    Error *error = primitive->file->error;
    const json_t *index = json_object_get(target ? target : json_object_get(primitive->json, "attributes"), name);
    *accessor_out = (Accessor){0};
    for (size_t i = 0; !target && i < primitive->draco.attribute_count; i++)
        if (strcmp(primitive->draco.names[i], name) == 0)
            *accessor_out = primitive->draco.attributes[i];
    if (!index)
        return true;
    if (!accessor_out->bytes && !gltf_accessor(primitive->file, index, least_width, accessor_out))
        return FAIL(error, "%s: %s", name, error->message);
    return (accessor_out->count >= primitive->stored_count && accessor_out->width >= least_width) ||
           FAIL(error, "%s has %zu elements of %zu numbers, and %zu of %zu are needed", name, accessor_out->count,
                accessor_out->width, primitive->stored_count, least_width);
}

/* Where the compression is not required, the accessors may have the same data uncompressed. */
static bool decompress(Gltf *gltf, GltfPrimitive *primitive, Arena *scratch) {
    GltfFile *file = &gltf->file;
    size_t index = 0;
    if (!json_extension(primitive->json, DRACO_EXTENSION))
        return true;
    if (!gltf_index(file, "accessors", json_object_get(json_object_get(primitive->json, "attributes"), "POSITION"),
                    &index))
        return false;
    const bool has_fallback =
        !gltf_requires(file, DRACO_EXTENSION) && json_object_get(gltf_item(file, "accessors", index), "bufferView");
    return has_fallback || draco_decode(&gltf->draco, file, primitive->json, scratch, &primitive->draco) ||
           FAIL(file->error, DRACO_EXTENSION ": %s", file->error->message);
}

/* Without indices, the accessor has no bytes, and counts the vertices. */
static bool read_indices(const GltfPrimitive *primitive, Accessor *indices_out) {
    const json_t *index = json_object_get(primitive->json, "indices");
    *indices_out = primitive->draco.indices;
    if (!indices_out->bytes && (!index || primitive->draco.attribute_count > 0))
        *indices_out = (Accessor){.count = primitive->stored_count, .type = COMPONENT_UINT32};
    else if (!indices_out->bytes && !gltf_accessor(primitive->file, index, 1, indices_out))
        return false;
    return accessor_holds_indices(indices_out) || FAIL(primitive->file->error, "its indices are not unsigned integers");
}

static inline uint32_t index_at(const Accessor *indices, size_t position) {
    return indices->bytes ? accessor_index(indices, position) : (uint32_t)position;
}

/* Every other triangle of a strip is turned, so that all wind alike. */
static void list_triangles(Accessor indices, PrimitiveMode mode, size_t count, Triangle *triangles_out) {
    for (size_t i = 0; i < count; i++) {
        const size_t a = mode == PRIMITIVE_TRIANGLES ? 3 * i : mode == PRIMITIVE_STRIP ? i : i + 1;
        const size_t b = mode == PRIMITIVE_STRIP ? a + 1 + i % 2 : a + 1;
        const size_t c = mode == PRIMITIVE_TRIANGLES ? a + 2 : mode == PRIMITIVE_STRIP ? a + 2 - i % 2 : 0;
        triangles_out[i] = (Triangle){{index_at(&indices, a), index_at(&indices, b), index_at(&indices, c)}};
    }
}

static bool check_vertex(const GltfPrimitive *primitive, uint32_t vertex) {
    return vertex < primitive->stored_count ||
           FAIL(primitive->file->error, "it uses vertex %u, but there are %zu, counted from 0", vertex,
                primitive->stored_count);
}

/* Many primitives may each use a little of one large array. Only the run that this one uses is kept or, if even that
 * is mostly unused, one vertex for each corner. */
static bool choose_vertices(GltfPrimitive *primitive, Triangle *triangles, size_t count, Arena *scratch) {
    uint32_t lowest = UINT32_MAX;
    uint32_t highest = 0;
    for (size_t i = 0; i < count; i++)
        for (int k = 0; k < 3; k++) {
            lowest = triangles[i].vertex[k] < lowest ? triangles[i].vertex[k] : lowest;
            highest = triangles[i].vertex[k] > highest ? triangles[i].vertex[k] : highest;
        }
    if (!check_vertex(primitive, highest))
        return false;
    primitive->first = lowest;
    primitive->count = min_size((size_t)(highest - lowest) + 1, 3 * count);
    if (highest - lowest < 3 * count) {
        for (size_t i = 0; i < count; i++)
            for (int k = 0; k < 3; k++)
                triangles[i].vertex[k] += (uint32_t)primitive->first_in_mesh - lowest;
        return true;
    }
    uint32_t *picked = GLTF_ARRAY(primitive->file, scratch, uint32_t, 3 * count);
    for (size_t corner = 0; picked && corner < 3 * count; corner++) {
        picked[corner] = triangles[corner / 3].vertex[corner % 3];
        triangles[corner / 3].vertex[corner % 3] = (uint32_t)(primitive->first_in_mesh + corner);
    }
    primitive->picked = picked;
    return picked;
}

static bool add_triangles(Mesh *mesh, GltfPrimitive *primitive, Accessor indices, PrimitiveMode mode, Arena *scratch) {
    Error *error = primitive->file->error;
    const size_t count = mode == PRIMITIVE_TRIANGLES ? indices.count / 3 : max_size(indices.count, 2) - 2;
    if (mesh->triangles.count + count > MESH_MAX_ELEMENTS)
        return FAIL(error, "more triangles than the limit of %d", MESH_MAX_ELEMENTS);
    if (mode == PRIMITIVE_TRIANGLES && indices.count % 3 != 0)
        model_warn(primitive->file->model, "a primitive ends with part of a triangle, which is not drawn");
    if (count == 0)
        return true;
    if (!gltf_spend(primitive->file, count, TRIANGLE_BYTES) ||
        !(ARRAY_RESERVE(mesh->triangles, mesh->triangles.count + count) || FAIL_MEMORY(error)))
        return false;
    Triangle *triangles = mesh->triangles.items + mesh->triangles.count;
    mesh->triangles.count += count;
    list_triangles(indices, mode, count, triangles);
    return choose_vertices(primitive, triangles, count, scratch);
}

static bool choose_points(GltfPrimitive *primitive, Accessor indices, Arena *scratch) {
    primitive->count = indices.count;
    if (primitive->first_in_mesh + indices.count > MESH_MAX_ELEMENTS)
        return FAIL(primitive->file->error, "more points than the limit of %d", MESH_MAX_ELEMENTS);
    if (!indices.bytes)
        return true;
    uint32_t *picked = GLTF_ARRAY(primitive->file, scratch, uint32_t, indices.count);
    for (size_t i = 0; picked && i < indices.count; i++)
        if (!check_vertex(primitive, picked[i] = accessor_index(&indices, i)))
            return false;
    primitive->picked = picked;
    return picked;
}

static bool label_elements(GltfMeshBuilder *builder, uint32_t submesh) {
    Mesh *mesh = &builder->mesh;
    const size_t first = mesh->submeshes.count;
    if (builder->has_submeshes && !ARRAY_RESIZE(mesh->submeshes, mesh_element_count(mesh)))
        return FAIL_MEMORY(builder->gltf->model->error);
    for (size_t i = first; i < mesh->submeshes.count; i++)
        mesh->submeshes.items[i] = submesh;
    return true;
}

bool gltf_builder_add(GltfMeshBuilder *builder, const json_t *json, PrimitiveMode mode, const GltfMaterial *material,
                      uint32_t submesh) {
    Mesh *mesh = &builder->mesh;
    GltfPrimitive primitive = {&builder->gltf->file, json, .first_in_mesh = mesh->positions.count};
    const size_t first_triangle = mesh->triangles.count;
    Arena scratch = {0};
    Accessor positions = {0};
    Accessor indices;
    bool ok = decompress(builder->gltf, &primitive, &scratch) &&
              primitive_attribute(&primitive, NULL, "POSITION", 3, &positions);
    primitive.stored_count = positions.count;
    mode = primitive.draco.indices.bytes && mode != PRIMITIVE_POINTS ? PRIMITIVE_TRIANGLES : mode;
    ok = ok && read_indices(&primitive, &indices) &&
         (mode == PRIMITIVE_POINTS ? choose_points(&primitive, indices, &scratch)
                                   : add_triangles(mesh, &primitive, indices, mode, &scratch)) &&
         (primitive.count == 0 || (gltf_spend(primitive.file, primitive.count, VERTEX_BYTES) &&
                                   gltf_add_attributes(builder, &primitive, material, first_triangle) &&
                                   gltf_add_deformation(builder, &primitive) && label_elements(builder, submesh)));
    arena_free(&scratch);
    return ok;
}

#define PAD(array, total) ((array).count == 0 || ARRAY_RESIZE(array, total))

static bool pad_attributes(Mesh *mesh) {
    const size_t vertices = mesh->positions.count;
    const size_t opaque_from = mesh->alphas.count;
    if (!PAD(mesh->alphas, vertices))
        return false;
    for (size_t i = opaque_from; i < mesh->alphas.count; i++)
        mesh->alphas.items[i] = UINT8_MAX;
    return PAD(mesh->colors, vertices) && PAD(mesh->point_normals, vertices) && PAD(mesh->tangents, vertices) &&
           PAD(mesh->uvs, mesh->triangles.count) && PAD(mesh->second_uvs, mesh->triangles.count);
}

static bool spread_normals(Mesh *mesh) {
    if (!ARRAY_RESERVE(mesh->normals, mesh->triangles.count))
        return false;
    mesh->normals.count = mesh->triangles.count;
    for (size_t i = 0; i < mesh->triangles.count; i++)
        mesh->normals.items[i] = mesh_corner_normals(mesh, i, mesh->point_normals.items);
    return true;
}

bool gltf_builder_close(GltfMeshBuilder *builder, uint32_t *index_out) {
    Mesh *mesh = &builder->mesh;
    Model *model = builder->gltf->model;
    if (!pad_attributes(mesh) || !spread_normals(mesh))
        return FAIL_MEMORY(model->error);
    if (!gltf_close_deformation(builder))
        return false;
    if (!mesh_is_cloud(mesh))
        ARRAY_FREE(mesh->point_normals);
    *index_out = (uint32_t)model->scene->meshes.count;
    if (!ARRAY_PUSH(model->scene->meshes, *mesh))
        return FAIL_MEMORY(model->error);
    *mesh = (Mesh){0};
    return true;
}

void gltf_builder_free(GltfMeshBuilder *builder) {
    mesh_free(&builder->mesh);
    free(builder->influences.items);
    for (size_t i = 0; builder->targets && i < builder->target_count; i++)
        free(builder->targets[i].items);
}

#endif
