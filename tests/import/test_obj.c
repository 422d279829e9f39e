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
        cmocka_unit_test(damage_is_refused_with_its_line),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
