/* From a mesh of the file to objects. Meshes that differ only in their materials share their geometry. */
#ifdef HAVE_JANSSON

#include <stdio.h>
#include <stdlib.h>

#include "import/gltf/primitive.h"

/* A primitive that is drawn. */
typedef struct DrawnPrimitive {
    const json_t *json;
    size_t index;
    PrimitiveMode mode;
    GltfMaterial material;
} DrawnPrimitive;

typedef ARRAY_OF(DrawnPrimitive) DrawnPrimitiveList;

/* All of a mesh's primitives have the same number. */
size_t gltf_morph_target_count(const json_t *mesh) {
    return json_array_size(json_object_get(json_array_get(json_object_get(mesh, "primitives"), 0), "targets"));
}

static bool sort_primitive(Gltf *gltf, MeshUse use, size_t index, DrawnPrimitiveList lists[2]) {
    const json_t *json = json_array_get(json_object_get(use.mesh, "primitives"), index);
    size_t mode = PRIMITIVE_TRIANGLES;
    if (json_object_get(json, "mode") && !json_read_size(json, "mode", &mode, gltf->file.error))
        return false;
    if (mode > PRIMITIVE_FAN)
        return FAIL(gltf->file.error, "%zu is no 'mode' of glTF's", mode);
    const bool is_lines = mode > PRIMITIVE_POINTS && mode < PRIMITIVE_TRIANGLES;
    if (is_lines || !json_object_get(json_object_get(json, "attributes"), "POSITION")) {
        model_warn(gltf->model, is_lines ? "lines are not drawn" : "a primitive has no positions, and is not drawn");
        return true;
    }
    DrawnPrimitive drawn = {json, index, .mode = (PrimitiveMode)mode};
    return gltf_material(gltf, json_object_get(json, "material"), use.scale, &drawn.material) &&
           (ARRAY_PUSH(lists[mode == PRIMITIVE_POINTS], drawn) || FAIL_MEMORY(gltf->file.error));
}

/* All that decides the geometry, as text. Vertex alpha marks its material too, so such a material is part of it. */
static char *describe_geometry(const DrawnPrimitiveList *list) {
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    if (!stream)
        return NULL;
    for (const DrawnPrimitive *drawn = list->items; drawn != ARRAY_END(*list); drawn++) {
        const GltfMaterial *material = &drawn->material;
        fprintf(stream, "%d %.9g %.9g %d %zu %zu %d %u", drawn->mode, (double)json_float_or(drawn->json, "indices", -1),
                (double)json_float_or(json_extension(drawn->json, DRACO_EXTENSION), "bufferView", -1),
                material->uv_set_count, material->uv_sets[0], material->uv_sets[1], material->uses_tangents,
                material->uses_alpha ? material->index : MATERIAL_UNSET);
        json_dumpf(json_object_get(drawn->json, "attributes"), stream, JSON_COMPACT | JSON_SORT_KEYS);
    }
    if (fclose(stream) == 0)
        return text;
    free(text);
    return NULL;
}

static bool build_geometry(Gltf *gltf, MeshUse use, const DrawnPrimitiveList *list, uint32_t *mesh_out) {
    GltfMeshBuilder builder = {gltf, use, .has_submeshes = list->count > 1};
    bool ok = gltf_spend(&gltf->file, 1, 4 * sizeof(Mesh)) && gltf_start_deformation(&builder);
    for (uint32_t i = 0; ok && i < list->count; i++) {
        const DrawnPrimitive *drawn = &list->items[i];
        ok = gltf_builder_add(&builder, drawn->json, drawn->mode, &drawn->material, i) ||
             FAIL_IN(&gltf->file, "primitives", drawn->index);
    }
    ok = ok && gltf_builder_close(&builder, mesh_out);
    gltf_builder_free(&builder);
    return ok;
}

static bool find_geometry(Gltf *gltf, MeshUse use, const DrawnPrimitiveList *list, uint32_t *mesh_out) {
    if (use.skin || gltf_morph_target_count(use.mesh) > 0)
        return build_geometry(gltf, use, list, mesh_out);
    char *text = describe_geometry(list);
    const char *key = text ? arena_string(&gltf->file.arena, text, strlen(text)) : NULL;
    free(text);
    if (!key)
        return FAIL_MEMORY(gltf->file.error);
    *mesh_out = lookup_find(&gltf->geometries, span_of(key));
    return gltf_spend(&gltf->file, strlen(key), 4) &&
           (*mesh_out != LOOKUP_NONE ||
            (build_geometry(gltf, use, list, mesh_out) &&
             (lookup_add(&gltf->geometries, span_of(key), *mesh_out) || FAIL_MEMORY(gltf->file.error))));
}

static bool add_object(Gltf *gltf, MeshUse use, const DrawnPrimitiveList *list, GltfMesh *made) {
    Scene *scene = gltf->model->scene;
    const char *name = gltf_part_name(gltf, "meshes", use.index);
    Submesh *submeshes = GLTF_ARRAY(&gltf->file, &scene->arena, Submesh, list->count);
    uint32_t mesh = 0;
    if (!submeshes || !find_geometry(gltf, use, list, &mesh))
        return false;
    for (size_t i = 0; i < list->count; i++) {
        char numbered[256]; /* of one primitive among several */
        snprintf(numbered, sizeof numbered, "%s-%zu", name ? name : "", list->items[i].index);
        submeshes[i] = (Submesh){list->items[i].material.index,
                                 {name, list->count > 1 ? model_keep_name(gltf->model, span_of(numbered)) : NULL}};
        made->scale = max_f(made->scale, list->items[i].material.scale);
    }
    made->objects[made->object_count++] = (Object){.shape = SHAPE_MESH,
                                                   .material = submeshes[0].material,
                                                   .mesh = mesh,
                                                   .submeshes = submeshes,
                                                   .submesh_count = (uint32_t)list->count,
                                                   .submesh_of = scene->meshes.items[mesh].submeshes.items};
    return true;
}

/* Nodes share a mesh unless they deform it, each in its own way. */
bool gltf_mesh(Gltf *gltf, MeshUse use, GltfMesh *mesh_out) {
    const size_t index = use.index;
    const bool is_shared = !use.skin && !use.weights && !animated_node_channel(use.animated, CLIP_ALL, NODE_WEIGHTS);
    *mesh_out = gltf->meshes[index];
    if (is_shared && mesh_out->is_made && scale_suits(mesh_out->scale, use.scale))
        return true;
    *mesh_out = (GltfMesh){.is_made = true};
    const size_t count = json_array_size(json_object_get(use.mesh, "primitives"));
    DrawnPrimitiveList lists[2] = {0}; /* triangles, and points */
    bool ok = gltf_spend(&gltf->file, count, 4 * sizeof(DrawnPrimitive));
    for (size_t i = 0; ok && i < count; i++)
        ok = sort_primitive(gltf, use, i, lists) || FAIL_IN(&gltf->file, "primitives", i);
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        ok = ok && (lists[i].count == 0 || add_object(gltf, use, &lists[i], mesh_out));
        free(lists[i].items);
    }
    if (is_shared)
        gltf->meshes[index] = *mesh_out;
    return ok || FAIL_IN(&gltf->file, "meshes", index);
}

#endif
