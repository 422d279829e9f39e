/* The formats that have hierarchies: COLLADA, 3MF and FBX. */
#include "support/check.h"
#include "support/export.h"
#include "support/loaded.h"
#include "support/scratch.h"

#define DAE_TRIANGLE                                                                                                   \
    "<library_geometries><geometry id='g'><mesh><source id='s'><float_array id='a' count='9'>0 0 0 1 0 0 0 1 0"        \
    "</float_array><technique_common><accessor source='#a' count='3' stride='3'/></technique_common></source>"         \
    "<vertices id='v'><input semantic='POSITION' source='#s'/></vertices><polylist count='1' material='m'>"            \
    "<input semantic='VERTEX' source='#v' offset='0'/><vcount>3</vcount><p>0 1 2</p></polylist></mesh></geometry>"     \
    "</library_geometries>"
#define DAE(libraries, nodes)                                                                                          \
    "<COLLADA>" libraries "<library_visual_scenes><visual_scene id='w'>" nodes "</visual_scene>"                       \
    "</library_visual_scenes><scene><instance_visual_scene url='#w'/></scene></COLLADA>"
#define DAE_EFFECT(extension)                                                                                          \
    "<library_effects><effect id='e'><extra><technique profile='CGL'>" extension "</technique></extra></effect>"       \
    "</library_effects><library_materials><material id='mat'><instance_effect url='#e'/></material></library_materials>"
#define DAE_DRESSED                                                                                                    \
    "<node><instance_geometry url='#g'><bind_material><technique_common><instance_material symbol='m' target='#mat'/>" \
    "</technique_common></bind_material></instance_geometry></node>"

#ifdef HAVE_EXPAT
#define NEEDS_EXPAT() (void)0
#else
#define NEEDS_EXPAT() skip()
#endif
#ifdef HAVE_ZIP
#define NEEDS_ZIP() NEEDS_EXPAT()
#else
#define NEEDS_ZIP() skip()
#endif

TEST(collada_nodes_nest_and_instances_share_a_mesh) {
    NEEDS_EXPAT();
    const Loaded *loaded = load_text(
        "a.dae",
        DAE("<asset><up_axis>Z_UP</up_axis></asset>" DAE_TRIANGLE
            "<library_nodes><node id='n'><scale>2 2 2</scale><instance_geometry url='#g'/></node></library_nodes>",
            "<node><translate>5 0 0</translate><rotate>0 0 1 90</rotate><instance_node url='#n'/></node>"
            "<node><matrix>1 0 0 0 0 1 0 0 0 0 1 7 0 0 0 1</matrix><instance_node url='#n'/></node>"));
    assert_int_equal(loaded->model.up, UP_Z);
    assert_int_equal(loaded->scene.meshes.count, 1);
    assert_near(loaded->area, 4, 1e-5);
    const int turned = loaded->faces.items[0].corners[0][0] > 1 ? 0 : 1;
    assert_near(loaded->faces.items[turned].corners[1][0], 5, 1e-5);
    assert_near(loaded->faces.items[turned].corners[1][1], 2, 1e-5);
    assert_near(loaded->faces.items[1 - turned].corners[1][2], 7, 1e-5);
}

TEST(teaching_collada_has_glass_metal_spheres_and_area_lights) {
    NEEDS_EXPAT();
    const char *glass =
        DAE(DAE_TRIANGLE DAE_EFFECT("<glass><transmittance>1 1 1</transmittance><ior>1.45</ior></glass>"), DAE_DRESSED);
    assert_near(load_text("a.dae", glass)->faces.items->material->glass, 1.45, 1e-6);
    const char *metal =
        DAE(DAE_TRIANGLE DAE_EFFECT("<microfacet><alpha>0.25</alpha><eta>1 1 1</eta><k>2 2 2</k></microfacet>"),
            DAE_DRESSED);
    const Material *rough = load_text("a.dae", metal)->faces.items->material;
    assert_near(rough->color[0] * rough->metal, 0.5, 1e-6); /* ((n - 1)^2 + k^2) / ((n + 1)^2 + k^2) */
    assert_near(rough->roughness, 0.5, 1e-6);
    write_text(
        "a.dae",
        DAE("<library_geometries><geometry id='g'><extra><technique profile='CMU462'><sphere><radius>0.5"
            "</radius></sphere></technique></extra></geometry></library_geometries><library_lights><light id='l'>"
            "<technique_common><point><color>1 1 1</color></point></technique_common><extra><technique profile='CGL'><area>"
            "<color>10 10 10</color></area></technique></extra></light></library_lights>",
            "<node><instance_geometry url='#g'/></node><node><translate>0 0 2</translate><instance_light url='#l'/></node>"));
    const char *json = shell("raytty info --json a.dae").out;
    assert_near(json_number(json, "spheres"), 1, 0);
    assert_near(json_number(json, "lights"), 1, 0);
    assert_near(json_number(json, "triangles"), 0, 0);
}

TEST(xml_that_would_never_end_is_refused) {
    NEEDS_EXPAT();
    static const char *const CASES[][2] = {
        {DAE(DAE_TRIANGLE, "<node id='n'><instance_geometry url='#g'/><instance_node url='#n'/></node>"), "a.dae:1:"},
        {DAE(DAE_TRIANGLE, "<node><instance_geometry url='#none'/></node>"), "none"},
        {"\r\n\n<COLLADA>\n<asset>", "a.dae:4: the file is cut short"},
        {"<COLLADA>\n<asset>", "a.dae:2: the file is cut short"}};
    assert_each_refused("a.dae", CASES, COUNT_OF(CASES));
    shell("echo '<COLLADA>' >deep.dae; yes '<a>' | head -n 5000 >>deep.dae");
    assert_contains(try_file("deep.dae")->error.message, "limit of 1024");
    FILE *file = fopen("wide.dae", "w");
    fputs("<COLLADA>" DAE_TRIANGLE "<library_nodes><node id='n0'><instance_geometry url='#g'/></node>", file);
    for (int i = 0; i < 40; i++)
        fprintf(file, "<node id='n%d'><instance_node url='#n%d'/><instance_node url='#n%d'/></node>", i + 1, i, i);
    fputs(&DAE("</library_nodes>", "<node><instance_node url='#n40'/></node>")[strlen("<COLLADA>")], file);
    fclose(file);
    assert_contains(try_file("wide.dae")->error.message, "limit");
}

#define THREEMF_TRIANGLE(properties)                                                                                   \
    "<mesh><vertices><vertex x='0' y='0' z='0'/><vertex x='1' y='0' z='0'/><vertex x='0' y='1' z='0'/></vertices>"     \
    "<triangles><triangle v1='0' v2='1' " properties "/></triangles></mesh>"

static const Loaded *try_package(const char *model, const char *other_part) {
    FILE *file = fopen("a.3mf", "wb");
    write_zip(file, (const char *const[]){"Metadata/thumbnail.png", "not a picture", THREEMF_RELATIONS,
                                          "3D/3dmodel.model", model, "3D/other.model", other_part, NULL});
    fclose(file);
    return try_file("a.3mf");
}

TEST(threemf_joins_its_parts_and_colours) {
    NEEDS_ZIP();
    const char *root =
        "<model xmlns:p='http://schemas.microsoft.com/3dmanufacturing/production/2015/06'><resources><object id='1'>"
        "<components><component p:path='/3D/other.model' objectid='1' transform='2 0 0 0 2 0 0 0 2 0 0 3'/></components>"
        "</object></resources><build><item objectid='1'/><item objectid='1' transform='1 0 0 0 1 0 0 0 1 9 0 0'/></build></model>";
    const Loaded *loaded = try_package(
        root,
        "<model xmlns:m='http://schemas.microsoft.com/3dmanufacturing/material/2015/02'><resources><m:colorgroup id='5'>"
        "<m:color color='#FF0000'/><m:color color='#0080ffFF'/></m:colorgroup><object id='1'>" THREEMF_TRIANGLE(
            "v3='2' pid='5' p1='0' p2='1' p3='0'") "</object></resources></model>");
    assert_string_equal(loaded->error.message, "");
    assert_near(loaded->area, 4, 1e-6);
    assert_near(loaded->faces.items[0].corners[1][0] + loaded->faces.items[1].corners[1][0], 13, 1e-6);
    assert_near(loaded->faces.items[1].corners[1][2], 3, 1e-6);
    assert_paint(loaded->faces.items->colors[1], 0, 128, 255);
    assert_contains(try_package(root, "<model><resources><object id='1'>" THREEMF_TRIANGLE(
                                          "v3='3'") "</object></resources></model>")
                        ->error.message,
                    "other.model:1:");
    assert_contains(try_package(root, root)->error.message, "a.3mf");
}

TEST(an_old_fbx_is_refused_by_its_version) {
#ifndef HAVE_ASSIMP
    skip();
#endif
    write_bytes("old.fbx", "Kaydara FBX Binary  \0\x1A\0\xD4\x17\0\0\0\0\0\0", 31);
    assert_contains(try_file("old.fbx")->error.message, "FBX 6.1");
}

#define THREEMF_CORE "http://schemas.microsoft.com/3dmanufacturing/core/2015/02"

TEST(threemf_goes_by_namespaces_and_not_by_prefixes) {
    NEEDS_ZIP();
    const Loaded *loaded = try_package(
        "<c:model xmlns:c='" THREEMF_CORE
        "' xmlns='urn:other' xmlns:m='urn:acme'><c:resources><object id='1'><c:vertex/>"
        "</object><m:base/><object xmlns='" THREEMF_CORE "' id='1'>" THREEMF_TRIANGLE(
            "m:v3='9' v3='2'") "</object></c:resources>"
                               "<c:build><item objectid='1'/><c:item m:path='/none' m:transform='2 0 0 0 2 0 0 0 2 0 0 0' objectid='1'/></c:build></c:model>",
        "");
    assert_string_equal(loaded->error.message, "");
    assert_near(loaded->area, 0.5, 0);
    assert_warned(loaded, "<base>");
}

static const Loaded *load_project(const char *config_name, const char *config) {
    FILE *file = fopen("a.3mf", "wb");
    write_zip(
        file,
        (const char *const[]){
            THREEMF_RELATIONS, config_name, config, "3D/3dmodel.model",
            "<model><resources><object id='1'>" THREEMF_TRIANGLE(
                "v3='2'/><triangle v1='2' v2='1' v3='0'") "</object>"
                                                          "<object id='2'><components><component objectid='1' transform='3 0 0 0 3 0 0 0 3 0 0 0'/><component objectid='1'/>"
                                                          "</components></object></resources><build><item objectid='2'/></build></model>",
            NULL});
    fclose(file);
    return load_file("a.3mf");
}

TEST(a_slicers_modifiers_are_no_part_of_the_model) {
    NEEDS_ZIP();
    const Loaded *loaded = load_project(
        "Metadata/Slic3r_PE_model.config",
        "<config><object id='1'><volume firstid='0' lastid='0'><metadata key='volume_type' value='SupportBlocker'/></volume>"
        "<volume firstid='1' lastid='1'><metadata key='volume_type' value='ModelPart'/></volume></object></config>");
    assert_near(loaded->area, 5, 0);
    assert_near(loaded->faces.items->normals[0].z, -1, 2e-3);
    assert_warned(loaded, "modifier");
    loaded =
        load_project("Metadata/model_settings.config", "<config><object id='2'><part id='1' subtype='negative_part'/>"
                                                       "<part id='1' subtype='normal_part'/></object></config>");
    assert_near(loaded->area, 1, 0);
    assert_warned(loaded, "negative");
}

#define DAE_SHADER(shader)                                                                                             \
    "<library_effects><effect id='e'><profile_COMMON><technique><phong>" shader                                        \
    "</phong></technique></profile_COMMON>"                                                                            \
    "</effect></library_effects><library_materials><material id='mat'><instance_effect url='#e'/></material></library_materials>"
#define DAE_TRANSPARENCY(before, level)                                                                                \
    DAE(DAE_TRIANGLE DAE_SHADER(before "<transparency><float>" level "</float></transparency>"), DAE_DRESSED)

TEST(collada_transparency_follows_its_mode_and_hides_nothing_wholly) {
    NEEDS_EXPAT();
    assert_near(load_text("a.dae", DAE_TRANSPARENCY("", "0.25"))->faces.items->material->opacity, 0.25, 0);
    assert_near(load_text("a.dae", DAE_TRANSPARENCY("", "0"))->faces.items->material->opacity, 1, 0);
    const char *inverted =
        DAE_TRANSPARENCY("<transparent opaque='RGB_ZERO'><color>1 1 1 1</color></transparent>", "0.25");
    assert_near(load_text("a.dae", inverted)->faces.items->material->opacity, 0.75, 1e-6);
}

#define DAE_UVS(set)                                                                                                   \
    "<source id='uv" set "'><float_array>" set                                                                         \
    " 0</float_array><technique_common><accessor stride='2'/></technique_common></source>"
#define DAE_UV_INPUT(set) "<input semantic='TEXCOORD' source='#uv" set "' offset='1' set='" set "'/>"
#define DAE_BOUND(set)                                                                                                 \
    "<node><instance_geometry url='#g'><bind_material><technique_common><instance_material symbol='m' target='#mat'>"  \
    "<bind_vertex_input semantic='other' input_semantic='TEXCOORD' input_set='2'/><bind_vertex_input semantic='map' "  \
    "input_semantic='TEXCOORD' input_set='" set                                                                        \
    "'/></instance_material></technique_common></bind_material></instance_geometry></node>"

TEST(each_collada_instance_binds_a_texture_to_its_own_set) {
    NEEDS_EXPAT();
#ifndef HAVE_STB
    skip();
#endif
    write_bytes("a.ppm", "P6 1 1 255 abc", 14);
    const Loaded *loaded = load_text(
        "a.dae",
        DAE("<library_geometries><geometry id='g'><mesh><source id='s'><float_array>0 0 0 1 0 0 0 1 0</float_array></source>" DAE_UVS(
                "1") DAE_UVS("2")
                DAE_UVS("3") "<vertices><input semantic='POSITION' source='#s'/></vertices><triangles material='m'>"
                             "<input semantic='VERTEX' offset='0'/>" DAE_UV_INPUT("1") DAE_UV_INPUT("2")
                                 DAE_UV_INPUT("3") "<p>0 0 1 0 2 0</p></triangles>"
                                                   "</mesh></geometry></library_geometries>" DAE_SHADER(
                                                       "<diffuse><texture texture='a.ppm' texcoord='map'/></diffuse>"),
            DAE_BOUND("1") DAE_BOUND("2") DAE_BOUND("3") DAE_BOUND("9")));
    for (size_t i = 0; i < 4; i++) {
        const Mesh *mesh = &loaded->scene.meshes.items[loaded->model.contents.objects.items[i].mesh];
        const bool is_second = loaded->faces.items[i].material->textures->uv_set;
        assert_near((is_second ? mesh->second_uvs.items : mesh->uvs.items)->corner[0].x, i < 3 ? (double)i + 1 : 1, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(collada_nodes_nest_and_instances_share_a_mesh),
        cmocka_unit_test(teaching_collada_has_glass_metal_spheres_and_area_lights),
        cmocka_unit_test(xml_that_would_never_end_is_refused),
        cmocka_unit_test(threemf_joins_its_parts_and_colours),
        cmocka_unit_test(an_old_fbx_is_refused_by_its_version),
        cmocka_unit_test(threemf_goes_by_namespaces_and_not_by_prefixes),
        cmocka_unit_test(a_slicers_modifiers_are_no_part_of_the_model),
        cmocka_unit_test(collada_transparency_follows_its_mode_and_hides_nothing_wholly),
        cmocka_unit_test(each_collada_instance_binds_a_texture_to_its_own_set),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
