/* A primitive's vertex attributes. One takes memory only from the first primitive that has it and needs it. */
#ifdef HAVE_JANSSON

#include <stdio.h>

#include "import/gltf/primitive.h"

/* Pads the array with zeros up to `first`, and adds `count` items for the caller to fill in. */
#define EXTEND(array, first, added)                                                                                    \
    (ARRAY_RESERVE(array, (first) + (added)) && ARRAY_RESIZE(array, first) && ((array).count += (added), true))

/* One that is not a number stays so, and the repair drops what uses it. */
static bool add_positions(Mesh *mesh, const GltfPrimitive *primitive) {
    Accessor positions;
    if (!primitive_attribute(primitive, NULL, "POSITION", 3, &positions))
        return false;
    if (!EXTEND(mesh->positions, primitive->first_in_mesh, primitive->count))
        return FAIL_MEMORY(primitive->file->error);
    Vec3 *out = END_OF(mesh->positions.items, primitive->first_in_mesh);
    for (size_t i = 0; i < primitive->count; i++) {
        const size_t vertex = primitive_vertex(primitive, i);
        out[i] = vec3(accessor_raw(&positions, vertex, 0), accessor_raw(&positions, vertex, 1),
                      accessor_raw(&positions, vertex, 2));
    }
    return true;
}

/* Without normals, tangents do not count either. */
static bool add_normals(Mesh *mesh, const GltfPrimitive *primitive, bool uses_tangents) {
    const size_t first = primitive->first_in_mesh;
    Accessor normals;
    Accessor tangents = {0};
    if (!primitive_attribute(primitive, NULL, "NORMAL", 3, &normals) ||
        (normals.bytes && uses_tangents && !primitive_attribute(primitive, NULL, "TANGENT", 4, &tangents)))
        return false;
    if ((normals.bytes && !EXTEND(mesh->point_normals, first, primitive->count)) ||
        (tangents.bytes && !EXTEND(mesh->tangents, first, primitive->count)))
        return FAIL_MEMORY(primitive->file->error);
    for (size_t i = 0; normals.bytes && i < primitive->count; i++)
        mesh->point_normals.items[first + i] = normal_pack(accessor_vec3(&normals, primitive_vertex(primitive, i)));
    for (size_t i = 0; tangents.bytes && i < primitive->count; i++) {
        const size_t vertex = primitive_vertex(primitive, i);
        const PackedTangent tangent = normal_pack(accessor_vec3(&tangents, vertex));
        mesh->tangents.items[first + i] =
            tangent && accessor_number(&tangents, vertex, 3) < 0 ? tangent | TANGENT_MIRRORED : tangent;
    }
    return true;
}

static bool add_alphas(Mesh *mesh, const GltfPrimitive *primitive, const Accessor *colors, Material *material) {
    bool is_opaque = true;
    for (size_t i = 0; is_opaque && i < primitive->count; i++)
        is_opaque = accessor_number(colors, primitive_vertex(primitive, i), 3) >= 1;
    if (is_opaque)
        return true;
    const size_t before = mesh->alphas.count;
    if (!EXTEND(mesh->alphas, primitive->first_in_mesh, primitive->count))
        return FAIL_MEMORY(primitive->file->error);
    memset(mesh->alphas.items + before, UINT8_MAX, primitive->first_in_mesh - before);
    for (size_t i = 0; i < primitive->count; i++)
        mesh->alphas.items[primitive->first_in_mesh + i] =
            (uint8_t)(saturate(accessor_number(colors, primitive_vertex(primitive, i), 3)) * 255 + 0.5F);
    material->uses_vertex_alpha = true;
    return true;
}

/* glTF's colours are linear. */
static bool add_colors(Mesh *mesh, const GltfPrimitive *primitive, const GltfMaterial *material) {
    Accessor colors;
    if (!primitive_attribute(primitive, NULL, "COLOR_0", 3, &colors))
        return false;
    if (!colors.bytes)
        return true;
    if (!EXTEND(mesh->colors, primitive->first_in_mesh, primitive->count))
        return FAIL_MEMORY(primitive->file->error);
    for (size_t i = 0; i < primitive->count; i++) {
        const Vec3 color = accessor_vec3(&colors, primitive_vertex(primitive, i));
        mesh->colors.items[primitive->first_in_mesh + i] =
            (VertexColor){srgb8_from_rgb(rgb(color.x, color.y, color.z)), true};
    }
    return !material->uses_alpha || colors.width < 4 ||
           add_alphas(mesh, primitive, &colors, &primitive->file->model->scene->materials.items[material->index]);
}

/* Where a primitive lacks the set that its material asks for, every coordinate is 0. */
static bool add_uvs(Mesh *mesh, const GltfPrimitive *primitive, size_t set, size_t slot, size_t first_triangle) {
    char name[32];
    Accessor uvs;
    snprintf(name, sizeof name, "TEXCOORD_%zu", set);
    if (!primitive_attribute(primitive, NULL, name, 2, &uvs))
        return false;
    if (!uvs.bytes)
        model_warn(primitive->file->model, "a primitive lacks the %s that its textures need", name);
    const size_t count = mesh->triangles.count - first_triangle;
    if (!(slot == 0 ? EXTEND(mesh->uvs, first_triangle, count) : EXTEND(mesh->second_uvs, first_triangle, count)))
        return FAIL_MEMORY(primitive->file->error);
    CornerUvs *out = slot == 0 ? mesh->uvs.items : mesh->second_uvs.items;
    for (size_t i = first_triangle; i < mesh->triangles.count; i++)
        for (int k = 0; k < 3; k++) {
            const size_t vertex =
                primitive_vertex(primitive, mesh->triangles.items[i].vertex[k] - primitive->first_in_mesh);
            out[i].corner[k] = uvs.bytes
                                   ? (Vec2){accessor_number(&uvs, vertex, 0), 1 - accessor_number(&uvs, vertex, 1)}
                                   : (Vec2){0, 1};
        }
    return true;
}

/* The specification gives no meaning to further colours, or to a program's own attributes, which begin with _. */
static void warn_of_unread_attributes(const GltfPrimitive *primitive) {
    json_t *attributes = json_object_get(primitive->json, "attributes");
    for (void *entry = json_object_iter(attributes); entry; entry = json_object_iter_next(attributes, entry)) {
        const char *name = json_object_iter_key(entry);
        if (name[0] == '_' || (strstr(name, "COLOR_") == name && strcmp(name, "COLOR_0") != 0))
            model_warn(primitive->file->model, "the vertex attribute %.*s is not shown", SPAN_ARGS(span_of(name)));
    }
}

bool gltf_add_attributes(GltfMeshBuilder *builder, const GltfPrimitive *primitive, const GltfMaterial *material,
                         size_t first_triangle) {
    Mesh *mesh = &builder->mesh;
    const bool is_cloud = mesh_is_cloud(mesh);
    bool ok = add_positions(mesh, primitive) && add_normals(mesh, primitive, material->uses_tangents && !is_cloud) &&
              add_colors(mesh, primitive, material);
    warn_of_unread_attributes(primitive);
    if (is_cloud && material->uv_set_count > 0)
        model_warn(primitive->file->model, "the texture coordinates of points are not used");
    for (size_t slot = 0; ok && !is_cloud && slot < material->uv_set_count; slot++)
        ok = add_uvs(mesh, primitive, material->uv_sets[slot], slot, first_triangle);
    /* A scene may lay a texture of its own on the mesh. */
    const bool has_spare_uvs = !is_cloud && material->uv_set_count == 0 &&
                               json_object_get(json_object_get(primitive->json, "attributes"), "TEXCOORD_0");
    return ok && (!has_spare_uvs || add_uvs(mesh, primitive, 0, 0, first_triangle));
}

#endif
