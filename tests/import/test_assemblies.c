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
#ifndef HAVE_ZIP
    skip();
#endif
    NEEDS_EXPAT();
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(collada_nodes_nest_and_instances_share_a_mesh),
        cmocka_unit_test(teaching_collada_has_glass_metal_spheres_and_area_lights),
        cmocka_unit_test(xml_that_would_never_end_is_refused),
        cmocka_unit_test(threemf_joins_its_parts_and_colours),
        cmocka_unit_test(an_old_fbx_is_refused_by_its_version),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
