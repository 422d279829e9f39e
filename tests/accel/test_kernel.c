/* Every kernel that this CPU can run, against a brute-force twin in double precision. */
#include "accel/kernel.h"
#include "base/random.h"
#include "support/check.h"

enum { SOUP = 3000, INSTANCES = 60, RINGS = 24, SECTORS = 40 };

typedef struct Fixture {
    Arena arena;
    Vec3 positions[3 * SOUP];
    Triangle triangles[SOUP];
    size_t triangle_count;
    Blas tree;
    BvhInstance instances[INSTANCES];
    Tlas tlas;
} Fixture;

static Vec3 random_vector(Random *random, float size) {
    return vec3(random_between(random, -size, size), random_between(random, -size, size),
                random_between(random, -size, size));
}

static void build(Fixture *fixture, size_t instance_count, Pool *pool) {
    const Primitives elements = {fixture->positions, fixture->triangles, fixture->triangle_count, NULL};
    assert_true(blas_build(elements, pool, NULL, &fixture->arena, &fixture->tree));
    assert_true(tlas_init(&fixture->tlas, fixture->instances, instance_count, &fixture->arena));
    tlas_build(&fixture->tlas, TLAS_STATIC, pool);
    tlas_build(&fixture->tlas, TLAS_DYNAMIC, pool);
}

static void keep_nearer(double *nearest, double t, bool valid) {
    if (valid && t > 0 && t < *nearest)
        *nearest = t;
}

static double determinant(const double a[3], const double b[3], const double c[3]) {
    return a[0] * (b[1] * c[2] - b[2] * c[1]) - a[1] * (b[0] * c[2] - b[2] * c[0]) + a[2] * (b[0] * c[1] - b[1] * c[0]);
}

/* Cramer's rule. */
static void solve(const double a[3], const double b[3], const double c[3], const double sum[3], double weights[3]) {
    const double whole = determinant(a, b, c);
    weights[0] = determinant(sum, b, c) / whole;
    weights[1] = determinant(a, sum, c) / whole;
    weights[2] = determinant(a, b, sum) / whole;
}

static void hit_triangles(const Fixture *fixture, const double o[3], const double d[3], double *nearest) {
    for (size_t i = 0; i < fixture->triangle_count; i++) {
        double edges[3][3];
        double w[3];
        for (int k = 0; k < 3; k++) {
            const double first = vec3_axis(fixture->positions[fixture->triangles[i].vertex[0]], k);
            edges[0][k] = vec3_axis(fixture->positions[fixture->triangles[i].vertex[1]], k) - first;
            edges[1][k] = vec3_axis(fixture->positions[fixture->triangles[i].vertex[2]], k) - first;
            edges[2][k] = o[k] - first;
        }
        solve(edges[0], edges[1], d, edges[2], w);
        keep_nearer(nearest, -w[2], w[0] >= 0 && w[1] >= 0 && w[0] + w[1] <= 1);
    }
}

static void hit_shape(Shape shape, const double o[3], const double d[3], double *nearest) {
    const double tall = shape == SHAPE_SPHERE;
    const double a = d[0] * d[0] + tall * d[1] * d[1] + d[2] * d[2];
    const double b = o[0] * d[0] + tall * o[1] * d[1] + o[2] * d[2];
    const double c = o[0] * o[0] + tall * o[1] * o[1] + o[2] * o[2] - 1;
    for (int side = -1; side <= 1; side += 2) {
        const double round = (-b + side * sqrt(b * b - a * c)) / a;
        keep_nearer(nearest, round,
                    shape == SHAPE_SPHERE || (shape == SHAPE_CYLINDER && fabs(o[1] + round * d[1]) <= 1));
        for (int k = 0; k < 3; k++) {
            const double t = ((shape == SHAPE_PLANE || shape == SHAPE_QUAD ? 0 : side) - o[k]) / d[k];
            const double u = o[(k + 1) % 3] + t * d[(k + 1) % 3];
            const double v = o[(k + 2) % 3] + t * d[(k + 2) % 3];
            keep_nearer(nearest, t,
                        (shape == SHAPE_BOX && fabs(u) <= 1 && fabs(v) <= 1) ||
                            (shape == SHAPE_CYLINDER && k == 1 && u * u + v * v <= 1) ||
                            (shape == SHAPE_PLANE && k == 1) ||
                            (shape == SHAPE_QUAD && k == 2 && u >= 0 && u <= 1 && v >= 0 && v <= 1));
        }
    }
}

static Hit brute_force(const Fixture *fixture, Ray ray) {
    Hit hit = {.instance = NO_INSTANCE};
    double nearest = ray.t_max;
    for (uint32_t i = 0; i < fixture->tlas.instance_count; i++) {
        const Affine *map = &fixture->instances[i].to_world;
        const double axes[3][3] = {
            {map->x.x, map->x.y, map->x.z}, {map->y.x, map->y.y, map->y.z}, {map->z.x, map->z.y, map->z.z}};
        const Vec3 offset = vec3_sub(ray.origin, map->origin);
        double o[3];
        double d[3];
        solve(axes[0], axes[1], axes[2], (double[]){offset.x, offset.y, offset.z}, o);
        solve(axes[0], axes[1], axes[2], (double[]){ray.direction.x, ray.direction.y, ray.direction.z}, d);
        const double before = nearest;
        if (fixture->instances[i].shape == SHAPE_MESH)
            hit_triangles(fixture, o, d, &nearest);
        else
            hit_shape(fixture->instances[i].shape, o, d, &nearest);
        if (nearest < before)
            hit = (Hit){.instance = i, .distance = (float)nearest};
    }
    return hit;
}

static void assert_same_hit(const Fixture *fixture, Ray ray, Hit found, Hit expected) {
    assert_int_equal(found.instance, expected.instance);
    if (found.instance == NO_INSTANCE)
        return;
    assert_near(found.distance, expected.distance, 2e-4 * (1 + expected.distance));
    if (fixture->instances[found.instance].shape != SHAPE_MESH)
        return;
    const uint32_t *vertex = fixture->triangles[found.triangle].vertex;
    const Vec3 first = fixture->positions[vertex[0]];
    const Vec3 local = vec3_along(vec3_along(first, vec3_sub(fixture->positions[vertex[1]], first), found.u),
                                  vec3_sub(fixture->positions[vertex[2]], first), found.v);
    const Vec3 point = affine_point(&fixture->instances[found.instance].to_world, local);
    assert_near(vec3_length(vec3_sub(point, vec3_along(ray.origin, ray.direction, found.distance))), 0, 1e-3);
}

static size_t compare_batch(const Fixture *fixture, const Ray *rays, size_t count) {
    Hit expected[RAY_BATCH_SIZE];
    size_t hits = 0;
    for (size_t i = 0; i < count; i++) {
        expected[i] = brute_force(fixture, rays[i]);
        hits += expected[i].instance != NO_INSTANCE;
    }
    for (KernelKind kind = KERNEL_PLAIN; kind < KERNEL_KIND_COUNT; kind++) {
        const Kernel *kernel = kernel_find(kind);
        if (!kernel)
            continue;
        RayBatch nearest = {.count = 0};
        for (size_t i = 0; i < count; i++)
            ray_batch_add(&nearest, rays[i]);
        RayBatch any = nearest;
        kernel->nearest(&fixture->tlas, &nearest);
        kernel->any(&fixture->tlas, &any);
        for (size_t i = 0; i < count; i++) {
            assert_same_hit(fixture, rays[i], ray_batch_hit(&nearest, i), expected[i]);
            assert_same_hit(fixture, rays[i], kernel_nearest_one(kernel, &fixture->tlas, rays[i]), expected[i]);
            assert_int_equal(any.instance[i] == NO_INSTANCE, expected[i].instance == NO_INSTANCE);
        }
    }
    return hits;
}

static void fill_randomly(Fixture *fixture, Random *random) {
    fixture->triangle_count = SOUP >> (random->seed % 4 * 3);
    for (uint32_t i = 0; i < fixture->triangle_count; i++) {
        const Vec3 center = random_vector(random, 2);
        for (uint32_t k = 0; k < 3; k++)
            fixture->positions[fixture->triangles[i].vertex[k] = 3 * i + k] =
                vec3_add(center, random_vector(random, 0.3F));
    }
    for (int i = 0; i < INSTANCES; i++) {
        static const Shape SOLIDS[] = {SHAPE_SPHERE, SHAPE_QUAD, SHAPE_BOX, SHAPE_CYLINDER};
        const Affine stretch = affine_scaling(vec3_add(vec3_splat(0.8F), random_vector(random, 0.5F)), vec3_splat(0));
        Affine map = affine_compose(affine_rotation(random_vector(random, 3)), stretch);
        map.origin = random_vector(random, 6);
        fixture->instances[i] = (BvhInstance){i == 0  ? SHAPE_PLANE
                                              : i < 4 ? SHAPE_MESH
                                                      : SOLIDS[i % 4],
                                              i % 3 == 0, .mesh = &fixture->tree, .to_world = map};
    }
}

TEST(kernels_agree_with_brute_force_on_random_scenes) {
    Error error;
    Pool *pool = pool_create(3, &error);
    size_t hits = 0;
    for (uint32_t seed = 0; seed < 8; seed++) {
        static Fixture fixture;
        Random random = {seed, 0};
        fill_randomly(&fixture, &random);
        build(&fixture, INSTANCES, pool);
        for (int round = 0; round < 16; round++) {
            if (round == 8) { /* as a frame of an animation does */
                for (int i = 0; i < INSTANCES; i += 3)
                    fixture.instances[i].to_world.origin = random_vector(&random, 6);
                tlas_build(&fixture.tlas, TLAS_DYNAMIC, pool);
            }
            const size_t count = RAY_BATCH_SIZE - (size_t)round;
            const Vec3 eye = random_vector(&random, 7);
            const Vec3 target = fixture.instances[1 + round % 3].to_world.origin;
            Ray rays[RAY_BATCH_SIZE];
            for (size_t i = 0; i < count; i++) {
                const Vec3 origin = round % 2 ? random_vector(&random, 7) : eye;
                const Vec3 aim = vec3_add(target, random_vector(&random, round % 4 ? 3 : 0.2F));
                rays[i] = (Ray){origin, vec3_normalize(vec3_sub(aim, origin)), i % 3 ? RAY_T_MAX : 4};
            }
            hits += compare_batch(&fixture, rays, count);
        }
        arena_free(&fixture.arena);
    }
    assert_in_range(hits, 3000, 7000);
    pool_destroy(pool);
}

/* Large triangles overlap so much that every node is crowded, and each ray's stack fills many times. */
TEST(rays_scattered_from_one_place_agree_with_brute_force) {
    static Fixture fixture = {.triangle_count = SOUP};
    Random random = {9, 0};
    for (int round = 0; round < 6; round++) {
        for (uint32_t i = 0; i < SOUP; i++) {
            const Vec3 center = random_vector(&random, 2);
            for (uint32_t k = 0; k < 3; k++)
                fixture.positions[fixture.triangles[i].vertex[k] = 3 * i + k] =
                    vec3_add(center, random_vector(&random, round % 2 ? 2 : 0.3F));
        }
        fixture.instances[0] = (BvhInstance){.shape = SHAPE_MESH, .mesh = &fixture.tree, .to_world = affine_identity()};
        build(&fixture, 1, NULL);
        const Vec3 place = random_vector(&random, 1.5F);
        Ray rays[RAY_BATCH_SIZE];
        for (size_t i = 0; i < RAY_BATCH_SIZE; i++)
            rays[i] = (Ray){vec3_add(place, random_vector(&random, 0.05F)), vec3_normalize(random_vector(&random, 1)),
                            i % 4 ? RAY_T_MAX : 0.1F};
        assert_true(compare_batch(&fixture, rays, RAY_BATCH_SIZE) > 8);
        arena_free(&fixture.arena);
    }
}

/* A closed, lumpy ball. */
static void fill_with_ball(Fixture *fixture, Random *random, Vec3 center) {
    fixture->triangle_count = 0;
    for (uint32_t ring = 0; ring <= RINGS; ring++)
        for (uint32_t sector = 0; sector < SECTORS; sector++) {
            const bool is_pole = ring == 0 || ring == RINGS;
            const float polar = PI * (float)ring / RINGS;
            const float azimuth = 2 * PI * (float)sector / SECTORS;
            const Vec3 direction = {is_pole ? 0 : sinf(polar) * cosf(azimuth), cosf(polar),
                                    is_pole ? 0 : sinf(polar) * sinf(azimuth)};
            const uint32_t here = ring * SECTORS + sector;
            const uint32_t next = ring * SECTORS + (sector + 1) % SECTORS;
            fixture->positions[here] =
                vec3_along(center, direction, is_pole ? 1 : random_between(random, 0.99F, 1.01F));
            if (ring < RINGS) {
                fixture->triangles[fixture->triangle_count++] = (Triangle){{here, next, here + SECTORS}};
                fixture->triangles[fixture->triangle_count++] = (Triangle){{next, next + SECTORS, here + SECTORS}};
            }
        }
    fixture->instances[0] = (BvhInstance){.shape = SHAPE_MESH, .mesh = &fixture->tree, .to_world = affine_identity()};
}

TEST(no_ray_slips_through_an_edge_or_a_vertex) {
    for (uint32_t seed = 0; seed < 4; seed++) {
        static Fixture fixture;
        Random random = {seed, 0};
        const Vec3 center = seed ? random_vector(&random, powf(10, (float)seed)) : vec3_splat(0);
        fill_with_ball(&fixture, &random, center);
        build(&fixture, 1, NULL);
        for (size_t i = 0; i < fixture.triangle_count; i++) {
            const Vec3 eye = vec3_add(center, random_vector(&random, i % 2 ? 0.4F : 0));
            RayBatch rays = {.count = 0};
            Ray last = {0};
            for (int k = 0; k < 12; k++) {
                const uint32_t *vertex = fixture.triangles[i].vertex;
                const Vec3 aim = vec3_lerp(fixture.positions[vertex[k % 3]], fixture.positions[vertex[(k + 1) % 3]],
                                           k < 3 ? 0 : random_between(&random, 0, 1));
                ray_batch_add(&rays, last = (Ray){eye, vec3_sub(aim, eye), RAY_T_MAX});
            }
            for (KernelKind kind = KERNEL_PLAIN; kind < KERNEL_KIND_COUNT; kind++) {
                if (!kernel_find(kind))
                    continue;
                RayBatch nearest = rays;
                RayBatch any = rays;
                kernel_find(kind)->nearest(&fixture.tlas, &nearest);
                kernel_find(kind)->any(&fixture.tlas, &any);
                assert_int_equal(kernel_nearest_one(kernel_find(kind), &fixture.tlas, last).instance, 0);
                for (size_t k = 0; k < rays.count; k++)
                    CHECK(nearest.instance[k] == 0 && any.instance[k] == 0, "%s: seed %u, triangle %zu, ray %zu",
                          KERNEL_NAMES[kind], seed, i, k);
            }
        }
        arena_free(&fixture.arena);
    }
}

/* Narrow bundles are what the frustum and the shaft cull for. A lone ray goes by neither. */
TEST(a_ray_hits_the_same_in_a_narrow_bundle_as_alone) {
    static Fixture fixture;
    Random random = {5, 0};
    fill_with_ball(&fixture, &random, vec3(30, 0, -7));
    build(&fixture, 1, NULL);
    for (int round = 0; round < 1500; round++) {
        const float spread = powf(10, random_between(&random, -7, -0.5F));
        const Vec3 aim = fixture.positions[random_bits(&random) % (RINGS * SECTORS)];
        const Vec3 eye = vec3_add(vec3(30, 0, -7), round % 7 ? random_vector(&random, 0.3F) : vec3_splat(0));
        Ray rays[RAY_BATCH_SIZE];
        RayBatch given = {.count = 0};
        for (size_t i = 0; i < RAY_BATCH_SIZE; i++) {
            const Vec3 origin = vec3_add(eye, random_vector(&random, round % 3 ? spread : 0));
            const Vec3 target = vec3_add(aim, random_vector(&random, round % 3 == 1 ? 0 : spread));
            ray_batch_add(&given, rays[i] = (Ray){origin, vec3_sub(target, origin), RAY_T_MAX});
        }
        const Kernel *kernel = kernel_find((KernelKind)(round % KERNEL_KIND_COUNT));
        kernel = kernel ? kernel : kernel_find(KERNEL_AUTO);
        RayBatch any = given;
        kernel->nearest(&fixture.tlas, &given);
        kernel->any(&fixture.tlas, &any);
        for (size_t i = 0; i < RAY_BATCH_SIZE; i++) {
            assert_int_equal(any.instance[i], 0);
            assert_near(given.distance[i], kernel_nearest_one(kernel, &fixture.tlas, rays[i]).distance, 1e-4);
        }
    }
    arena_free(&fixture.arena);
}

TEST(broken_rays_miss_and_coincident_triangles_build) {
    static Fixture fixture = {.positions = {{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}}, .triangle_count = SOUP};
    for (size_t i = 0; i < SOUP; i++)
        fixture.triangles[i] = (Triangle){{0, 1, 2}};
    fixture.instances[0] = (BvhInstance){.shape = SHAPE_MESH, .mesh = &fixture.tree, .to_world = affine_identity()};
    fixture.instances[1] =
        (BvhInstance){.shape = SHAPE_SPHERE, .to_world = affine_scaling(vec3_splat(0), vec3_splat(0))};
    build(&fixture, 2, NULL);
    const Ray broken[] = {{{NAN, 0, 1}, {0, 0, -1}, 9}, {{0, 0, 1}, {0, NAN, -1}, 9}, {{0, 0, INFINITY}, {0, 0, -1}, 9},
                          {{0, 0, 1}, {0, 0, 0}, 9},    {{0, 0, 0}, {0, 0, 0}, 9},    {{0, 0, 1}, {0, 0, -1}, NAN},
                          {{0, 0, 1}, {0, 0, -1}, -1}};
    for (KernelKind kind = KERNEL_PLAIN; kind < KERNEL_KIND_COUNT; kind++) {
        if (!kernel_find(kind))
            continue;
        assert_near(
            kernel_nearest_one(kernel_find(kind), &fixture.tlas, (Ray){{0, 0, 3}, {0, 0, -1}, INFINITY}).distance, 3,
            1e-6);
        for (size_t i = 0; i < COUNT_OF(broken); i++)
            assert_int_equal(kernel_nearest_one(kernel_find(kind), &fixture.tlas, broken[i]).instance, NO_INSTANCE);
    }
    arena_free(&fixture.arena);
}

TEST(a_cloud_is_hit_where_its_nearest_ball_is) {
    static Fixture cloud;
    static float radii[SOUP];
    Random random = {7, 0};
    for (size_t i = 0; i < SOUP; i++) {
        cloud.positions[i] = random_vector(&random, 1);
        radii[i] = random_between(&random, 0.005F, 0.04F);
    }
    cloud.instances[0] = (BvhInstance){SHAPE_MESH, .mesh = &cloud.tree, .to_world = affine_identity()};
    assert_true(blas_build((Primitives){cloud.positions, NULL, SOUP, radii}, NULL, NULL, &cloud.arena, &cloud.tree));
    assert_true(tlas_init(&cloud.tlas, cloud.instances, 1, &cloud.arena));
    tlas_build(&cloud.tlas, TLAS_STATIC, NULL);
    tlas_build(&cloud.tlas, TLAS_DYNAMIC, NULL);
    int hits = 0;
    for (int n = 0; n < 300; n++) {
        const Vec3 from = vec3_scale(vec3_normalize(random_vector(&random, 1)), 3);
        const Ray ray = {from, vec3_normalize(vec3_sub(random_vector(&random, 1), from)), RAY_T_MAX};
        double nearest = RAY_T_MAX;
        for (size_t i = 0; i < SOUP; i++) {
            const Vec3 o = vec3_sub(from, cloud.positions[i]);
            const double r = radii[i];
            hit_shape(SHAPE_SPHERE, (double[]){o.x / r, o.y / r, o.z / r},
                      (double[]){ray.direction.x / r, ray.direction.y / r, ray.direction.z / r}, &nearest);
        }
        hits += nearest < 10;
        for (KernelKind kind = KERNEL_PLAIN; kind < KERNEL_KIND_COUNT; kind++) {
            const Hit hit = kernel_find(kind) ? kernel_nearest_one(kernel_find(kind), &cloud.tlas, ray) : (Hit){0};
            if (kernel_find(kind))
                assert_near(hit.instance == NO_INSTANCE ? 10 : hit.distance, fmin(nearest, 10), 1e-3);
        }
    }
    assert_in_range(hits, 100, 290);
    arena_free(&cloud.arena);
}

static void a_cancelled_build_gives_no_tree(void **state) {
    (void)state;
    enum { COUNT = 1000 };
    static Vec3 centers[COUNT];
    static float radii[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        centers[i] = vec3((float)i, 0, 0);
        radii[i] = 1;
    }
    Arena arena = {0};
    Blas blas;
    Progress progress = {.cancelled = true};
    assert_false(blas_build((Primitives){centers, NULL, COUNT, radii}, NULL, &progress, &arena, &blas));
    assert_int_equal(blas.bvh.root, BVH_NONE);
    assert_false(arena.failed);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cancelled_build_gives_no_tree),
        cmocka_unit_test(a_cloud_is_hit_where_its_nearest_ball_is),
        cmocka_unit_test(kernels_agree_with_brute_force_on_random_scenes),
        cmocka_unit_test(rays_scattered_from_one_place_agree_with_brute_force),
        cmocka_unit_test(no_ray_slips_through_an_edge_or_a_vertex),
        cmocka_unit_test(a_ray_hits_the_same_in_a_narrow_bundle_as_alone),
        cmocka_unit_test(broken_rays_miss_and_coincident_triangles_build),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
