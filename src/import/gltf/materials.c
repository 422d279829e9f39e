/* From a glTF material, with its extensions, to ours. */
#ifdef HAVE_JANSSON

#include <stdlib.h>

#include "import/fields.h"
#include "import/gltf/gltf.h"

typedef struct MaterialReader {
    Gltf *gltf;
    const json_t *json;
    Material material;
    GltfMaterial *made;
} MaterialReader;

static float share_or(const json_t *object, const char *key, float otherwise) {
    return saturate(json_float_or(object, key, otherwise));
}

static Texture *read_map(MaterialReader *reader, const json_t *owner, const char *key, MapKind kind) {
    const bool is_color = kind == MAP_EMIT || kind == MAP_COAT_TINT || kind == MAP_SHEEN_COLOR;
    Texture *map = gltf_texture(reader->gltf, json_object_get(owner, key), is_color ? MAP_USE_COLOR : MAP_USE_NUMBERS,
                                reader->made);
    reader->material.maps[kind] = map;
    return map;
}

static void read_normal_map(MaterialReader *reader, const json_t *owner, const char *key, MapKind kind) {
    Texture *map = read_map(reader, owner, key, kind);
    if (map)
        map->strength = clamp_f(json_float_or(json_object_get(owner, key), "scale", 1), -1e3F, 1e3F);
    reader->made->uses_tangents |= map != NULL;
}

/* A mask with a cutoff of 0 hides nothing. */
static void read_base_color(MaterialReader *reader, const json_t *owner, const char *factor_key, const char *map_key) {
    Material *material = &reader->material;
    const char *mode = json_text(reader->json, "alphaMode");
    double factor[4] = {1, 1, 1, 1};
    if (!json_read_numbers(owner, factor_key, 4, factor))
        json_read_numbers(owner, factor_key, 3, factor);
    if (strcmp(mode, "MASK") == 0)
        material->alpha_cutoff = clamp_f(json_float_or(reader->json, "alphaCutoff", 0.5F), 0, 2);
    reader->made->uses_alpha = material->alpha_cutoff > 0 || strcmp(mode, "BLEND") == 0;
    material->color = color_of_numbers(factor, 1);
    material->opacity = reader->made->uses_alpha ? saturate(finite_or_zero(factor[3])) : 1;
    if (material->alpha_cutoff > 1) { /* which no alpha reaches */
        material->opacity = 0;
        material->alpha_cutoff = 1;
    }
    maps_cover(reader->gltf->model, material,
               gltf_texture(reader->gltf, json_object_get(owner, map_key),
                            reader->made->uses_alpha ? MAP_USE_CUTOUT : MAP_USE_COLOR, reader->made));
}

/* The specular colour is the whole reflectance, seen head on. */
static void read_specular_glossiness(MaterialReader *reader, const json_t *json) {
    read_base_color(reader, json, "diffuseFactor", "diffuseTexture");
    reader->material.coat = (Coat){1, 1, json_color_or(json, "specularFactor", 1, 1), false};
    reader->material.roughness = 1 - share_or(json, "glossinessFactor", 1);
    read_map(reader, json, "specularGlossinessTexture", MAP_COAT_TINT);
    read_map(reader, json, "specularGlossinessTexture", MAP_GLOSSINESS);
}

/* The distance over which a volume absorbs is in the file's units, and a material's is in its mesh's. */
static void read_transmission(MaterialReader *reader, float ior, float scale) {
    Material *material = &reader->material;
    const json_t *transmission = json_extension(reader->json, "KHR_materials_transmission");
    const json_t *volume = json_extension(reader->json, "KHR_materials_volume");
    if (share_or(transmission, "transmissionFactor", 0) == 0)
        return;
    material->glass = clamp_f(ior, 1, 4);
    material->transmission = share_or(transmission, "transmissionFactor", 0);
    read_map(reader, transmission, "transmissionTexture", MAP_TRANSMISSION);
    material->volume.is_thin = !(json_float_or(volume, "thicknessFactor", 0) > 0);
    const float distance = json_float_or(volume, "attenuationDistance", 0);
    const Rgb passed = json_color_or(volume, "attenuationColor", 1, 1);
    if (material->volume.is_thin || !(distance > 0))
        return;
    reader->made->scale = clamp_f(fabsf(scale), 1e-12F, 1e12F);
    for (int i = 0; i < 3; i++)
        material->volume.absorption[i] = min_f(-logf(max_f(passed[i], 1e-6F)) * reader->made->scale / distance, 1e18F);
}

static void read_metallic_roughness(MaterialReader *reader, const json_t *json, float scale) {
    Material *material = &reader->material;
    read_base_color(reader, json, "baseColorFactor", "baseColorTexture");
    material->metal = share_or(json, "metallicFactor", 1);
    material->roughness = share_or(json, "roughnessFactor", 1);
    if (!read_map(reader, json, "metallicRoughnessTexture", MAP_METAL) &&
        json_object_get(json, "metallicRoughnessTexture"))
        material->metal = 0; /* the factor is 1 only to let the map through */
    const float ior = clamp_f(json_float_or(json_extension(reader->json, "KHR_materials_ior"), "ior", 1.5F), 0, 1e6F);
    const json_t *specular = json_extension(reader->json, "KHR_materials_specular");
    material->coat = (Coat){square((ior - 1) / (ior + 1)), share_or(specular, "specularFactor", 1),
                            json_color_or(specular, "specularColorFactor", 1, 1e3), false};
    read_map(reader, specular, "specularTexture", MAP_COAT_WEIGHT);
    read_map(reader, specular, "specularColorTexture", MAP_COAT_TINT);
    read_transmission(reader, ior, scale);
}

static void read_outer_layers(MaterialReader *reader) {
    Material *material = &reader->material;
    const json_t *clearcoat = json_extension(reader->json, "KHR_materials_clearcoat");
    const json_t *sheen = json_extension(reader->json, "KHR_materials_sheen");
    material->clearcoat =
        (Clearcoat){share_or(clearcoat, "clearcoatFactor", 0), share_or(clearcoat, "clearcoatRoughnessFactor", 0)};
    material->sheen =
        (Sheen){json_color_or(sheen, "sheenColorFactor", 0, 1), share_or(sheen, "sheenRoughnessFactor", 0)};
    if (material->clearcoat.weight > 0) {
        read_map(reader, clearcoat, "clearcoatTexture", MAP_CLEARCOAT);
        read_map(reader, clearcoat, "clearcoatRoughnessTexture", MAP_CLEARCOAT_ROUGHNESS);
        read_normal_map(reader, clearcoat, "clearcoatNormalTexture", MAP_CLEARCOAT_NORMAL);
    }
    if (float4_max3(material->sheen.color) > 0) {
        read_map(reader, sheen, "sheenColorTexture", MAP_SHEEN_COLOR);
        read_map(reader, sheen, "sheenRoughnessTexture", MAP_SHEEN_ROUGHNESS);
    }
}

/* Without its map, a surface that should glow in places would glow all over. */
static void read_emission(MaterialReader *reader) {
    const json_t *strength = json_extension(reader->json, "KHR_materials_emissive_strength");
    const Rgb emit = json_color_or(reader->json, "emissiveFactor", 0, 1e3) *
                     clamp_f(json_float_or(strength, "emissiveStrength", 1), 0, 1e6F);
    if (float4_max3(emit) > 0 && (!json_object_get(reader->json, "emissiveTexture") ||
                                  read_map(reader, reader->json, "emissiveTexture", MAP_EMIT)))
        reader->material.emit = emit;
}

static void read_material(MaterialReader *reader, float scale) {
    const json_t *json = reader->json;
    const json_t *metallic = json_object_get(json, "pbrMetallicRoughness");
    const json_t *glossy = json_extension(json, "KHR_materials_pbrSpecularGlossiness");
    reader->material.name = gltf_name(reader->gltf, json);
    reader->material.vertex_colors = VERTEX_COLORS_MULTIPLY;
    reader->material.unlit = json_extension(json, "KHR_materials_unlit");
    if (reader->material.unlit) {
        read_base_color(reader, metallic, "baseColorFactor", "baseColorTexture");
        return;
    }
    if (glossy)
        read_specular_glossiness(reader, glossy);
    else
        read_metallic_roughness(reader, metallic, scale);
    read_normal_map(reader, json, "normalTexture", MAP_NORMAL);
    read_emission(reader);
    Texture *occlusion = read_map(reader, json, "occlusionTexture", MAP_OCCLUSION);
    if (occlusion)
        occlusion->strength = share_or(json_object_get(json, "occlusionTexture"), "strength", 1);
    read_outer_layers(reader);
}

/* The specification's default is a wholly rough white metal, which looks like this and takes longer to shade. */
static Material default_material(void) {
    Material material = material_default();
    material.vertex_colors = VERTEX_COLORS_REPLACE;
    return material;
}

bool gltf_preload_images(Gltf *gltf) {
    GltfFile *file = &gltf->file;
    const size_t count = gltf_count(file, "materials");
    bool *is_listed = GLTF_ARRAY(file, &file->arena, bool, count);
    gltf->is_listing_images = true;
    for (size_t mesh = 0; is_listed && mesh < gltf_count(file, "meshes"); mesh++) {
        const json_t *primitives = json_object_get(gltf_item(file, "meshes", mesh), "primitives");
        for (size_t i = 0; i < json_array_size(primitives); i++) {
            const double index = (double)json_float_or(json_array_get(primitives, i), "material", -1);
            if (!is_index(index, count) || is_listed[(size_t)index])
                continue;
            is_listed[(size_t)index] = true;
            read_material(&(MaterialReader){gltf, gltf_item(file, "materials", (size_t)index), default_material(),
                                            &(GltfMaterial){0}},
                          1);
        }
    }
    gltf->is_listing_images = false;
    maps_preload(gltf->model, gltf->listed_images.items, gltf->listed_images.count);
    ARRAY_FREE(gltf->listed_images);
    return is_listed;
}

bool gltf_material(Gltf *gltf, const json_t *index_json, float scale, GltfMaterial *material_out) {
    size_t index = gltf_count(&gltf->file, "materials");
    if (index_json && !gltf_index(&gltf->file, "materials", index_json, &index))
        return false;
    GltfMaterial *made = &gltf->materials[index];
    if (!made->is_made || !scale_suits(made->scale, scale)) {
        *made = (GltfMaterial){.is_made = true};
        MaterialReader reader = {gltf, gltf_item(&gltf->file, "materials", index), default_material(), made};
        if (index_json)
            read_material(&reader, scale);
        reader.material.culls_back_faces = !json_is_true(json_object_get(reader.json, "doubleSided"));
        if (!gltf_spend(&gltf->file, 1, sizeof(Material)) ||
            !model_add_material(gltf->model, reader.material, &made->index))
            return false;
    }
    *material_out = *made;
    return true;
}

#endif
