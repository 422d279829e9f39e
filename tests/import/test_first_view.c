/* The body of a model is framed whole, and its strays are not. */
#include "base/random.h"
#include "scene/scene_bounds.h"
#include "support/check.h"
#include "support/loaded.h"
#include "support/scratch.h"

/* A wavy sheet of 1 by 1 in 800 triangles, whose vertices are 1 to 441, and then the extra lines. */
static SceneBounds measure_sheet_and(const char *extra) {
    FILE *file = fopen("a.obj", "w");
    for (int row = 0; row <= 20; row++)
        for (int column = 0; column <= 20; column++)
            fprintf(file, "v %g %g %g\n", column / 20.0, (row + column) % 2 / 100.0, row / 20.0);
    for (int i = 1; i < 420; i++)
        if (i % 21)
            fprintf(file, "f %d %d %d %d\n", i, i + 1, i + 22, i + 21);
    fputs(extra, file);
    fclose(file);
    const Loaded *loaded = load_file("a.obj");
    SceneBounds bounds;
    assert_true(scene_bounds_measure(&loaded->scene, &loaded->model.contents, &bounds));
    return bounds;
}

TEST(a_far_vertex_or_speck_is_a_stray) {
    static const char *const STRAYS[] = {"v 1000 1000 1000\nf 1 2 -1\nf 2 3 -1\n", "v 0.5 -8 0.5\nf 220 221 -1\n",
                                         "v 1e9 0 0\nf 1 22 -1\nv 0 0 -500\nf 1 2 -1\n",
                                         "v 90 0 0\nv 90.3 0 0\nv 90 0.3 0\nf -1 -2 -3\n"};
    for (size_t i = 0; i < COUNT_OF(STRAYS); i++) {
        const SceneBounds bounds = measure_sheet_and(STRAYS[i]);
        assert_near(vec3_max_abs(bounds_size(bounds.bulk)), 1, 1e-4);
        assert_near(bounds.radius, sqrt(0.5), 1e-3);
        assert_true(bounds.stray_count > 0);
    }
}

TEST(a_mast_a_spire_and_a_wide_ground_belong_to_the_body) {
    static const struct {
        const char *lines;
        double size;
    } PARTS[] = {{"v 0.5 0 0.5\nv 0.5001 0 0.5\nv 0.5001 12 0.5\nv 0.5 12 0.5\nf -1 -2 -3 -4\n", 12},
                 {"v 0.5 0 0.5\nv 0.501 0 0.5\nv 0.5 3 0.5\nf -1 -2 -3\n", 3},
                 {"v -20 0 -20\nv 20 0 -20\nv 20 0 20\nv -20 0 20\nf -1 -2 -3 -4\n", 40}};
    for (size_t i = 0; i < COUNT_OF(PARTS); i++) {
        const SceneBounds bounds = measure_sheet_and(PARTS[i].lines);
        assert_near(vec3_max_abs(bounds_size(bounds.bulk)), PARTS[i].size, 1e-3);
        assert_int_equal(bounds.stray_count, 0);
    }
}

/* A field of 10 by 10 with a tower of 20, at map coordinates. The missed returns come first. */
TEST(missed_returns_do_not_shrink_a_survey_or_coarsen_it) {
    static const int MISSED[] = {150, 6000};
    for (size_t i = 0; i < COUNT_OF(MISSED); i++) {
        Random random = {3, 0};
        FILE *file = fopen("a.obj", "w");
        for (int k = 0; k < MISSED[i]; k++)
            fputs("v 0 0 0\n", file);
        for (int k = 0; k < 5000; k++)
            fprintf(file, "v %.3f %.3f 0\n", 500000.0 + random_between(&random, 0, 10),
                    5400000.0 + random_between(&random, 0, 10));
        for (int k = 1; k <= 100; k++)
            fprintf(file, "v 500005 5400010.125 %g\n", k / 5.0);
        fclose(file);
        const Loaded *loaded = load_file("a.obj");
        SceneBounds bounds;
        assert_true(scene_bounds_measure(&loaded->scene, &loaded->model.contents, &bounds));
        assert_int_equal(bounds.stray_count, MISSED[i]);
        assert_near(bounds_size(bounds.bulk).z, 20, 1e-3);
        assert_near(bounds.origin[1] + bounds.bulk.max.y, 5400010.125, 1e-3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_far_vertex_or_speck_is_a_stray),
        cmocka_unit_test(a_mast_a_spire_and_a_wide_ground_belong_to_the_body),
        cmocka_unit_test(missed_returns_do_not_shrink_a_survey_or_coarsen_it),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
