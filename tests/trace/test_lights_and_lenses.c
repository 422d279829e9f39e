/* Spots, many lights, parallel rays and a thin lens, against their formulas. */
#include "base/random.h"
#include "support/check.h"
#include "support/view.h"

#define WHITE_FLOOR "material white { color 1 } plane { material white } "
#define LAMP "material lamp { color 0 emit 1 } "

static const Vec2 MIDDLE = {VIEW_SIDE / 2.0F, VIEW_SIDE / 2.0F};

static View view;

static void look_down_at(float x, float z) {
    view.shot.camera =
        camera_rays_create((Pose){{x, 0.1F, z + 0.1F}, {x, 0, z}, .fov = 0.01F}, VIEW_SIDE, VIEW_SIDE, 1);
}

static float traced(Vec2 pixel) {
    return view_at(&view, pixel.x, pixel.y, 1)[1];
}

TEST(a_spot_fades_between_its_cones_as_gltf_says) {
    view_open(&view, WHITE_FLOOR "light spot { position 0 2 0 direction 0 -1 0 color 4 }", 0);
    view.scene.contents.lights.items[0].inner_angle = 0.3F;
    view.scene.contents.lights.items[0].outer_angle = 0.6F;
    view_refresh(&view);
    for (int step = 0; step < 8; step++) {
        const double angle = 0.1 * step;
        const double expected =
            pow(fmin(fmax((cos(angle) - cos(0.6)) / (cos(0.3) - cos(0.6)), 0), 1), 2) * pow(cos(angle), 3);
        look_down_at((float)(2 * tan(angle)), 0);
        assert_near(traced(MIDDLE), expected, 1e-3);
        assert_near(view_paths_at(&view, MIDDLE, 4)[1], expected, 1e-3);
    }
    view_close(&view);
}

TEST(many_points_give_the_sum_of_their_light_with_few_shadow_rays) {
    static char text[SCENE_MAX_LIGHTS * 80] = WHITE_FLOOR;
    Random random = {3, 0};
    for (int i = 0; i < SCENE_MAX_LIGHTS; i++) {
        const Vec3 at = {random_between(&random, -20, 20), random_between(&random, 1, 6),
                         random_between(&random, -20, 20)};
        snprintf(text + strlen(text), sizeof text - strlen(text), "light point { position %.2f %.2f %.2f color %.2f } ",
                 at.x, at.y, at.z, random_between(&random, 0.1F, 2));
    }
    view_open(&view, text, 0);
    assert_in_range(view.world.lights.tree.group_count, 2, 16);
    for (int trial = 0; trial < 40; trial++) {
        const Vec3 at = {random_between(&random, -30, 30), 0, random_between(&random, -30, 30)};
        double expected = 0;
        for (int i = 0; i < SCENE_MAX_LIGHTS; i++) {
            const Light *light = &view.scene.contents.lights.items[i];
            expected += light->color[1] * light->position.y / pow(vec3_length(vec3_sub(light->position, at)), 3);
        }
        look_down_at(at.x, at.z);
        assert_near(traced(MIDDLE), expected, 0.05 * expected);
        assert_near(view_paths_at(&view, MIDDLE, 1024)[1], expected, 0.05 * expected);
    }
    view_close(&view);
}

/* A ball of radiance 1 gives a white floor its radius squared, times the cosine over its distance squared. */
static void assert_lamps_keep_their_power(int side) {
    const double step = 40.0 / side;
    char text[512];
    snprintf(
        text, sizeof text,
        WHITE_FLOOR LAMP
        "group { repeat %d { translate %g 0 0 } group { repeat %d { translate 0 0 %g } sphere { center -20 10 -20 radius 0.1 material lamp } } }",
        side, step, side, step);
    view_open(&view, text, 0);
    for (int x = -30; x <= 30; x += 15) {
        double expected = 0;
        for (int row = 0; row < side; row++)
            for (int column = 0; column < side; column++)
                expected += 0.01 * 10 / pow(hypot(hypot(column * step - 20 - x, row * step - 20), 10), 3);
        look_down_at((float)x, 0);
        view.world.exposure = 1000; /* or light as dim as this is not worth a shadow ray */
        assert_near(traced(MIDDLE), expected, 0.1 * expected);
    }
    view_close(&view);
}

TEST(many_lamps_keep_their_power_under_direct_light) {
    assert_lamps_keep_their_power(3);
    assert_lamps_keep_their_power(15);
    assert_lamps_keep_their_power(40);
}

TEST(a_roof_shades_the_floor_from_a_crowd_of_lights) {
    view_open(&view,
              WHITE_FLOOR
              "box { min -1 0.3 -1 max 1 0.4 1 } group { repeat 60 { rotate 0 1 0 6 } light point { position 4 6 0 } }",
              0);
    look_down_at(0, 0);
    assert_near(traced(MIDDLE), 0, 0);
    view_close(&view);
}

/* At the distance of 5 that is looked at, a field of 90 degrees is 10 high. So the edge of a unit ball is a tenth of
 * the picture from its middle, however far away the ball is. */
TEST(parallel_rays_show_things_at_one_scale) {
    view_open(&view, LAMP "camera { position 0 0 5 look_at 0 0 0 fov 90 } sphere { center 0 0 -40 material lamp }", 0);
    camera_rays_set_lens(&view.shot.camera, view.scene.camera.start, (Lens){.is_parallel = true});
    for (int side = -1; side <= 1; side += 2) {
        const Vec2 pixel = {MIDDLE.x + VIEW_SIDE * (0.1F + 0.001F * (float)side), MIDDLE.y};
        assert_near(traced(pixel), side < 0, 0);
        assert_near(view_paths_at(&view, pixel, 4)[1], side < 0, 0);
    }
    Vec2 pixel;
    assert_true(camera_project(&view.shot.camera, vec3(1, 0, -45), &pixel));
    assert_near(pixel.x, MIDDLE.x + VIEW_SIDE * 0.1, 1e-3);
    assert_near(camera_ray(&view.shot.camera, pixel).origin.x, 1, 1e-5);
    view_close(&view);
}

/* The lens has a radius of 0.5 and is focused at 5, so at 10 a ray is spread over a disc of that radius again. An edge
 * half way from the middle of a disc to its rim cuts off 0.1955 of it. */
TEST(a_thin_lens_blurs_an_edge_over_its_circle_of_confusion) {
    for (int depth = 0; depth <= 5; depth += 5) {
        char text[256];
        snprintf(text, sizeof text,
                 LAMP
                 "camera { position 0 0 5 look_at 0 0 0 } quad { corner 0.25 -9 %d u 9 0 0 v 0 18 0 material lamp }",
                 -depth);
        view_open(&view, text, 0);
        camera_rays_set_lens(&view.shot.camera, view.scene.camera.start, (Lens){.aperture = 1});
        double mean = 0;
        for (int i = 0; i < 200; i++)
            mean += traced((Vec2){MIDDLE.x, MIDDLE.y + 0.01F * (float)i}) / 200;
        assert_near(mean, depth ? 0.1955 : 0, 0.01);
        assert_near(view_paths_at(&view, MIDDLE, 1024)[1], depth ? 0.1955 : 0, 0.005);
        view_close(&view);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_spot_fades_between_its_cones_as_gltf_says),
        cmocka_unit_test(many_points_give_the_sum_of_their_light_with_few_shadow_rays),
        cmocka_unit_test(many_lamps_keep_their_power_under_direct_light),
        cmocka_unit_test(a_roof_shades_the_floor_from_a_crowd_of_lights),
        cmocka_unit_test(parallel_rays_show_things_at_one_scale),
        cmocka_unit_test(a_thin_lens_blurs_an_edge_over_its_circle_of_confusion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
