/* Nearest points against a brute-force twin, and distances between surfaces against their integrals. */
#include "base/random.h"
#include "geometry/distance.h"
#include "support/check.h"
#include "support/loaded.h"
#include "support/obj_shapes.h"
#include "support/scratch.h"

static double distance_at(const Vec3d corners[3], Vec3d point, double u, double v) {
    const Vec3d on_edge = vec3d_along(corners[1], vec3d_sub(corners[2], corners[1]), v);
    return vec3d_length(vec3d_sub(vec3d_along(corners[0], vec3d_sub(on_edge, corners[0]), u), point));
}

/* Along a line the distance is convex, so the nearest point of a line from the first corner is a clamped projection,
 * and a search by halving finds the best such line. */
static double distance_on_line(const Vec3d corners[3], Vec3d point, double v) {
    const Vec3d line = vec3d_sub(vec3d_along(corners[1], vec3d_sub(corners[2], corners[1]), v), corners[0]);
    const double u = vec3d_dot(vec3d_sub(point, corners[0]), line) / fmax(vec3d_dot(line, line), 1e-300);
    return distance_at(corners, point, fmin(fmax(u, 0), 1), v);
}

static double search_triangle(const Mesh *mesh, size_t triangle, Vec3d point) {
    Vec3d corners[3];
    mesh_corners_precise(mesh, triangle, corners);
    double best = 0;
    for (int i = 1; i <= 16; i++)
        best = distance_on_line(corners, point, i / 16.0) < distance_on_line(corners, point, best) ? i / 16.0 : best;
    for (int halving = 5; halving < 30; halving++)
        for (int sign = -1; sign <= 1; sign += 2) {
            const double next = fmin(fmax(best + ldexp(sign, -halving), 0), 1);
            best = distance_on_line(corners, point, next) < distance_on_line(corners, point, best) ? next : best;
        }
    return distance_on_line(corners, point, best);
}

static Vec3 random_point(Random *random, float reach) {
    const float x = random_between(random, -reach, reach);
    const float y = random_between(random, -reach, reach);
    return vec3(x, y, random_between(random, -reach, reach));
}

TEST(the_tree_finds_what_a_search_of_every_triangle_finds_at_any_scale) {
    enum { COUNT = 150 };
    static const float SCALES[] = {1, 1e-10F, 1e10F};
    for (uint32_t seed = 0; seed < COUNT_OF(SCALES); seed++) {
        const float scale = SCALES[seed];
        Random random = {seed, 0};
        Vec3 positions[3 * COUNT];
        Triangle triangles[COUNT];
        for (uint32_t i = 0; i < COUNT; i++) {
            const Vec3 center = random_point(&random, scale);
            for (uint32_t k = 0; k < 3; k++)
                positions[3 * i + k] = vec3_add(center, random_point(&random, 0.3F * scale));
            triangles[i] = (Triangle){{3 * i, 3 * i + (i % 7 > 0), 3 * i + (i % 7 > 0) + (i % 7 > 1)}};
        }
        const Mesh mesh = {.positions = {positions, COUNT_OF(positions), 0},
                           .triangles = {triangles, COUNT, 0},
                           .bounds = {vec3_splat(-1.3F * scale), vec3_splat(1.3F * scale)}};
        NearestTree tree;
        Error error;
        assert_true(nearest_tree_build(&mesh, NULL, NULL, &tree, &error));
        for (int query = 0; query < 60; query++) {
            const Vec3d point = vec3d_of(random_point(&random, 1.5F * scale));
            double expected = HUGE_VAL;
            for (size_t i = 0; i < COUNT; i++)
                expected = fmin(expected, search_triangle(&mesh, i, point));
            assert_near(nearest_tree_find(&tree, point, HUGE_VAL).distance, expected, 1e-5 * scale);
            assert_int_equal(nearest_tree_find(&tree, point, 0.9 * expected).triangle, NO_TRIANGLE);
        }
        nearest_tree_free(&tree);
    }
}

static DistanceSummary distance_between(const char *name, const char *from_text, const char *to_text) {
    FlatMesh flat;
    NearestTree tree;
    DistanceSummary summary;
    Error error;
    const Loaded *loaded = load_text(name, to_text);
    assert_true(flat_mesh_build(&loaded->scene, &loaded->model.contents, FLAT_FACES_AND_POINTS, &flat, &error));
    assert_true(nearest_tree_build(&flat.mesh, NULL, NULL, &tree, &error));
    flat_mesh_free(&flat);
    loaded = load_text(name, from_text);
    assert_true(flat_mesh_build(&loaded->scene, &loaded->model.contents, FLAT_FACES_AND_POINTS, &flat, &error));
    assert_true(
        distance_summarize(&loaded->scene, &loaded->model.contents, &flat, &tree, NULL, NULL, &summary, &error));
    flat_mesh_free(&flat);
    nearest_tree_free(&tree);
    return summary;
}

TEST(a_ramp_lies_half_its_height_above_the_floor_however_it_is_cut) {
    static const char FLOOR[] = "v -9 0 -9\nv 9 0 -9\nv 0 0 20\nf 1 2 3\n";
    static const char *const RAMPS[] = {
        "v 0 0 0\nv 1 2 0\nv 1 2 1\nv 0 0 1\nv 0 50 0\nf 1 2 3 4\n",
        "v 0 0 0\nv .1 .2 0\nv .1 .2 1\nv 0 0 1\nv 1 2 0\nv 1 2 1\nf 1 2 3 4\nf 2 5 6 3\n"};
    for (size_t i = 0; i < COUNT_OF(RAMPS); i++) {
        const DistanceSummary summary = distance_between("a.obj", RAMPS[i], FLOOR);
        assert_near(summary.mean, 1, 1e-3);
        assert_near(summary.rms, 2 / sqrt(3), 1e-3);
        assert_near(summary.max, 2, 1e-6);
        assert_near(summary.farthest.y, 2, 1e-6);
    }
}

TEST(the_distance_from_a_box_to_a_larger_one_differs_from_the_way_back) {
    static ObjText small;
    static ObjText large;
    obj_add_box(&small, vec3_splat(-1), vec3_splat(1), NO_SIDES, NO_SIDES);
    obj_add_box(&large, vec3_splat(-1.5F), vec3_splat(1.5F), NO_SIDES, NO_SIDES);
    assert_near(distance_between("a.obj", small.text, large.text).max, 0.5, 1e-6);
    assert_near(distance_between("a.obj", large.text, small.text).max, sqrt(0.75), 1e-6);
}

TEST(clouds_far_from_zero_are_compared_point_by_point_to_the_millimetre) {
    const DistanceSummary summary = distance_between("a.obj", "v 500000.003 4000000 10\nv 500001 4000001.001 10\n",
                                                     "v 500001 4000001 10\nv 500000 4000000 10\nv 500007 4000002 9\n");
    assert_near(summary.mean, 0.002, 1e-6);
    assert_near(summary.max, 0.003, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tree_finds_what_a_search_of_every_triangle_finds_at_any_scale),
        cmocka_unit_test(a_ramp_lies_half_its_height_above_the_floor_however_it_is_cut),
        cmocka_unit_test(the_distance_from_a_box_to_a_larger_one_differs_from_the_way_back),
        cmocka_unit_test(clouds_far_from_zero_are_compared_point_by_point_to_the_millimetre),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
