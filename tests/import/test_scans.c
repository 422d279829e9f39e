/* PLY, STL and OFF as scanners and CAD programs write them. */
#include "support/check.h"
#include "support/export.h"
#include "support/loaded.h"
#include "support/scratch.h"

#define PLY "ply\nformat ascii 1.0\n"
#define XYZ "property float x\nproperty float y\nproperty float z\n"
#define FOUR "element vertex 4\n" XYZ
#define FACE "element face 1\nproperty list uchar int vertex_indices\n"
#define SQUARE "0 0 0\n1 0 0\n1 1 0\n0 1 0\n"

TEST(ply_takes_any_order_of_elements_and_properties) {
    const Loaded *loaded =
        load_text("a.ply", PLY
                  "element camera 1\nproperty list int float k\n" FACE "element vertex 4\nproperty uchar diffuse_blue\n"
                  "property double z\nproperty short y\nproperty float32 quality\nproperty char x\n"
                  "property uchar diffuse_red\nproperty uchar diffuse_green\nend_header\n2 7 7\n4 0 1 2 3\n"
                  "3 0 0 9 0 1 2\n3 0 0 9 2 1 2\n3 0 3 9 2 1 2\n3 0 3 9 0 1 2\n");
    assert_near(loaded->area, 6, 0);
    assert_paint(loaded->faces.items->colors[0], 1, 2, 3);
}

TEST(ply_strips_restart_at_minus_one) {
    const Loaded *loaded = load_text("a.ply", PLY FOUR "element tristrips 1\nproperty list int int vertex_indices\n"
                                                       "end_header\n" SQUARE "8 0 1 3 2 -1 0 1 2\n");
    assert_int_equal(loaded->faces.count, 3);
    assert_near(loaded->area, 1.5, 0);
}

TEST(ply_faces_carry_colours_and_texture_coordinates) {
    const Loaded *loaded =
        load_text("a.ply", PLY "comment TextureFile gone.png\n" FOUR FACE
                               "property list uchar float texcoord\nproperty uchar red\nproperty uchar green\n"
                               "property uchar blue\nend_header\n" SQUARE "3 0 1 2 6 0 0 0.5 0 1 1 9 8 7\n");
    assert_near(loaded->faces.items->uvs[1].x, 0.5, 0);
    assert_paint(loaded->faces.items->colors[2], 9, 8, 7);
    assert_warned(loaded, "gone.png");
}

TEST(binary_ply_data_may_begin_with_a_line_feed_after_any_line_end) {
    static const char *const ENDS[][2] = {{"\n", "\n"}, {"\r\n", "\r\n"}, {"\n", "\r\n"}, {"\r", "\r"}};
    for (size_t i = 0; i < COUNT_OF(ENDS); i++) {
        const char *e = ENDS[i][0];
        char text[512];
        const int length =
            snprintf(text, sizeof text,
                     "ply%sformat binary_little_endian 1.0%selement vertex 3%sproperty uchar x%sproperty uchar y%s"
                     "property uchar z%selement face 1%sproperty list uchar uchar vertex_index%send_header%s",
                     e, e, e, e, e, e, e, e, ENDS[i][1]);
        memcpy(text + length, (char[]){10, 0, 0, 0, 0, 0, 0, 4, 0, 3, 0, 1, 2}, 13);
        write_bytes("a.ply", text, length + 13);
        assert_near(load_file("a.ply")->area, 20, 0);
    }
}

TEST(survey_coordinates_keep_their_millimetres) {
    const Loaded *loaded = load_text(
        "a.ply",
        PLY "element vertex 3\nproperty double x\nproperty double y\nproperty double z\n" FACE
            "end_header\n500000.001 5400000.001 90\n500000.003 5400000.001 90\n500000.001 5400000.004 90\n3 0 1 2\n");
    assert_near(loaded->area, 3e-6, 1e-10);
    assert_near(loaded->faces.items->corners[2][1], 5400000.004, 1e-7);
}

TEST(a_clouds_balls_follow_its_spacing_and_leave_no_holes) {
    static Vec3 points[2 * 400];
    for (int i = 0; i < 400; i++) {
        points[i] = vec3((float)(i % 20), floorf((float)i / 20), 0);
        points[400 + i] = vec3_add(vec3_scale(points[i], 2), vec3(40, 0, 0));
    }
    export_to("a.ply", export_ply_little, &(Export){points, .vertex_count = COUNT_OF(points)});
    const Mesh *cloud = load_file("a.ply")->scene.meshes.items;
    assert_int_equal(cloud->radii.count, COUNT_OF(points));
    /* On a square grid, balls meet in the middle of a square at 0.707 of the spacing. */
    assert_near(cloud->radii.items[210], 1.1, 0.4);
    assert_near(cloud->radii.items[610], 2.2, 0.8);
    assert_near(fabsf(normal_unpack(cloud->point_normals.items[210]).z), 1, 1e-2);
}

TEST(stl_colours_follow_both_conventions) {
    uint8_t file[134] = {[80] = 1};
    memcpy(file + 96, (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 36);
    memcpy(file + 132, &(uint16_t){0x8000 | 31 << 10}, 2); /* VisCAM: valid, and red in the high bits */
    write_bytes("a.stl", file, sizeof file);
    assert_paint(load_file("a.stl")->faces.items->colors[0], 255, 0, 0);
    memcpy(file, (uint8_t[]){'C', 'O', 'L', 'O', 'R', '=', 1, 2, 3, 255},
           10); /* Magics: that bit now means the header's colour */
    write_bytes("a.stl", file, sizeof file);
    assert_paint(load_file("a.stl")->faces.items->colors[0], 1, 2, 3);
    memcpy(file + 132, &(uint16_t){31 << 10}, 2);
    write_bytes("a.stl", file, sizeof file);
    assert_paint(load_file("a.stl")->faces.items->colors[0], 0, 0, 255);
    assert_int_equal(load_file("a.stl")->model.up, UP_Z);
}

TEST(off_takes_comments_counts_on_its_first_line_and_face_colours) {
    assert_near(load_text("a.off", "# made by hand\nOFF 4 1 0\n# points\n" SQUARE "4 0 1 2 3 # a quad\n")->area, 1, 0);
    assert_paint(load_text("a.off", "OFF\n4 1\n" SQUARE "3 0 1 2 255 51 0\n")->faces.items->colors[1], 255, 51, 0);
    assert_paint(load_text("a.off", "OFF\n4 1\n" SQUARE "3 0 1 2 1.0 0.2 0.0\n")->faces.items->colors[1], 255, 51, 0);
}

TEST(damage_is_refused_with_its_place_and_cause) {
    static const char *const PLYS[][2] = {{PLY FOUR FACE "end_header\n" SQUARE "3 0 1 4\n", "a.ply:14:"},
                                          {PLY FOUR FACE "end_header\n" SQUARE "3 0 1 -1\n", "a.ply:14:"},
                                          {PLY FOUR FACE "end_header\n" SQUARE "200 0 1 2\n", "a list of 200"},
                                          {PLY "element vertex 4000000000\n" XYZ "end_header\n" SQUARE, "4000000000"},
                                          {PLY "element vertex 1\nproperty float x\nend_header\n1\n", "x, y and z"},
                                          {"<html>", "expected 'ply'"}};
    static const char *const OFFS[][2] = {{"OFF\n4 2 0\n" SQUARE "3 0 1 2\n\n\n\n\n\n\n\n\n", "cut short"},
                                          {"OFF\n4 1 0\n" SQUARE "3 0 1 7\n", "a.off:7:"},
                                          {"OFF\n100000000 1 0\n" SQUARE, "100000000"}};
    assert_each_refused("a.ply", PLYS, COUNT_OF(PLYS));
    assert_each_refused("a.off", OFFS, COUNT_OF(OFFS));
}

TEST(an_stl_on_one_line_keeps_every_solid_in_any_case) {
#define SOLID                                                                                                          \
    "SOLID a FACET NORMAL 0 0 1 OUTER LOOP VERTEX 0 0 0 VERTEX 1 0 0 VERTEX 0 1 0 ENDLOOP ENDFACET ENDSOLID a "
    assert_int_equal(load_text("a.stl", SOLID SOLID)->faces.count, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_stl_on_one_line_keeps_every_solid_in_any_case),
        cmocka_unit_test(ply_takes_any_order_of_elements_and_properties),
        cmocka_unit_test(ply_strips_restart_at_minus_one),
        cmocka_unit_test(ply_faces_carry_colours_and_texture_coordinates),
        cmocka_unit_test(binary_ply_data_may_begin_with_a_line_feed_after_any_line_end),
        cmocka_unit_test(survey_coordinates_keep_their_millimetres),
        cmocka_unit_test(a_clouds_balls_follow_its_spacing_and_leave_no_holes),
        cmocka_unit_test(stl_colours_follow_both_conventions),
        cmocka_unit_test(off_takes_comments_counts_on_its_first_line_and_face_colours),
        cmocka_unit_test(damage_is_refused_with_its_place_and_cause),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
