/* glTF's containers, accessors, primitives and nodes. */
#ifdef HAVE_MESHOPT
#include <meshoptimizer.h>
#endif

#include "support/check.h"
#include "support/export.h"
#include "support/gltf_writer.h"
#include "support/scratch.h"

/* A red rectangle of 2 by 1, from Draco's own encoder: positions, and then colours as bytes. */
#define DRACO_RECTANGLE                                                                                                \
    "RFJBQ08CAgEBAAAABAIBAgAAAR//ARH/AREC/wAAAAAAAQAJAwAAAgECAgMAAQEBAQEADwMBIAEQKwEQAwAUkAgA/n8AQAAAAAAA/z8AAAAAAAAAAAAAAAAAAAAAAEAOAQEBAAIDAUABAAEAAAAAAP8AAAA="
#define DRACO_BYTES "116"

static void assert_corner(const double corner[3], double x, double y, double z) {
    assert_near(corner[0], x, 1e-4);
    assert_near(corner[1], y, 1e-4);
    assert_near(corner[2], z, 1e-4);
}

TEST(integers_are_normalised_as_the_specification_says) {
    NEEDS_GLTF();
    GLTF_WHOLES(int8_t, GLTF_BYTE, "VEC3", GLTF_NORMALIZED, -128, -127, 127, 0, 0, 0, 127, 0, 0);
    assert_corner(gltf_load(GLTF_MESH("", ""))->faces.items->corners[0], -1, -1, 1);
    gltf_start();
    GLTF_WHOLES(int16_t, GLTF_SHORT, "VEC3", GLTF_NORMALIZED, -32768, 16384, 32767, 0, 0, 0, 9, 0, 0);
    assert_corner(gltf_load(GLTF_MESH("", ""))->faces.items->corners[0], -1, 0.5, 1);
    gltf_start();
    GLTF_WHOLES(uint16_t, GLTF_USHORT, "VEC3", "", 65535, 2, 3, 0, 0, 0, 9, 0, 0);
    GLTF_WHOLES(uint16_t, GLTF_USHORT, "VEC2", GLTF_NORMALIZED, 65535, 16384, 0, 0, 0, 0);
    GLTF_WHOLES(uint8_t, GLTF_UBYTE, "VEC4", GLTF_NORMALIZED, 255, 55, 0, 9, 0, 0, 0, 0, 0, 0, 0, 0);
    const Face *face = gltf_load(GLTF_MESH(",'TEXCOORD_0':1,'COLOR_0':2", ""))->faces.items;
    assert_corner(face->corners[0], 65535, 2, 3);
    assert_near(face->uvs[0].x, 1, 0);
    assert_near(face->uvs[0].y, 0.75, 1e-4);    /* from the bottom */
    assert_paint(face->colors[0], 255, 128, 0); /* 55 / 255 is linear */
}

TEST(interleaved_and_sparse_accessors_are_read) {
    NEEDS_GLTF();
    gltf_view((float[]){9, 0, 0, 0, 9, 1, 0, 0, 9, 0, 1, 0}, 48, ",'byteStride':16");
    gltf_view((uint8_t[]){2}, 1, "");
    gltf_view((float[]){0, 5, 0}, 12, "");
#define SPARSE "'sparse':{'count':1,'indices':{'bufferView':1,'componentType':5121},'values':{'bufferView':2}}"
    gltf_raw_accessor("'bufferView':0,'byteOffset':4,'componentType':5126,'type':'VEC3','count':3," SPARSE);
    gltf_raw_accessor("'componentType':5126,'type':'VEC3','count':3," SPARSE);
    const Face *face = gltf_load(GLTF_MESH(",'NORMAL':1", ""))->faces.items;
    assert_corner(face->corners[1], 1, 0, 0);
    assert_corner(face->corners[2], 0, 5, 0);
    assert_near(face->normals[2].y, 1, 2e-3);
    assert_near(face->normals[0].z, 1, 2e-3); /* a normal of zero leaves the corner flat */
}

TEST(strips_and_fans_wind_alike) {
    NEEDS_GLTF();
    GLTF_FLOATS("VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 2, 0);
    GLTF_WHOLES(uint8_t, GLTF_UBYTE, "SCALAR", "", 0, 1, 3, 4);
    static const char *const MESHES[] = {GLTF_MESH("", ",'mode':5"), GLTF_MESH("", ",'mode':6,'indices':1")};
    for (size_t i = 0; i < COUNT_OF(MESHES); i++) {
        const Loaded *loaded = gltf_load(MESHES[i]);
        assert_int_equal(loaded->faces.count, 3 - i);
        assert_near(loaded->area, 1.5, 1e-6);
        for (size_t k = 0; k < loaded->faces.count; k++)
            assert_near(loaded->faces.items[k].normals[0].z, 1, 2e-3);
    }
}

TEST(points_lie_beside_triangles_and_lines_are_warned_of) {
    NEEDS_GLTF();
    GLTF_TRIANGLE();
    GLTF_WHOLES(uint32_t, GLTF_UINT, "SCALAR", "", 2, 1);
    const Loaded *loaded = gltf_load("'meshes':[{'primitives':[{'attributes':{'POSITION':0},'mode':0,'indices':1},"
                                     "{'attributes':{'POSITION':0},'mode':3},{'attributes':{'POSITION':0}}]}]");
    assert_int_equal(loaded->faces.count, 1);
    assert_int_equal(loaded->scene.meshes.items[1].radii.count, 2);
    assert_near(loaded->scene.meshes.items[1].positions.items[0].y, 1, 0);
    assert_warned(loaded, "lines");
}

TEST(attributes_that_are_not_shown_are_warned_of) {
    NEEDS_GLTF();
    GLTF_TRIANGLE();
    assert_int_equal(gltf_load(GLTF_MESH(",'COLOR_0':0", ""))->scene.warning_count, 0);
    const Loaded *loaded = gltf_load(GLTF_MESH(",'COLOR_1':0,'_HEAT':0", ",'targets':[{'TANGENT':0}]"));
    assert_warned(loaded, "COLOR_1");
    assert_warned(loaded, "_HEAT");
    assert_warned(loaded, "tangents");
}

TEST(a_gentle_fold_is_flat_without_normals_and_a_steep_normal_is_kept) {
    NEEDS_GLTF();
    GLTF_FLOATS("VEC3", 0, 0, 0, 0, 1, 0, -1, 0, 0, 1, 0, -0.1F);
    GLTF_WHOLES(uint16_t, GLTF_USHORT, "SCALAR", "", 0, 1, 2, 0, 3, 1);
    GLTF_FLOATS("VEC3", 0.96F, 0, 0.28F, 0, 0, 1, 0, 0, 1, 0, 0, 1);
    const Face *faces = gltf_load(GLTF_MESH("", ",'indices':1"))->faces.items;
    assert_near(faces[0].normals[0].x, 0, 2e-3);
    assert_near(faces[1].normals[0].x, 0.1 / sqrt(1.01), 2e-3);
    assert_near(gltf_load(GLTF_MESH(",'NORMAL':2", ",'indices':1"))->faces.items->normals[0].x, 0.96, 2e-3);
}

TEST(a_primitive_keeps_only_its_share_of_a_large_array) {
    NEEDS_GLTF();
    float positions[100][3] = {[50] = {1, 0, 0}, [99] = {0, 1, 0}, [51] = {0, 3, 0}};
    gltf_array(GLTF_FLOAT, "VEC3", positions, sizeof positions, "");
    GLTF_WHOLES(uint8_t, GLTF_UBYTE, "SCALAR", "", 0, 50, 99);
    GLTF_WHOLES(uint8_t, GLTF_UBYTE, "SCALAR", "", 49, 50, 51);
    const Loaded *loaded = gltf_load("'materials':[{'name':'a'},{'name':'b'}],'meshes':[{'primitives':["
                                     "{'attributes':{'POSITION':0},'indices':1,'material':0},"
                                     "{'attributes':{'POSITION':0},'indices':2,'material':1}]}]");
    assert_int_equal(loaded->scene.meshes.items->positions.count, 6);
    assert_near(loaded->area, 2, 1e-6);
    assert_string_equal(loaded->faces.items[1].material->name, "b");
}

TEST(meshes_that_differ_in_material_alone_share_their_geometry) {
    NEEDS_GLTF();
    GLTF_TRIANGLE();
    const Loaded *loaded =
        gltf_load("'materials':[{'name':'a'},{'name':'b'}],'nodes':[{'mesh':0},{'mesh':1}],'meshes':["
                  "{'primitives':[{'attributes':{'POSITION':0},'material':0}]},"
                  "{'primitives':[{'attributes':{'POSITION':0},'material':1}]}]");
    assert_int_equal(loaded->scene.meshes.count, 1);
    assert_string_equal(loaded->faces.items[0].material->name, "a");
    assert_string_equal(loaded->faces.items[1].material->name, "b");
}

TEST(nodes_nest_and_keep_their_detail_far_from_the_origin) {
    NEEDS_GLTF();
    GLTF_TRIANGLE();
    const Loaded *loaded = gltf_load(
        GLTF_MESH("", "") ",'scene':1,'scenes':[{'nodes':[2]},{'nodes':[1]}],'nodes':[{'mesh':0,'scale':[2,2,2],"
                          "'rotation':[0,0,0.7071068,0.7071068],'translation':[1,0,0]},"
                          "{'children':[0],'matrix':[1,0,0,0,0,1,0,0,0,0,1,0,5400000.123,0,7,1]},{'mesh':0}]");
    assert_int_equal(loaded->faces.count, 1);
    assert_corner(loaded->faces.items->corners[1], 5400001.123, 2, 7);
    assert_warned(loaded, "scene 2 of its 2");
}

TEST(each_gpu_instance_is_placed_inside_its_node) {
    NEEDS_GLTF();
    GLTF_TRIANGLE();
    GLTF_FLOATS("VEC3", 0, 0, 0, 5, 0, 0);
    GLTF_WHOLES(int16_t, GLTF_SHORT, "VEC4", GLTF_NORMALIZED, 0, 0, 0, 32767, 0, 0, 32767, 0);
    const Loaded *loaded =
        gltf_load(GLTF_MESH("", "") ",'nodes':[{'mesh':0,'scale':[2,2,2],'extensions':{'EXT_mesh_gpu_instancing':"
                                    "{'attributes':{'TRANSLATION':1,'ROTATION':2}}}}]");
    assert_int_equal(loaded->faces.count, 2);
    assert_corner(loaded->faces.items[1].corners[1], 8, 0, 0);
}

TEST(lights_and_cameras_come_with_their_nodes) {
    NEEDS_GLTF();
    GLTF_TRIANGLE();
    const Model *model =
        &gltf_load(GLTF_MESH("", "") ",'extensions':{'KHR_lights_punctual':{'lights':[{'type':'spot','intensity':4,"
                                     "'color':[1,0.5,0],'range':6,'spot':{'innerConeAngle':0.25}}]}},"
                                     "'cameras':[{'type':'perspective','perspective':{'yfov':1}},"
                                     "{'type':'orthographic','name':'plan','orthographic':{'ymag':3}}],"
                                     "'nodes':[{'mesh':0,'camera':0},{'camera':1},"
                                     "{'extensions':{'KHR_lights_punctual':{'light':0}}}]")
             ->model;
    const Light *light = model->contents.lights.items;
    assert_int_equal(light->kind, LIGHT_SPOT);
    assert_near(light->color[1], 2, 0);
    assert_near(light->inner_angle, 0.25, 0);
    assert_near(light->outer_angle, M_PI / 4, 1e-6);
    assert_near(light->range, 6, 1e-5);
    assert_near(model->cameras.items[0].fov, 180 / M_PI, 1e-4);
    assert_near(model->cameras.items[1].half_height, 3, 0);
    assert_string_equal(model->cameras.items[1].name, "plan");
}

TEST(a_file_reads_the_same_however_it_was_saved) {
    NEEDS_GLTF();
    GLTF_TRIANGLE();
    gltf_write(GLTF_MESH("", ""));
    static const char *const EDITS[] = {
        "printf '\\357\\273\\277' | cat - a.gltf | sed 's/,/,\\r\\n/g'",
        "cp data.bin 'My Data.BIN'; sed 's/data.bin/my%20data.bin/' a.gltf",
        "sed \"s|data.bin|data:application/gltf-buffer;base64,$(base64 -w0 data.bin)|\" a.gltf",
        "sed 's/\"count\":3/\"count\":3.0,\"extras\":{\"id\":123456789012345678901234567890}/' a.gltf"};
    for (size_t i = 0; i < COUNT_OF(EDITS); i++) {
        assert_int_equal(shell("%s >B.GLTF", EDITS[i]).status, 0);
        assert_near(load_file("B.GLTF")->area, 0.5, 0);
    }
    export_to("a.vrm", export_glb,
              &(Export){(Vec3[]){{0, 0, 0}, {2, 0, 0}, {0, 1, 0}}, NULL, 3, &(Triangle){{0, 1, 2}}, 1});
    assert_near(load_file("a.vrm")->area, 1, 0);
}

TEST(meshopt_data_is_unpacked_and_unfiltered) {
    NEEDS_GLTF();
#ifdef HAVE_MESHOPT
    unsigned char packed[2][1024];
    const uint32_t exponential[9] = {[3] = 0xFF000003, [7] = 0x02000001}; /* 3 * 2^-1 and 1 * 2^2 */
    const size_t sizes[2] = {meshopt_encodeVertexBuffer(packed[0], sizeof packed[0], exponential, 3, 12),
                             meshopt_encodeIndexBuffer(packed[1], sizeof packed[1], (unsigned[]){0, 1, 2}, 3)};
    char members[256];
    for (size_t i = 0; i < 2; i++) {
        snprintf(
            members, sizeof members,
            ",'extensions':{'EXT_meshopt_compression':{'buffer':0,'byteOffset':%zu,'byteLength':%zu,'count':3,%s}}",
            i * ((sizes[0] + 3) / 4 * 4), sizes[i],
            i ? "'byteStride':2,'mode':'TRIANGLES'" : "'byteStride':12,'mode':'ATTRIBUTES','filter':'EXPONENTIAL'");
        gltf_view(packed[i], sizes[i], members);
    }
    gltf_raw_accessor("'bufferView':0,'componentType':5126,'type':'VEC3','count':3");
    gltf_raw_accessor("'bufferView':1,'componentType':5123,'type':'SCALAR','count':3");
    assert_near(gltf_load("'extensionsRequired':['EXT_meshopt_compression']," GLTF_MESH("", ",'indices':1"))->area, 3,
                0);
    shell("sed -i 's/\"byteStride\":12/\"byteStride\":13/' a.gltf");
    assert_contains(try_file("a.gltf")->error.message, "13 bytes");
#else
    skip();
#endif
}

TEST(draco_is_decoded_by_its_helper_which_may_be_absent_or_crash) {
    NEEDS_GLTF();
#ifndef HAVE_DRACO
    skip();
#endif
    write_json(
        "d.gltf",
        "{'asset':{'version':'2.0'},'extensionsRequired':['KHR_draco_mesh_compression'],'buffers':[{'byteLength':" DRACO_BYTES
        ",'uri':'data:;base64," DRACO_RECTANGLE "'}],'bufferViews':[{'buffer':0,'byteLength':" DRACO_BYTES "}],"
        "'accessors':[{'componentType':5126,'type':'VEC3','count':4},{'componentType':5121,'normalized':true,"
        "'type':'VEC3','count':4},{'componentType':5123,'type':'SCALAR','count':6}]," GLTF_MESH(
            ",'COLOR_0':1", ",'indices':2,'extensions':{'KHR_draco_mesh_compression':{'bufferView':0,"
                            "'attributes':{'POSITION':0,'COLOR_0':1}}}") "}");
    const Loaded *loaded = load_file("d.gltf");
    assert_near(loaded->area, 2, 1e-3);
    assert_paint(loaded->faces.items->colors[0], 255, 0, 0);
    shell("sed 's/RFJBQ08/RFJBQ00/' d.gltf >bad.gltf");
    assert_contains(try_file("bad.gltf")->error.message, "Draco says");
    assert_contains(shell("cp '%s' lonely && PATH= ./lonely info d.gltf", RAYTTY_PROGRAM).err, "libdraco-dev");
    write_text("raytty-draco", "#!/bin/sh\nkill -SEGV $$\n");
    assert_contains(shell("chmod +x raytty-draco; ./lonely info d.gltf").err, "Draco crashed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_are_normalised_as_the_specification_says),
        cmocka_unit_test(interleaved_and_sparse_accessors_are_read),
        cmocka_unit_test(strips_and_fans_wind_alike),
        cmocka_unit_test(points_lie_beside_triangles_and_lines_are_warned_of),
        cmocka_unit_test(attributes_that_are_not_shown_are_warned_of),
        cmocka_unit_test(a_gentle_fold_is_flat_without_normals_and_a_steep_normal_is_kept),
        cmocka_unit_test(a_primitive_keeps_only_its_share_of_a_large_array),
        cmocka_unit_test(meshes_that_differ_in_material_alone_share_their_geometry),
        cmocka_unit_test(nodes_nest_and_keep_their_detail_far_from_the_origin),
        cmocka_unit_test(each_gpu_instance_is_placed_inside_its_node),
        cmocka_unit_test(lights_and_cameras_come_with_their_nodes),
        cmocka_unit_test(a_file_reads_the_same_however_it_was_saved),
        cmocka_unit_test(meshopt_data_is_unpacked_and_unfiltered),
        cmocka_unit_test(draco_is_decoded_by_its_helper_which_may_be_absent_or_crash),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
