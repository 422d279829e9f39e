#include "import/model.h"

#ifdef HAVE_JANSSON

#include <stdio.h>

#include "import/gltf/gltf.h"

/* Those that are read, and those that say nothing of how a model looks. */
static const char *const KNOWN_EXTENSIONS[] = {
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_transform",
    "KHR_xmp",
    "KHR_xmp_json_ld",
    "VRM",
    "VRMC_vrm",
};

const char *gltf_part_name(const Gltf *gltf, const char *list, size_t index) {
    char place[48];
    snprintf(place, sizeof place, "%s[%zu]", list, index);
    const char *own = json_text(gltf_item(&gltf->file, list, index), "name");
    return model_keep_name(gltf->model, span_of(*own ? own : place));
}

static bool is_known(const char *extension) {
    for (size_t i = 0; i < COUNT_OF(KNOWN_EXTENSIONS); i++)
        if (strcmp(extension, KNOWN_EXTENSIONS[i]) == 0)
            return true;
    return false;
}

static bool check_extensions(const GltfFile *file) {
    for (size_t i = 0; i < gltf_count(file, "extensionsRequired"); i++) {
        const char *name = json_string_value(gltf_item(file, "extensionsRequired", i));
        if (name && !is_known(name))
            return FAIL(file->error, "it requires the extension %.80s, which is not read", name);
    }
    for (size_t i = 0; i < gltf_count(file, "extensionsUsed"); i++) {
        const char *name = json_string_value(gltf_item(file, "extensionsUsed", i));
        if (name && !is_known(name))
            model_warn(file->model, "the extension %.80s is not read, and the model is shown without it", name);
    }
    return true;
}

static bool read_all(Gltf *gltf) {
    GltfFile *file = &gltf->file;
    gltf->materials = ARENA_ARRAY(&file->arena, GltfMaterial, gltf_count(file, "materials") + 1);
    gltf->meshes = ARENA_ARRAY(&file->arena, GltfMesh, gltf_count(file, "meshes"));
    gltf->images = ARENA_ARRAY(&file->arena, FileData, gltf_count(file, "images"));
    gltf->skins = ARENA_ARRAY(&file->arena, const Skin *, gltf_count(file, "skins"));
    gltf->model->up = UP_Y;
    gltf->model->is_literal = true;
    uint32_t *order = NULL;
    return (!file->arena.failed || FAIL_MEMORY(file->error)) && check_extensions(file) &&
           gltf_read_hierarchy(gltf, &order) && gltf_read_animations(gltf) && gltf_preload_images(gltf) &&
           gltf_add_scene(gltf, order);
}

/* Version 1 is another format altogether, and is left to Assimp. */
bool gltf_read(Model *model) {
    Gltf gltf = {.model = model};
    const bool ok =
        gltf_file_open(&gltf.file, model) &&
        (gltf.file.is_version_1 || read_all(&gltf) || FAIL(model->error, "%s: %s", model->path, model->error->message));
    draco_stop(&gltf.draco);
    lookup_free(&gltf.geometries);
    gltf_file_close(&gltf.file);
    return ok && (!gltf.file.is_version_1 || assimp_read(model));
}

#else

bool gltf_read(Model *model) {
    return FAIL(model->error, "%s: this raytty was built without jansson; install libjansson-dev and build it again",
                model->path);
}

#endif
