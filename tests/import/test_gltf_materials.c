/* What glTF's materials, and their extensions, become. */
#ifdef HAVE_WEBP
#include <webp/encode.h>
#endif

#include "support/check.h"
#include "support/export.h"
#include "support/gltf_writer.h"
#include "support/scratch.h"

#ifdef HAVE_STB
#define NEEDS_IMAGES() NEEDS_GLTF()
#else
#define NEEDS_IMAGES() skip()
#endif

/* On a triangle with colours, and with three sets of coordinates whose first corners have u of 0, 1 and 2. */
static const Loaded *load_material(const char *material) {
    char members[2048];
    gltf_start();
    GLTF_TRIANGLE();
    for (int set = 0; set < 3; set++)
        GLTF_FLOATS("VEC2", (float)set, 0, 0, 0, 0, 0);
    GLTF_FLOATS("VEC4", 0, 0, 0, 0.2F, 0, 0, 0, 1, 0, 0, 0, 1);
    write_bytes("a.ppm", "P6 1 1 255 \x80\x80\x80", 14);
    snprintf(
        members, sizeof members,
        GLTF_MESH(
            ",'TEXCOORD_0':1,'TEXCOORD_1':2,'TEXCOORD_2':3,'COLOR_0':4",
            ",'material':0") ",'nodes':[{'mesh':0,'scale':[3,3,3]}],'images':[{'uri':'a.ppm'},{'uri':'a.webp'}],'samplers':[{'magFilter':9728,"
                             "'wrapS':33071,'wrapT':33648}],'textures':[{'source':0,'sampler':0},{'extensions':{'EXT_texture_webp':"
                             "{'source':1}}}],'materials':[{%s}]",
        material);
    return gltf_load(members);
}

static const Material *material_of(const char *material) {
    return load_material(material)->faces.items->material;
}

TEST(the_defaults_are_the_specifications) {
    NEEDS_GLTF();
    const Material *plain = material_of("");
    assert_near(plain->color[2] * plain->metal * plain->roughness * plain->opacity, 1, 0);
    assert_near(plain->coat.reflectance, 0.04, 1e-6);
    assert_true(plain->culls_back_faces);
    assert_false(material_of("'doubleSided':true")->culls_back_faces);
    assert_paint(load_material("")->faces.items->colors[0], 0, 0, 0); /* black is meant, and is no blank */
}

#define HALF_CLEAR "'pbrMetallicRoughness':{'baseColorFactor':[1,1,1,0.5]}"

TEST(alpha_counts_only_in_the_modes_that_use_it) {
    NEEDS_GLTF();
    assert_false(material_passes_light(material_of(HALF_CLEAR)));
    assert_false(material_passes_light(material_of(HALF_CLEAR ",'alphaMode':'MASK','alphaCutoff':0")));
    assert_near(material_of(HALF_CLEAR ",'alphaMode':'MASK'")->alpha_cutoff, 0.5, 0);
    assert_near(material_of(HALF_CLEAR ",'alphaMode':'MASK','alphaCutoff':0.75")->alpha_cutoff, 0.75, 0);
    const Loaded *blended = load_material(HALF_CLEAR ",'alphaMode':'BLEND','alphaCutoff':0.75");
    assert_near(blended->faces.items->material->alpha_cutoff, 0, 0);
    assert_near(blended->faces.items->material->opacity, 0.5, 0);
    assert_true(blended->faces.items->material->uses_vertex_alpha);
    assert_int_equal(blended->scene.meshes.items->alphas.items[0], 51);
}

TEST(the_extensions_give_their_numbers) {
    NEEDS_GLTF();
    const Material *layered = material_of(
        "'emissiveFactor':[0.5,0,0],'extensions':{'KHR_materials_emissive_strength':{'emissiveStrength':8},"
        "'KHR_materials_ior':{'ior':2},'KHR_materials_specular':{'specularFactor':0.5,'specularColorFactor':[1,2,3]},"
        "'KHR_materials_clearcoat':{'clearcoatFactor':0.25},'KHR_materials_sheen':{'sheenColorFactor':[0,1,0]}}");
    assert_near(layered->emit[0], 4, 0);
    assert_near(layered->coat.reflectance, 1.0 / 9, 1e-6);
    assert_near(layered->coat.weight * layered->coat.tint[2], 1.5, 0);
    assert_near(layered->clearcoat.weight * layered->sheen.color[1], 0.25, 0);
    const Material *glossy = material_of("'extensions':{'KHR_materials_pbrSpecularGlossiness':"
                                         "{'specularFactor':[1,0.75,0.25],'glossinessFactor':0.75}}");
    assert_near(glossy->coat.reflectance * glossy->coat.tint[1], 0.75, 0);
    assert_near(glossy->roughness + glossy->metal, 0.25, 0);
    const Material *unlit = material_of("'emissiveFactor':[1,1,1],'extensions':{'KHR_materials_unlit':{}}");
    assert_true(unlit->unlit);
    assert_near(unlit->emit[0], 0, 0);
}

#define CLEAR "'extensions':{'KHR_materials_transmission':{'transmissionFactor':0.75}"

TEST(glass_is_thin_without_a_volume_and_absorbs_in_the_files_units) {
    NEEDS_GLTF();
    const Material *pane = material_of(CLEAR "}");
    assert_near(pane->glass * pane->transmission, 1.5 * 0.75, 0);
    assert_true(pane->volume.is_thin);
    const Material *solid = material_of(
        CLEAR ",'KHR_materials_volume':{'thicknessFactor':1,'attenuationDistance':6,'attenuationColor':[0.25,1,1]}}");
    assert_false(solid->volume.is_thin);
    assert_near(expf(-2 * solid->volume.absorption[0]), 0.25, 1e-5); /* the node makes 2 of its units 6 */
}

TEST(each_map_has_its_own_coordinates_sampler_and_encoding) {
    NEEDS_IMAGES();
    const Loaded *loaded = load_material("'pbrMetallicRoughness':{'baseColorTexture':{'index':0,'texCoord':2}},"
                                         "'normalTexture':{'index':0,'texCoord':1,'scale':2}");
    const Mesh *mesh = loaded->scene.meshes.items;
    const Texture *color = loaded->faces.items->material->textures;
    const Texture *normal = loaded->faces.items->material->maps[MAP_NORMAL];
    assert_near((color->uv_set ? mesh->second_uvs.items : mesh->uvs.items)->corner[0].x, 2, 0);
    assert_near((normal->uv_set ? mesh->second_uvs.items : mesh->uvs.items)->corner[0].x, 1, 0);
    assert_true(color->is_nearest && color->wraps[0] == WRAP_CLAMP && color->wraps[1] == WRAP_MIRROR);
    assert_near(normal->strength, 2, 0);
    assert_near(texel_of(loaded, color, 0)[0], 0.2159, 1e-3);
    assert_near(texel_of(loaded, normal, 0)[0], 128.0 / 255, 1e-3);
}

TEST(a_texture_transform_takes_a_point_where_the_extension_says) {
    NEEDS_IMAGES();
    const Texture *map = material_of("'occlusionTexture':{'index':0,'extensions':{'KHR_texture_transform':"
                                     "{'offset':[0.1,0.2],'rotation':0.5,'scale':[2,3]}}}")
                             ->maps[MAP_OCCLUSION];
    const double u = 0.3;
    const double v = 0.9; /* downward, as the file has it */
    const double x = u * map->frequency.x;
    const double y = (1 - v) * map->frequency.y;
    assert_near(x * cosf(map->rotation) - y * sinf(map->rotation) + map->offset.x,
                2 * u * cos(0.5) + 3 * v * sin(0.5) + 0.1, 1e-5);
    assert_near(1 - (x * sinf(map->rotation) + y * cosf(map->rotation) + map->offset.y),
                3 * v * cos(0.5) - 2 * u * sin(0.5) + 0.2, 1e-5);
}

#define WEBP_GLOW "'emissiveFactor':[1,1,1],'emissiveTexture':{'index':1}"

TEST(a_webp_texture_is_read_and_a_missing_glow_map_leaves_no_glow) {
    NEEDS_GLTF();
    const Loaded *without = load_material(WEBP_GLOW);
    assert_warned(without, "a.webp");
    assert_near(without->faces.items->material->emit[0], 0, 0);
#ifdef HAVE_WEBP
    uint8_t *bytes = NULL;
    const size_t size = WebPEncodeLosslessRGB((uint8_t[]){10, 20, 30}, 1, 1, 3, &bytes);
    write_bytes("a.webp", bytes, size);
    WebPFree(bytes);
    assert_int_equal(load_material(WEBP_GLOW)->scene.images.items->mipmap.levels->texels->color.g, 20);
#endif
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_defaults_are_the_specifications),
        cmocka_unit_test(alpha_counts_only_in_the_modes_that_use_it),
        cmocka_unit_test(the_extensions_give_their_numbers),
        cmocka_unit_test(glass_is_thin_without_a_volume_and_absorbs_in_the_files_units),
        cmocka_unit_test(each_map_has_its_own_coordinates_sampler_and_encoding),
        cmocka_unit_test(a_texture_transform_takes_a_point_where_the_extension_says),
        cmocka_unit_test(a_webp_texture_is_read_and_a_missing_glow_map_leaves_no_glow),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
