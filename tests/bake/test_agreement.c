/* A convex object cannot light itself, so direct, baked and path-traced light must show it alike. */
#include "support/check.h"
#include "support/materials.h"
#include "support/view.h"

enum { PIXELS = 2048, PATHS_A_PIXEL = 8 };

static View view;

/* A sunflower's spiral over the ball's disc, which nearly fills the picture. */
static void list_pixels(Vec2 pixels_out[PIXELS]) {
    const float radius = 0.99F / sqrtf(24) / view.shot.camera.step.y;
    for (int i = 0; i < PIXELS; i++) {
        const float distance = radius * sqrtf(((float)i + 0.5F) / PIXELS);
        pixels_out[i] = (Vec2){VIEW_SIDE / 2.0F + distance * cosf(2.39996F * (float)i),
                               VIEW_SIDE / 2.0F + distance * sinf(2.39996F * (float)i)};
    }
}

static double traced_mean(const Vec2 pixels[PIXELS]) {
    static Rgb colors[PIXELS];
    tracer_trace(&view.shot, pixels, PIXELS, 1, colors);
    double sum = 0;
    for (int i = 0; i < PIXELS; i++)
        sum += colors[i][1];
    return sum / PIXELS;
}

static double path_mean(const Vec2 pixels[PIXELS]) {
    double sum = 0;
    for (int i = 0; i < PIXELS; i++)
        sum += view_paths_at(&view, pixels[i], PATHS_A_PIXEL)[1];
    return sum / PIXELS;
}

/* An object that lets light in has an inside, which lights itself. One ray each way only estimates that. */
static double tolerance_for(const Material *material) {
    const bool lights_itself = material->opacity < 1 || (material->glass > 0 && material->roughness > 0);
    return lights_itself ? (material->roughness < 1 ? 0.2 : 0.3) : 0.1;
}

static void assert_agreement(const char *light, double bake_work) {
    char text[512];
    snprintf(text, sizeof text, "camera { position 0 0 5 look_at 0 0 0 fov 25 } material m {} sphere { material m } %s",
             light);
    for (size_t i = 0; i < SAMPLE_MATERIAL_COUNT; i++) {
        view_open(&view, text, 0);
        const Material material = *view_material(&view, "m") = sample_material(i, rgb(0.9F, 0.8F, 0.3F));
        view_refresh(&view);
        Vec2 pixels[PIXELS];
        list_pixels(pixels);
        const double paths = path_mean(pixels);
        const double direct = traced_mean(pixels);
        view_bake(&view, (BakePlan){.quality = BAKE_DRAFT, .work = bake_work, .without_photons = material.glass == 0},
                  NULL);
        const double baked = traced_mean(pixels);
        const double slack = tolerance_for(&material) * paths + 0.005; /* a glint on glass falls between the paths */
        CHECK(fabs(direct - paths) < slack && fabs(baked - paths) < slack, "%s: %g direct, %g baked, %g by paths",
              material.name, direct, baked, paths);
        view_close(&view);
    }
}

TEST(the_three_agree_under_a_sun) {
    assert_agreement("light sun { direction -0.5 -0.6 -0.6 }", 0.002);
}

TEST(the_three_agree_under_a_sky) {
    assert_agreement("sky { zenith 1 horizon 0.5 ground 0.2 }", 0.02);
}

TEST(the_three_agree_beside_a_lamp) {
    assert_agreement("material lamp { color 0 emit 30 } quad { corner 3 4 2 u 1.5 0 -1 v 0 -1 1.5 material lamp }",
                     0.005);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_three_agree_under_a_sun),
        cmocka_unit_test(the_three_agree_under_a_sky),
        cmocka_unit_test(the_three_agree_beside_a_lamp),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
