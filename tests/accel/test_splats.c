#include "base/random.h"
#include "support/captures.h"
#include "support/check.h"
#include "support/loaded.h"
#include "support/scratch.h"
#include "support/splat_reference.h"

static SplatBlend blend_of(SplatSet splats, Ray ray, SplatPurpose purpose) {
    Arena arena = {0};
    SplatTree tree;
    assert_true(splat_tree_build(splats, NULL, NULL, &arena, &tree));
    const SplatQuery query = {&(SplatInstance){&tree, {0, 0, 0}, affine_identity(), 0}, 1, purpose};
    SplatBlend blend;
    splat_blender_for(KERNEL_AUTO)(&query, &ray, 1, &blend);
    arena_free(&arena);
    return blend;
}

/* A blue ball behind a red one that is drawn out along Y by a quarter turn about Z. */
static const Vec3 CENTERS[] = {{0, 0, 5}, {0, 0, 2}};
static const Gaussian SHAPES[] = {{{0.1F, 0.1F, 0.1F}, 0.8F, {1, 0, 0, 0}},
                                  {{0.4F, 0.1F, 1e-3F}, 0.6F, {M_SQRT1_2, 0, 0, M_SQRT1_2}}};
static const Harmonic COLORS[] = {0, 0, HARMONIC_ONE, HARMONIC_ONE, 0, 0};
static const SplatSet PAIR = {CENTERS, SHAPES, COLORS, 0, 2};

TEST(opacity_falls_off_as_a_gaussian_along_each_axis) {
    for (int i = 0; i < 6; i++) {
        const float deviations = 0.5F * (float)i;
        const float expected = 0.6F * expf(-square(deviations) / 2);
        assert_near(blend_of(PAIR, (Ray){{0.1F * deviations, 0, 0}, {0, 0, 1}, 3}, SPLATS_FOR_PICTURE).color[0],
                    expected, 2e-4);
        assert_near(blend_of(PAIR, (Ray){{0, 0.4F * deviations, -900}, {0, 0, 1}, 903}, SPLATS_FOR_PICTURE).color[0],
                    expected, 1e-4);
    }
}

TEST(splats_blend_front_to_back_between_the_rays_ends) {
    const SplatBlend from_front = blend_of(PAIR, (Ray){{0, 0, 0}, {0, 0, 1}, RAY_T_MAX}, SPLATS_FOR_PICTURE);
    assert_near(from_front.color[0], 0.6, 1e-4);
    assert_near(from_front.color[2], 0.4 * 0.8, 1e-4);
    assert_near(from_front.transmittance, 0.4 * 0.2, 1e-4);
    assert_near(from_front.median.distance, 2, 1e-4);
    assert_int_equal(from_front.median.triangle, 1);
    assert_near(blend_of(PAIR, (Ray){{0, 0, 9}, {0, 0, -1}, RAY_T_MAX}, SPLATS_FOR_PICTURE).color[0], 0.2 * 0.6, 1e-4);
    assert_near(blend_of(PAIR, (Ray){{0, 0, 3}, {0, 0, 1}, RAY_T_MAX}, SPLATS_FOR_PICTURE).transmittance, 0.2, 1e-4);
    assert_near(blend_of(PAIR, (Ray){{0, 0, 3}, {0, 0, 1}, RAY_T_MAX}, SPLATS_FOR_SHADOW).transmittance, 0.2, 1e-4);
    assert_near(blend_of(PAIR, (Ray){{NAN, 0, 0}, {0, 0, 1}, RAY_T_MAX}, SPLATS_FOR_PICTURE).transmittance, 1, 0);
}

TEST(a_ray_through_thousands_of_faint_splats_takes_the_nearest) {
    enum { COUNT = 3000 };
    static Vec3 centers[COUNT];
    static Gaussian shapes[COUNT];
    static Harmonic colors[COUNT][3];
    for (int i = 0; i < COUNT; i++) {
        centers[i] = vec3(0, 0, 1 + 1e-3F * (float)(i * 7 % COUNT));
        shapes[i] = (Gaussian){{1, 1, 1}, 0.005F, {1, 0, 0, 0}};
        colors[i][i * 7 % COUNT >= 100] = HARMONIC_ONE;
    }
    const SplatBlend blend = blend_of((SplatSet){centers, shapes, *colors, 0, COUNT},
                                      (Ray){{0, 0, 0}, {0, 0, 1}, RAY_T_MAX}, SPLATS_FOR_PICTURE);
    assert_near(blend.color[0], 1 - pow(0.995, 100), 5e-3);
    assert_near(blend.transmittance, 0, 0.01);
}

TEST(every_kernel_agrees_with_a_brute_force_sort_and_blend) {
    enum { COUNT = 2000, SIDE = 48 };
    static Vec3 positions[COUNT];
    static Srgb8 colors[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        positions[i] = vec3_scale(sample_uniform_sphere(r2_sequence(i, 0)), 0.6F + 0.4F * unit_from_bits(hash_mix(i)));
        colors[i] = (Srgb8){hash_pair(i, 0), hash_pair(i, 1), hash_pair(i, 2)};
    }
    export_to("a.ply", export_splat_ply, &(Export){positions, colors, COUNT, NULL, 0});
    const Mesh *mesh = load_file("a.ply")->scene.meshes.items;
    const SplatView view = splat_view_toward(vec3(5, 6, -7), vec3_splat(0), vec3(0, 1, 0), 10, SIDE);
    Float4 *expected = splats_rasterize(mesh, &view);
    Arena arena = {0};
    SplatTree tree;
    assert_true(splat_tree_build(splat_set_of(mesh), NULL, NULL, &arena, &tree));
    const SplatQuery query = {&(SplatInstance){&tree, {0, 0, 0}, affine_identity(), 0}, 1, SPLATS_FOR_PICTURE};
    for (KernelKind kind = KERNEL_PLAIN; kind < KERNEL_KIND_COUNT; kind++) {
        if (kernel_kind_resolve(kind) == kind)
            assert_near(splats_mean_error(splat_blender_for(kind), &query, &view, expected), 0, 1);
    }
    free(expected);
    arena_free(&arena);
}

/* The same splats three times, the last of them turned and enlarged, and rays that end among them. */
TEST(a_packet_of_rays_gathers_what_each_would_alone) {
    enum { RAYS = 29 };
    Arena arena = {0};
    SplatTree tree;
    assert_true(splat_tree_build(PAIR, NULL, NULL, &arena, &tree));
    const Affine turned =
        affine_compose(affine_rotation(vec3(0, 0, 1)), affine_scaling(vec3_splat(0.5F), vec3_splat(0)));
    const SplatInstance instances[] = {{&tree, {0, 0, 0}, affine_identity(), 0},
                                       {&tree, {0.1F, 0, 1}, affine_identity(), 0},
                                       {&tree, {0, 0.1F, 0}, turned, 0}};
    const SplatQuery query = {instances, COUNT_OF(instances), SPLATS_FOR_PICTURE};
    Random random = {0};
    for (int turn = 0; turn < 40; turn++) {
        Ray rays[RAYS];
        SplatBlend together[RAYS];
        const Vec3 origin = {random_between(&random, -0.4F, 0.4F), random_between(&random, -0.4F, 0.4F), 0};
        for (int i = 0; i < RAYS; i++)
            rays[i] =
                (Ray){vec3_add(origin, vec3(random_between(&random, 0, 0.05F), 0, 0)),
                      vec3_normalize(vec3(0, random_between(&random, 0, 0.01F), 1)), random_between(&random, 1, 12)};
        splat_blender_for(KERNEL_AUTO)(&query, rays, RAYS, together);
        for (int i = 0; i < RAYS; i++) {
            SplatBlend alone;
            splat_blender_for(KERNEL_AUTO)(&query, &rays[i], 1, &alone);
            assert_near(float4_max3(float4_abs(together[i].color - alone.color)), 0, 0.011);
            assert_near(together[i].transmittance, alone.transmittance, 0.011);
        }
    }
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(opacity_falls_off_as_a_gaussian_along_each_axis),
        cmocka_unit_test(splats_blend_front_to_back_between_the_rays_ends),
        cmocka_unit_test(a_ray_through_thousands_of_faint_splats_takes_the_nearest),
        cmocka_unit_test(every_kernel_agrees_with_a_brute_force_sort_and_blend),
        cmocka_unit_test(a_packet_of_rays_gathers_what_each_would_alone),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
