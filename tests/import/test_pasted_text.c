/* Models that were copied from a web page, which puts no-break spaces in place of some or all of their spaces. */
#include "support/check.h"
#include "support/loaded.h"
#include "support/scratch.h"

typedef struct Sample {
    const char *path, *text;
} Sample;

/* Where the page puts no-break spaces, as a script for sed. */
static const char *const PASTINGS[] = {
    "s/ /" NO_BREAK_SPACE "/g",
    "s/ /" NO_BREAK_SPACE " /g",
    "3s/^/" NO_BREAK_SPACE NO_BREAK_SPACE "/",
    "s/.*/" NO_BREAK_SPACE "&" NO_BREAK_SPACE "/",
    "s/$/\\n" NO_BREAK_SPACE "/",
};

static void write_pasted(Sample sample, const char *pasting) {
    write_text("clean", sample.text);
    write_text("pasting.sed", pasting);
    write_text(sample.path, shell("sed -f pasting.sed clean").out);
}

#define CORNERS "0 0 0\n300 0 0\n0 2 0\n"

TEST(a_pasted_triangle_keeps_its_area) {
    static const Sample SAMPLES[] = {
        {"a.obj", "v 0 0 0\nv 300 0 0\nv 0 2 0\nv 0 7 0\nf 1 2 3\n"},
        {"obj", "v 0 0 0\nv 300 0 0\nv 0 2 0\nv 0 7 0\nf 1/ 2/ 3/\n"},
        {"a.off", "OFF\n3 1 0\n" CORNERS "3 0 1 2\n"},
        {"a.stl", "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 300 0 0\nvertex 0 2 0\nendloop\n"
                  "endfacet\nendsolid a\n"},
        {"a.ply", "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
                  "element face 1\nproperty list uchar int vertex_indices\nend_header\n" CORNERS "3 0 1 2\n"}};
    for (size_t i = 0; i < COUNT_OF(SAMPLES); i++)
        for (size_t k = 0; k < COUNT_OF(PASTINGS); k++) {
            write_pasted(SAMPLES[i], PASTINGS[k]);
            assert_near(load_file(SAMPLES[i].path)->area, 300, 1e-4);
        }
}

TEST(a_pasted_material_keeps_its_name) {
    for (size_t k = 0; k < COUNT_OF(PASTINGS); k++) {
        write_pasted((Sample){"a.mtl", "newmtl glass\nillum 7\nNi 1.25\nd 0.1\n"}, PASTINGS[k]);
        const Loaded *loaded = load_text("a.obj", "mtllib a.mtl\nusemtl glass\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
        assert_int_equal(loaded->scene.warning_count, 0);
        assert_near(loaded->faces.items->material->glass, 1.25, 1e-6);
    }
}

TEST(a_pasted_cloud_keeps_its_points) {
    static const Sample SAMPLES[] = {
        {"a.xyz", CORNERS},
        {"a.txt", "y x z\n0 0 0\n0 300 0\n2 0 0\n"},
        {"a.csv", "x, y, z\n0, 0, 0\n300, 0, 0\n0, 2, 0\n"},
        {"a.pcd", "FIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nWIDTH 3\nHEIGHT 1\nPOINTS 3\nDATA ascii\n" CORNERS}};
    for (size_t i = 0; i < COUNT_OF(SAMPLES); i++)
        for (size_t k = 0; k < COUNT_OF(PASTINGS); k++) {
            write_pasted(SAMPLES[i], PASTINGS[k]);
            const Mesh *cloud = load_file(SAMPLES[i].path)->scene.meshes.items;
            assert_int_equal(cloud->positions.count, 3);
            assert_near(cloud->positions.items[1].x - cloud->positions.items[0].x, 300, 0);
            assert_near(cloud->positions.items[2].y - cloud->positions.items[0].y, 2, 0);
        }
}

TEST(a_no_break_space_that_groups_digits_does_not_make_two_numbers) {
    static const char *const ROWS[][2] = {{"1\t2\t3\n1" NO_BREAK_SPACE "234,5\t2\t3\n", "no-break space"},
                                          {"1;2;3\n1" NO_BREAK_SPACE "234,5;2;3\n", "no-break space"}};
    assert_each_refused("a.xyz", ROWS, COUNT_OF(ROWS));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pasted_triangle_keeps_its_area),
        cmocka_unit_test(a_pasted_material_keeps_its_name),
        cmocka_unit_test(a_pasted_cloud_keeps_its_points),
        cmocka_unit_test(a_no_break_space_that_groups_digits_does_not_make_two_numbers),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
