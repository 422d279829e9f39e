#include "accel/kernel.h"
#include "base/random.h"
#include "import/kd_order.h"
#include "support/check.h"

enum { POINTS = 5003, RAYS = 320 };

/* Small balls on the unit sphere, scaled by 2 and moved in the world. */
typedef struct BallCloud {
    Vec3 positions[POINTS];
    float radii[POINTS];
    Arena arena;
    Blas blas;
    BvhInstance instance;
    Tlas tlas;
} BallCloud;

static const Vec3 PLACE = {5, 0, -3};

static void cloud_open(BallCloud *cloud) {
    static KdPoint points[POINTS];
    Random random = {0};
    for (uint32_t i = 0; i < POINTS; i++) {
        const Vec3 p = sample_uniform_sphere(r2_sequence(i, 0));
        points[i] = (KdPoint){{p.x, p.y, p.z}, i};
        cloud->radii[i] = random_between(&random, 0.01F, 0.03F);
    }
    kd_order(points, POINTS, CLOUD_LEAF_POINTS, NULL, NULL);
    for (size_t i = 0; i < POINTS; i++)
        cloud->positions[i] = kd_point_position(&points[i]);
    assert_true(
        blas_build_large_cloud((Primitives){.positions = cloud->positions, .count = POINTS, .radii = cloud->radii},
                               NULL, &cloud->arena, &cloud->blas));
    cloud->instance =
        (BvhInstance){.shape = SHAPE_MESH, .mesh = &cloud->blas, .to_world = affine_scaling(vec3_splat(2), PLACE)};
    assert_true(tlas_init(&cloud->tlas, &cloud->instance, 1, &cloud->arena));
    tlas_build(&cloud->tlas, TLAS_STATIC, NULL);
    tlas_build(&cloud->tlas, TLAS_DYNAMIC, NULL);
}

static Ray ray_at(uint32_t index) {
    const Vec3 origin = vec3_along(PLACE, sample_uniform_sphere(r2_sequence(index, 1)), 6);
    return (Ray){
        origin,
        vec3_normalize(vec3_sub(vec3_along(PLACE, sample_uniform_sphere(r2_sequence(3 * index, 9)), 1.2F), origin)),
        RAY_T_MAX};
}

static double nearest_by_brute_force(const BallCloud *cloud, Ray ray) {
    double nearest = RAY_T_MAX;
    for (size_t i = 0; i < POINTS; i++) {
        const Vec3 offset = vec3_sub(vec3_along(PLACE, cloud->positions[i], 2), ray.origin);
        const double depth2 = square(2 * cloud->radii[i]) - square(vec3_length(vec3_cross(offset, ray.direction)));
        nearest = depth2 > 0 ? fmin(nearest, vec3_dot(offset, ray.direction) - sqrt(depth2)) : nearest;
    }
    return nearest;
}

TEST(every_kernel_hits_the_ball_that_brute_force_does) {
    static BallCloud cloud;
    cloud_open(&cloud);
    for (uint32_t i = 0; i < RAYS; i++) {
        const double expected = nearest_by_brute_force(&cloud, ray_at(i));
        for (KernelKind kind = KERNEL_PLAIN; kind < KERNEL_KIND_COUNT; kind++) {
            const Kernel *kernel = kernel_find(kind);
            RayBatch batch = {0};
            if (!kernel)
                continue;
            ray_batch_add(&batch, ray_at(i));
            kernel->any(&cloud.tlas, &batch);
            assert_int_equal(batch.instance[0] != NO_INSTANCE, expected < RAY_T_MAX);
            assert_near(kernel_nearest_one(kernel, &cloud.tlas, ray_at(i)).distance, expected, 1e-3);
        }
    }
    arena_free(&cloud.arena);
}

TEST(boxes_too_small_to_see_stand_for_their_points_and_open_no_hole) {
    static BallCloud cloud;
    cloud_open(&cloud);
    size_t boxes = 0;
    for (uint32_t i = 0; i < RAYS; i++) {
        const Ray ray = ray_at(i);
        cloud.tlas.detail = (LevelOfDetail){ray.origin, .size_per_distance = 0.2F};
        const Hit hit = kernel_nearest_one(kernel_find(KERNEL_AUTO), &cloud.tlas, ray);
        assert_true(hit.distance <= nearest_by_brute_force(&cloud, ray) + 1e-3);
        if (hit.instance == NO_INSTANCE)
            continue;
        const Vec3 point = vec3_along(PLACE, cloud.positions[hit.triangle], 2);
        assert_true(vec3_max_abs(vec3_sub(point, vec3_along(ray.origin, ray.direction, hit.distance))) <
                    0.25F * hit.distance);
        boxes += hit.u > 0;
    }
    assert_true(boxes > RAYS / 2);
    arena_free(&cloud.arena);
}

TEST(kd_order_splits_each_run_by_a_plane_even_among_equal_points) {
    static KdPoint points[POINTS];
    bool seen[POINTS] = {0};
    for (uint32_t i = 0; i < POINTS; i++)
        points[i] = (KdPoint){{(float)(hash_mix(i) % 9), (float)(hash_pair(i, 1) % 3), 7}, i};
    kd_order(points, POINTS, 8, NULL, NULL);
    for (size_t half = 8; half < POINTS; half *= 2)
        for (size_t first = 0; first + half < POINTS; first += 2 * half) {
            Bounds sides[2] = {bounds_empty(), bounds_empty()};
            for (size_t i = first; i < min_size(first + 2 * half, POINTS); i++)
                sides[i >= first + half] = bounds_with_point(sides[i >= first + half], kd_point_position(&points[i]));
            assert_true(sides[0].max.x <= sides[1].min.x || sides[0].max.y <= sides[1].min.y);
        }
    for (size_t i = 0; i < POINTS; i++) {
        assert_false(seen[points[i].index]);
        seen[points[i].index] = true;
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kernel_hits_the_ball_that_brute_force_does),
        cmocka_unit_test(boxes_too_small_to_see_stand_for_their_points_and_open_no_hole),
        cmocka_unit_test(kd_order_splits_each_run_by_a_plane_even_among_equal_points),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
