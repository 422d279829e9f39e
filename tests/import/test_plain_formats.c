/* The traps in STL, OFF and Radiance files. */
#include <unistd.h>

#include "import/image.h"
#include "support/check.h"
#include "support/export.h"
#include "support/loaded.h"
#include "support/scratch.h"

/* The largest angle, in degrees, between a corner's normal and its face's. */
static double smoothing_of(const Loaded *loaded) {
    double least_cosine = 1;
    for (const Face *face = loaded->faces.items; face < loaded->faces.items + loaded->faces.count; face++) {
        Vec3 corners[3];
        for (int k = 0; k < 3; k++)
            corners[k] = vec3((float)face->corners[k][0], (float)face->corners[k][1], (float)face->corners[k][2]);
        for (int k = 0; k < 3; k++)
            least_cosine =
                fmin(least_cosine,
                     fabsf(vec3_dot(vec3_normalize(triangle_cross(corners)), vec3_normalize(face->normals[k]))));
    }
    return acos(least_cosine) * 180 / M_PI;
}

static const Loaded *load_tube(uint32_t sides) {
    Vec3 positions[2 * 64];
    Triangle triangles[2 * 64];
    for (uint32_t i = 0; i < 2 * sides; i++) {
        const float angle = 2 * PI * (float)(i >> 1) / (float)sides;
        positions[i] = vec3(cosf(angle), sinf(angle), (float)(i & 1));
        triangles[i] = (Triangle){{i, (i + 2 - i % 2) % (2 * sides), (i + 1 + i % 2) % (2 * sides)}};
    }
    export_to("a.stl", export_stl_binary, &(Export){positions, NULL, (size_t)2 * sides, triangles, (size_t)2 * sides});
    return load_file("a.stl");
}

TEST(coarse_facets_stay_flat_and_fine_ones_look_round) {
    for (uint32_t sides = 8; sides <= 24; sides += 4)
        assert_near(smoothing_of(load_tube(sides)), 0, 0.2);
    assert_near(smoothing_of(load_tube(48)), 360.0 / 48 / 2, 0.2);
}

TEST(a_binary_stl_whose_count_is_zero_is_counted_by_its_length) {
    load_tube(8);
    shell("printf '\\0' | dd of=a.stl bs=1 seek=80 conv=notrunc");
    assert_int_equal(load_file("a.stl")->faces.count, 16);
    assert_int_equal(truncate("a.stl", 84 + 3 * 50 + 20), 0);
    assert_contains(try_file("a.stl")->error.message, "cut short");
}

TEST(a_text_stl_may_have_decimal_commas) {
    const Loaded *loaded = load_text("a.stl", "solid a\nfacet normal 0,0 0,0 1,0\nouter loop\nvertex 0 0 -0,0\n"
                                              "vertex 2,5e+000 0 0\nvertex 0,000 1,6 0\nendloop\nendfacet\nendsolid");
    assert_near(loaded->area, 2, 1e-6);
}

TEST(off_records_may_share_and_span_lines) {
    static const char *const FORMS[] = {
        "OFF 4 2 0 0 0 0 2 0 0 2 1 0 0 1 0 3 0 1 2\n3 0 2 3",
        "OFF\n4\n2\n5\n0 0\n0 2\n0 0 2 1 0 # so far\n\n0 1 0\n3\n0 1\n2 0 255 0\n3 0 2\n3\n",
        "OFF\n4 2 0\n0 0 0 2 0 0\n2 1 0 0 1 0\n3 0 1 2 3 0 2 3\n",
        "COFF\n4 2 0\n0 0 0 1 0 0 1 2 0 0 1 0 0 1\n2 1 0 1 0 0 1 0 1 0\n1 0 0 1\n3 0 1 2\n3 0 2 3\n",
        "OFF\n4 2\n0 0 0 1 0 0\n2 0 0 1 0 0\n2 1 0 1 0 0\n0 1 0 1 0 0\n3 0 1 2\n3 0 2 3\n"};
    for (size_t i = 0; i < COUNT_OF(FORMS); i++) {
        const Loaded *loaded = load_text("a.off", FORMS[i]);
        assert_near(loaded->area, 2, 0);
        assert_int_equal(loaded->scene.warning_count, 0);
        if (i >= 3)
            assert_paint(loaded->faces.items->colors[2], 255, 0, 0);
    }
    write_text("a.off", "OFF\n4 2 0\n0 0 0 2 0 0\n2 1 0 0 1 0\n3 0 1 2 3 0 2\n");
    assert_contains(try_file("a.off")->error.message, "cut short");
}

TEST(ply_elements_that_are_not_drawn_are_named) {
    assert_warned(load_text("a.ply", "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\n"
                                     "property float z\nelement edge 1\nproperty int vertex1\nproperty int vertex2\n"
                                     "end_header\n0 0 0\n1 1 1\n0 1\n"),
                  "'edge'");
}

#define RADIANCE_HEADER "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n"
#define CODED_ROW                                                                                                      \
    "\2\2\0\10"                                                                                                        \
    "\210@"                                                                                                            \
    "\10@@@@@@@@"                                                                                                      \
    "\204@\204@"                                                                                                       \
    "\210\201"

TEST(a_radiance_picture_cut_at_any_length_is_refused) {
#ifndef HAVE_STB
    skip();
#endif
    static const char CODED[] = RADIANCE_HEADER "-Y 2 +X 8\n" CODED_ROW CODED_ROW;
    static const char PLAIN[] = RADIANCE_HEADER "-Y 2 +X 1\n@@@\201@@@\201";
    const FileData files[] = {{CODED, sizeof CODED - 1}, {PLAIN, sizeof PLAIN - 1}};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        for (size_t length = 0; length <= files[i].size; length++) {
            Arena arena = {0};
            Image image;
            Error error;
            write_bytes("a.hdr", files[i].bytes, length);
            assert_int_equal(image_read_radiance("a.hdr", &arena, &image, &error), length == files[i].size);
            if (length == files[i].size)
                assert_near(image_row(&image, 1)[0][1], 0.5, 0);
            else if (length >= strlen(RADIANCE_HEADER "-Y 2 +X 1\n"))
                assert_contains(error.message, "cut short");
            arena_free(&arena);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(coarse_facets_stay_flat_and_fine_ones_look_round),
        cmocka_unit_test(a_binary_stl_whose_count_is_zero_is_counted_by_its_length),
        cmocka_unit_test(a_text_stl_may_have_decimal_commas),
        cmocka_unit_test(off_records_may_share_and_span_lines),
        cmocka_unit_test(ply_elements_that_are_not_drawn_are_named),
        cmocka_unit_test(a_radiance_picture_cut_at_any_length_is_refused),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
