/* Sections and hidden triangles, against geometry that can be worked out by hand. */
#include "accel/blas_refit.h"
#include "accel/containment.h"
#include "accel/section_plane.h"
#include "base/random.h"
#include "support/check.h"

enum { BALL, FLOOR, CAP };

static uint32_t test_cap(const void *context, Vec3 point) {
    return instance_contains(context, BALL, point) ? 7 : NO_CAP;
}

static Tlas build(BvhInstance *instances, size_t count, Arena *arena) {
    Tlas tlas;
    assert_true(tlas_init(&tlas, instances, count, arena));
    tlas_build(&tlas, TLAS_STATIC, NULL);
    tlas_build(&tlas, TLAS_DYNAMIC, NULL);
    return tlas;
}

/* The unit ball less all beyond x = 0.3 is convex, so a ray from outside is in it over one interval. */
static Hit expected_hit(Ray ray) {
    const float middle = -vec3_dot(ray.origin, ray.direction);
    const float half2 = 1 - vec3_dot(ray.origin, ray.origin) + square(middle);
    const float to_plane = (0.3F - ray.origin.x) / ray.direction.x;
    const float to_floor = (-2 - ray.origin.y) / ray.direction.y;
    const float enter = max_f(middle - sqrtf(fabsf(half2)), ray.direction.x < 0 ? to_plane : 0);
    const float leave = min_f(middle + sqrtf(fabsf(half2)), ray.direction.x > 0 ? to_plane : INFINITY);
    if (half2 > 0 && enter < leave)
        return (Hit){.instance = enter == to_plane ? CAP : BALL, .distance = enter};
    return (Hit){.instance = to_floor > 0 ? FLOOR : NO_INSTANCE, .distance = to_floor};
}

TEST(a_cut_ball_is_capped_and_the_floor_stays_whole) {
    Arena arena = {0};
    BvhInstance instances[] = {{.shape = SHAPE_SPHERE, .to_world = affine_identity()},
                               {.shape = SHAPE_PLANE, .to_world = affine_scaling(vec3_splat(1), vec3(0, -2, 0))}};
    Tlas tlas = build(instances, COUNT_OF(instances), &arena);
    tlas.section = &(SectionPlane){kernel_find(KERNEL_AUTO), {1, 0, 0}, 0.3F, CAP, test_cap, &tlas};
    const Kernel kernel = section_kernel(kernel_find(KERNEL_AUTO));
    Random random = {1, 0};
    size_t seen[3] = {0};
    for (uint32_t i = 0; i < 2000; i++) {
        const Vec3 origin = vec3_scale(sample_uniform_sphere(r2_sequence(i, 5)), 1.9F);
        const float height = random_between(&random, 0, 1);
        const Vec3 target = sample_uniform_sphere((Vec2){height, random_between(&random, 0, 1)});
        const Ray ray = {origin, vec3_normalize(vec3_sub(vec3_scale(target, 1.2F), origin)), RAY_T_MAX};
        const Hit expected = expected_hit(ray);
        const Hit hit = kernel_nearest_one(&kernel, &tlas, ray);
        RayBatch shadow = {.count = 0};
        ray_batch_add(&shadow, ray);
        kernel.any(&tlas, &shadow);
        assert_int_equal(hit.instance, expected.instance);
        assert_int_equal(shadow.instance[0] == NO_INSTANCE, expected.instance == NO_INSTANCE);
        if (hit.instance == NO_INSTANCE)
            continue;
        assert_near(hit.distance, expected.distance, 1e-3 * expected.distance);
        assert_true(hit.instance != CAP || hit.triangle == 7);
        seen[hit.instance]++;
    }
    assert_true(seen[BALL] > 100 && seen[FLOOR] > 100 && seen[CAP] > 100);
    arena_free(&arena);
}

TEST(each_solid_holds_as_many_points_as_its_volume) {
    static const struct {
        Shape shape;
        ShapeParams params;
        double volume;
    } SOLIDS[] = {{SHAPE_SPHERE, {.tip = 0}, 4 * M_PI / 3},
                  {SHAPE_BOX, {.tip = 0}, 8},
                  {SHAPE_CYLINDER, {.tip = 0}, 2 * M_PI},
                  {SHAPE_CONE, {.tip = 0.5F}, 2 * M_PI / 3 * 1.75},
                  {SHAPE_TORUS, {.tube = 0.25F}, 2 * M_PI * 0.75 * M_PI * 0.25},
                  {SHAPE_ROUNDED_BOX, {.rounding = {0.5F, 0.5F, 0.5F}}, 1 + 3 + 0.75 * M_PI + M_PI / 6},
                  {SHAPE_QUAD, {.tip = 0}, 0}};
    enum { SIDE = 50 };
    for (size_t i = 0; i < COUNT_OF(SOLIDS); i++) {
        Arena arena = {0};
        BvhInstance solid = {.shape = SOLIDS[i].shape, .to_world = affine_identity(), .params = SOLIDS[i].params};
        const Tlas tlas = build(&solid, 1, &arena);
        int inside = 0;
        for (int x = 1 - SIDE; x < SIDE; x += 2)
            for (int y = 1 - SIDE; y < SIDE; y += 2)
                for (int z = 1 - SIDE; z < SIDE; z += 2)
                    inside += instance_contains(&tlas, 0, vec3_scale(vec3(x, y, z), 1.0F / SIDE));
        assert_near(8.0 * inside / (SIDE * SIDE * SIDE), SOLIDS[i].volume, 0.05);
        arena_free(&arena);
    }
}

TEST(rays_pass_through_hidden_triangles_until_they_are_shown_again) {
    enum { LAYERS = 200 };
    static Vec3 positions[3 * LAYERS];
    static Triangle triangles[LAYERS];
    static bool hidden[LAYERS];
    static bool changed[LAYERS];
    for (uint32_t i = 0; i < LAYERS; i++) {
        memcpy(&positions[3 * i], (Vec3[]){{-1, -1, i}, {2, -1, i}, {-1, 2, i}}, 3 * sizeof(Vec3));
        triangles[i] = (Triangle){{3 * i, 3 * i + 1, 3 * i + 2}};
    }
    Arena arena = {0};
    const Primitives elements = {.positions = positions, .triangles = triangles, .count = LAYERS};
    Blas tree;
    assert_true(blas_build(elements, NULL, NULL, &arena, &tree));
    BvhInstance stack = {.shape = SHAPE_MESH, .mesh = &tree, .to_world = affine_identity()};
    for (uint32_t first_shown = LAYERS; first_shown-- > 0;) {
        for (uint32_t i = 0; i < LAYERS; i++) {
            changed[i] = hidden[i] != (i < first_shown);
            hidden[i] = i < first_shown;
        }
        blas_hide(&tree, elements, hidden, changed, NULL);
        const Tlas tlas = build(&stack, 1, &arena);
        const Hit hit = kernel_nearest_one(kernel_find(KERNEL_AUTO), &tlas, (Ray){{0, 0, -1}, {0, 0, 1}, RAY_T_MAX});
        assert_true(hit.instance == 0 && hit.triangle == first_shown);
    }
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cut_ball_is_capped_and_the_floor_stays_whole),
        cmocka_unit_test(each_solid_holds_as_many_points_as_its_volume),
        cmocka_unit_test(rays_pass_through_hidden_triangles_until_they_are_shown_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
