#include "support/check.h"
#include "support/export.h"
#include "support/loaded.h"
#include "support/scratch.h"

#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"

TEST(a_square_reads_the_same_however_it_is_written) {
    static const char *const FORMS[] = {
        SQUARE "f 1 2 3 4",
        SQUARE "f -4 -3 -2 -1 # back from the last\n",
        SQUARE "vt 0 0\nvn 0 0 1\nf 1/1/1 2/1/1 3//1 4/1\n",
        SQUARE "vn nan nan nan\ng a b\nusemtl x\ns 1\nl 1 2\nf 1/1/1 2/2/1 3/3/1 4/4/1\n",
        "\xEF\xBB\xBFv 0 0 0\r\n\r\n  V\t1.0  0 0 1\r\nv 1e0, +1, 0\r\nv 0 1 \\\r\n 0\r\nF 1 2 \\\r\n3 4 \r\n",
        "v 500000.25 5400000.25 0\nv 500001.25 5400000.25 0\nv 500001.25 5400001.25 0\nv 500000.25 5400001.25 0\nf 1 2 3 4\n"};
    for (size_t i = 0; i < COUNT_OF(FORMS); i++) {
        const Loaded *square = load_text("Model.OBJ", FORMS[i]);
        assert_int_equal(square->faces.count, 2);
        assert_near(square->area, 1, 1e-6);
        assert_near(square->faces.items[1].normals[2].z, 1, 1e-3);
    }
}

TEST(a_concave_polygon_covers_its_own_area_from_any_start) {
    for (int start = 0; start < 8; start++) {
        char text[256] = "v 0 0 0\nv 3 0 0\nv 3 0 3\nv 2 0 3\nv 2 0 1\nv 1 0 1\nv 1 0 3\nv 0 0 3\nf";
        for (int i = 0; i < 8; i++)
            snprintf(text + strlen(text), 4, " %d", (start + i) % 8 + 1);
        const Loaded *polygon = load_text("a.obj", text);
        assert_int_equal(polygon->faces.count, 6);
        assert_near(polygon->area, 7, 1e-5);
    }
}

TEST(gentle_folds_are_smoothed_and_creases_are_kept) {
    /* Its halves are wound different ways, and each has its own copy of the ridge. */
    const Face *roof =
        load_text("a.obj", "v 0 0 0\nv 0 0 1\nv -1 -0.2 0\nv 1 -0.2 0\nv -0 0 0\nv 0 0 1\nf 1 3 2\nf 5 4 6\n")
            ->faces.items;
    assert_near(roof->normals[0].y, 1, 2e-3);
    assert_near(roof->normals[1].x, -0.2 / sqrt(1.04), 2e-3);
    const Face *corner = load_text("a.obj", "v 0 0 0\nv 0 0 1\nv -1 0 0\nv 0 -1 0\nf 1 3 2\nf 1 2 4\n")->faces.items;
    assert_near(corner[0].normals[0].y, 1, 2e-3);
    assert_near(corner[1].normals[0].x, 1, 2e-3);
}

TEST(normals_that_are_zero_or_lie_in_the_face_are_replaced) {
    const Face *face = load_text("a.obj", SQUARE "vn 0 0 0\nvn 1 0 0\nvn 0 0 -1\nf 1//1 2//2 3//3\n")->faces.items;
    for (int i = 0; i < 3; i++)
        assert_near(fabsf(face->normals[i].z), 1, 2e-3);
}

TEST(vertex_colours_are_srgb_on_either_scale) {
    assert_paint(load_text("a.obj", "v 0 0 0 1 0.4 0\nv 1 0 0 0 0 0\nv 0 1 0 0 0 0\nf 1 2 3\n")->faces.items->colors[0],
                 255, 102, 0);
    assert_paint(
        load_text("a.obj", "v 0 0 0 255 102 0\nv 1 0 0 0 0 0\nv 0 1 0 0 0 0\nf 1 2 3\n")->faces.items->colors[0], 255,
        102, 0);
}

TEST(materials_become_lamps_mirrors_and_glass) {
    shell("mkdir -p Parts");
    write_text(
        "Parts/my things.MTL",
        "\xEF\xBB\xBFnewmtl lamp\r\nKe 17 12 4\r\nnewmtl mirror\r\nKd 0 0 0\r\nKs 0.9 0.9 0.9\r\n"
        "Ns 1000\r\nillum 5\r\nnewmtl glass\r\nNi 1.33\r\nillum 7\r\nnewmtl red\r\nKd 1 0 0\r\nNi 1.5\r\nillum 2\r\n");
    const Loaded *loaded = load_text("a.obj", "mtllib parts\\My Things.mtl\n" SQUARE "usemtl lamp\nf 1 2 3\n"
                                              "usemtl mirror\nf 1 3 4\nusemtl glass\nf 1 2 4\nusemtl red\nf 2 3 4\n");
    const Face *faces = loaded->faces.items;
    assert_int_equal(loaded->scene.warning_count, 0);
    assert_near(faces[0].material->emit[1], 12, 0);
    assert_near(faces[1].material->reflect[1], 0.9, 1e-6);
    assert_near(faces[2].material->glass, 1.33, 1e-6);
    assert_near(faces[3].material->glass, 0, 0);
    assert_near(faces[3].material->color[0] - faces[3].material->color[1], 1, 0);
}

TEST(what_is_missing_or_is_no_regular_file_is_a_warning) {
    assert_warned(load_text("a.obj", "mtllib none.mtl\n" SQUARE "f 1 2 3\n"), "none.mtl");
    shell("mkfifo pipe.mtl pipe.png");
    assert_warned(load_text("a.obj", "mtllib pipe.mtl\n" SQUARE "f 1 2 3\n"), "pipe.mtl");
    write_text("a.mtl", "newmtl m\nmap_Kd pipe.png\n");
    assert_warned(load_text("a.obj", "mtllib a.mtl\nusemtl m\n" SQUARE "vt 0 0\nf 1/1 2/1 3/1\n"), "pipe.png");
}

TEST(a_texture_is_found_whatever_its_case_spaces_and_slashes) {
#ifndef HAVE_STB
    skip();
#endif
    shell("mkdir -p Maps");
    write_bytes("Maps/Old Wood.PPM", "P6 1 1 255 abc", 14);
    static const char *const NAMES[] = {"maps\\old wood.ppm", "-s 1 1 1 -clamp on ./Maps/Old Wood.PPM",
                                        "\"Maps/Old Wood.PPM\""};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        char text[128];
        snprintf(text, sizeof text, "newmtl m\nmap_Kd %s\n", NAMES[i]);
        write_text("a.mtl", text);
        const Loaded *loaded = load_text("a.obj", "mtllib a.mtl\nusemtl m\n" SQUARE "vt 0.25 0\nf 1/1 2/1 3/1\n");
        assert_int_equal(loaded->scene.warning_count, 0);
        assert_int_equal(loaded->scene.images.count, 1);
        assert_near(loaded->faces.items->uvs[0].x, 0.25, 0);
    }
}

TEST(a_warning_counts_the_vertices_that_are_not_numbers) {
    assert_warned(load_text("a.obj", SQUARE "v nan 0 0\nf 1 2 3\nf 1 2 5\n"), "1 vertex has ");
    assert_warned(load_text("a.obj", SQUARE "v nan 0 0\nv 0 inf 0\nf 1 2 3\nf 1 5 6\n"), "2 vertices have ");
}

TEST(damage_is_refused_with_its_line) {
    static const char *const CASES[][2] = {{SQUARE "f 1 2 5\n", "a.obj:5: a face uses vertex 5, but there are 4"},
                                           {SQUARE "f 0 1 2\n", "a.obj:5: a face uses vertex 0"},
                                           {SQUARE "f 1 2 -99999999999999999999\n", "a.obj:5: a face uses vertex -"},
                                           {SQUARE "vn 0 0 1\nf 1//1 2//1 3//2\n", "a.obj:6: a face uses normal 2"},
                                           {SQUARE "f 1 2", "a.obj:5: expected at least 3 corners"},
                                           {SQUARE "f 1 2 3.5", "a.obj:5: expected vertex/texture/normal"},
                                           {"v 0 0\nv 1 1 1\n", "a.obj:1: expected 3 numbers, found 2"},
                                           {"v 0,5 1,5 2,5\n", "write decimals with a point"}};
    assert_each_refused("a.obj", CASES, COUNT_OF(CASES));
}

/* Two faces that meet at a right angle, or at 11 degrees. */
#define CORNER "v 0 0 0\nv 0 0 1\nv -1 0 0\nv 0 -1 0\n"
#define FOLD "v 0 0 0\nv 0 0 1\nv -1 0 0\nv 1 -0.2 0\n"

TEST(smoothing_groups_say_what_is_smooth_whatever_the_angle) {
    static const char *const FLAT[] = {FOLD "s off\nf 1 3 2\nf 1 2 4\n", FOLD "s 0\nf 1 3 2\nf 1 2 4\n",
                                       FOLD "s 1\nf 1 3 2\ns 2\nf 1 2 4\n", FOLD "s 1\nf 1 3 2\nS OFF\nf 1 2 4\n"};
    for (size_t i = 0; i < COUNT_OF(FLAT); i++)
        assert_near(load_text("a.obj", FLAT[i])->faces.items->normals[0].x, 0, 2e-3);
    assert_near(load_text("a.obj", CORNER "s 7\nf 1 3 2\nf 1 2 4\n")->faces.items->normals[0].x, sqrt(0.5), 2e-3);
    assert_near(load_text("a.obj", CORNER "vn 0.6 0.8 0\ns off\nf 1//1 3//1 2//1\n")->faces.items->normals[0].x, 0.6,
                2e-3);
}

TEST(points_are_those_that_are_listed_with_or_without_faces) {
    const Loaded *both = load_text("a.obj", SQUARE "v 5 6 7 1 0 0\nf 1 2 3\ng dots\np 4 -1\n");
    const Mesh *cloud = both->scene.meshes.items;
    assert_int_equal(both->faces.count, 1);
    assert_int_equal(cloud->radii.count, 2);
    assert_near(cloud->positions.items[1].z, 7, 0);
    assert_paint(cloud->colors.items[1], 255, 0, 0);
    const Loaded *alone = load_text("a.obj", SQUARE "p 1\np 2 3\n");
    assert_int_equal(alone->scene.meshes.count, 1);
    assert_int_equal(alone->scene.meshes.items->radii.count, 3);
    assert_int_equal(alone->scene.warning_count, 0);
}

static const Loaded *load_with_library(const char *library) {
    write_text("a.mtl", library);
    return load_text("a.obj", "mtllib a.mtl\n" SQUARE "vt 0 0\nf 1/1 2/1 3/1\n");
}

TEST(a_librarys_only_material_needs_no_usemtl) {
    assert_string_equal(load_with_library("newmtl scan\n")->faces.items->material->name, "scan");
    assert_warned(load_with_library("newmtl a\nnewmtl b\n"), "usemtl");
}

TEST(only_the_illumination_models_that_refract_make_solid_glass) {
    static const char *const DISSOLVED[] = {"newmtl m\nillum 4\nNi 1.5\nd 0.9\n", "newmtl m\nillum 9\nNi 1.5\nd 0.9\n"};
    for (size_t i = 0; i < COUNT_OF(DISSOLVED); i++) {
        const Material *paint = load_with_library(DISSOLVED[i])->faces.items->material;
        assert_near(paint->glass, 0, 0);
        assert_near(paint->opacity, 0.9, 1e-6);
    }
    assert_true(load_with_library("newmtl m\nillum 4\nd 0.05\n")->faces.items->material->volume.is_thin);
    assert_false(load_with_library("newmtl m\nillum 0\nKd 1 0 0\n")->faces.items->material->unlit);
}

TEST(maps_of_roughness_metal_bumps_and_holes_are_used) {
#ifndef HAVE_STB
    skip();
#endif
    write_bytes("rough.pgm", "P5 1 1 255 \x33", 12);
    write_bytes("metal.pgm", "P5 1 1 255 \xCC", 12);
    write_bytes("ramp.pgm", "P5 3 1 255 \x01\x80\xFF", 14);
    write_bytes("normal.ppm", "P6 1 1 255 \xCC\x80\xE6", 14);
    const Loaded *loaded = load_with_library("newmtl m\nmap_Pr rough.pgm\nmap_Pm metal.pgm\nmap_Bump -bm 2 normal.ppm\n"
                                             "map_d rough.pgm\nPc 0.5\ndisp ramp.pgm\n");
    const Material *material = loaded->faces.items->material;
    assert_near(material->roughness * texel_of(loaded, material->maps[MAP_METAL], 0)[1], 0.2, 1e-3);
    assert_near(material->metal * texel_of(loaded, material->maps[MAP_METAL], 0)[2], 0.8, 1e-3);
    assert_near(material->maps[MAP_NORMAL]->strength * texel_of(loaded, material->maps[MAP_NORMAL], 0)[0], 1.6, 1e-3);
    assert_near(texel_of(loaded, material->textures, 0)[3], 0.2, 1e-3);
    assert_near(material->clearcoat.weight, 0.5, 0);
    assert_warned(loaded, "'disp'");
    loaded = load_with_library("newmtl m\nbump ramp.pgm\n");
    const Rgb normal = texel_of(loaded, loaded->faces.items->material->maps[MAP_NORMAL], 1);
    assert_true(normal[0] < 0.499F && normal[2] > 0.99F); /* it leans away from the rise */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_square_reads_the_same_however_it_is_written),
        cmocka_unit_test(a_concave_polygon_covers_its_own_area_from_any_start),
        cmocka_unit_test(gentle_folds_are_smoothed_and_creases_are_kept),
        cmocka_unit_test(normals_that_are_zero_or_lie_in_the_face_are_replaced),
        cmocka_unit_test(vertex_colours_are_srgb_on_either_scale),
        cmocka_unit_test(materials_become_lamps_mirrors_and_glass),
        cmocka_unit_test(what_is_missing_or_is_no_regular_file_is_a_warning),
        cmocka_unit_test(a_texture_is_found_whatever_its_case_spaces_and_slashes),
        cmocka_unit_test(a_warning_counts_the_vertices_that_are_not_numbers),
        cmocka_unit_test(damage_is_refused_with_its_line),
        cmocka_unit_test(smoothing_groups_say_what_is_smooth_whatever_the_angle),
        cmocka_unit_test(points_are_those_that_are_listed_with_or_without_faces),
        cmocka_unit_test(a_librarys_only_material_needs_no_usemtl),
        cmocka_unit_test(only_the_illumination_models_that_refract_make_solid_glass),
        cmocka_unit_test(maps_of_roughness_metal_bumps_and_holes_are_used),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
