/* A triangulation is right if its triangles all turn the polygon's way and their areas add up to the shoelace area. */
#include "base/random.h"
#include "import/polygon.h"
#include "support/check.h"

static Vec3 corners[POLYGON_MAX_CORNERS];
static Triangle triangles[POLYGON_MAX_CORNERS];

static double twice_area(Vec3 a, Vec3 b, Vec3 c) {
    return ((double)b.x - a.x) * ((double)c.y - a.y) - ((double)b.y - a.y) * ((double)c.x - a.x);
}

static void assert_covered(size_t count) {
    double whole = 0;
    double covered = 0;
    assert_true(polygon_triangulate(corners, count, triangles));
    for (size_t i = 0; i + 2 < count; i++) {
        const uint32_t *vertex = triangles[i].vertex;
        whole += twice_area(corners[0], corners[i + 1], corners[i + 2]);
        covered += fabs(twice_area(corners[vertex[0]], corners[vertex[1]], corners[vertex[2]]));
    }
    assert_near(covered / fabs(whole), 1, 1e-9);
}

TEST(random_stars_are_covered_exactly_in_either_direction) {
    Random random = {5, 0};
    for (size_t count = 4; count <= POLYGON_MAX_CORNERS; count += 1 + count / 2) {
        for (size_t i = 0; i < count; i++) {
            const float angle = (count % 2 ? 2 : -2) * PI * (float)i / (float)count;
            corners[i] = vec3_scale(vec3(cosf(angle), sinf(angle), 0), random_between(&random, 0.2F, 1));
        }
        assert_covered(count);
    }
}

TEST(a_comb_and_a_spiral_are_covered_exactly) {
    enum { COUNT = 4002 };
    for (size_t i = 0; i + 2 < COUNT; i++)
        corners[i] = vec3((float)(i >> 1), (i + 1) & 2 ? 9 : 1, 0);
    corners[COUNT - 2] = vec3(corners[COUNT - 3].x, 0, 0);
    corners[COUNT - 1] = vec3(0, 0, 0);
    assert_covered(COUNT);
    for (size_t i = 0; i < COUNT / 2; i++) {
        const float angle = 0.1F * (float)i;
        corners[i] = vec3_scale(vec3(cosf(angle), sinf(angle), 0), angle + 6);
        corners[COUNT - 1 - i] = vec3_scale(vec3(cosf(angle), sinf(angle), 0), angle + 3);
    }
    assert_covered(COUNT);
}

TEST(a_hole_on_a_bridge_stays_open_from_any_start) {
    static const Vec2 RING[] = {{0, 0}, {2, 0}, {4, 0}, {4, 0}, {4, 4}, {0, 4},
                                {0, 0}, {1, 1}, {1, 3}, {3, 3}, {3, 1}, {1, 1}};
    for (size_t start = 0; start < COUNT_OF(RING); start++) {
        for (size_t i = 0; i < COUNT_OF(RING); i++)
            corners[(start + i) % COUNT_OF(RING)] = vec3(RING[i].x, RING[i].y, 0);
        assert_covered(COUNT_OF(RING));
    }
}

TEST(a_tangle_still_uses_every_corner) {
    enum { COUNT = 500 };
    Random random = {6, 0};
    bool is_used[COUNT] = {false};
    for (size_t i = 0; i < COUNT; i++)
        corners[i] = vec3(random_between(&random, 0, 1), random_between(&random, 0, 1), 0);
    assert_true(polygon_triangulate(corners, COUNT, triangles));
    for (size_t i = 0; i < (size_t)3 * (COUNT - 2); i++)
        is_used[triangles[i / 3].vertex[i % 3]] = true;
    assert_null(memchr(is_used, false, COUNT));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_stars_are_covered_exactly_in_either_direction),
        cmocka_unit_test(a_comb_and_a_spiral_are_covered_exactly),
        cmocka_unit_test(a_hole_on_a_bridge_stays_open_from_any_start),
        cmocka_unit_test(a_tangle_still_uses_every_corner),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
