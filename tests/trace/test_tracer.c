/* Scenes whose answers physics gives. */

#include "support/check.h"
#include "support/scratch.h"
#include "support/view.h"
#include "trace/corona.h"
#include "trace/obstacle.h"

#define WHITE "material white { color 1 } "
#define LAMP "material lamp { color 0 emit 1 } "
#define CROWN "material crown { glass 1.5 } "
#define FROM_ABOVE "camera { position 0 3 0 look_at 0 0 0 } "
#define FROM_FRONT "camera { position 0 0 5 look_at 0 0 0 } "
#define FROM_ASIDE "camera { position 0 0.5 5 look_at 0 0 0 } "
#define LAMP_BEHIND LAMP "plane { point 0 0 -3 normal 0 0 1 material lamp } "
#define CUBE_OBJ                                                                                                       \
    "v -1 -1 -1\nv 1 -1 -1\nv 1 1 -1\nv -1 1 -1\nv -1 -1 1\nv 1 -1 1\nv 1 1 1\nv -1 1 1\n"                             \
    "f 1 2 3 4\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n"

static float seen_at_time(const char *text, double time_s) {
    View view;
    view_open(&view, text, time_s);
    const float green = view_at(&view, VIEW_SIDE / 2.0F, VIEW_SIDE / 2.0F, 1)[1];
    view_close(&view);
    return green;
}

static float seen(const char *text) {
    return seen_at_time(text, 0);
}

TEST(a_white_plane_shows_the_light_by_lamberts_law) {
    assert_near(seen(FROM_ABOVE WHITE "plane { material white } light sun { color 0.7 }"), 0.7, 1e-5);
    assert_near(seen(FROM_ABOVE WHITE "plane { material white normal 0 -1 0 } light sun { direction 1.7320508 -1 0 }"),
                0.5, 1e-5);
    assert_near(seen(FROM_ABOVE WHITE "plane { material white } light sun { direction 0 1 0 }"), 0, 0);
    assert_near(seen(FROM_ABOVE WHITE "plane { material white } light point { position 0 5 0 color 25 }"), 1, 1e-5);
    assert_near(seen(FROM_ABOVE "plane {} light point { position 3 4 0 color 25 radius 0.5 }"), 0.8 * 0.8, 1e-4);
}

/* A pane passes (1 - R) / (1 + R) of the light, where R = 0.04, and a window in a scan is a pane. */
TEST(a_part_or_a_box_of_a_mesh_takes_another_material) {
    write_text("wall.obj", "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nv 3 -1 0\nv 3 1 0\n"
                           "g Window\nf 1 2 3 4\ng bricks\nf 2 5 6 3\n");
#define WALL FROM_FRONT LAMP_BEHIND CROWN "mesh { file \"wall.obj\" "
    assert_near(seen(WALL "}"), 0, 1e-3);
    assert_near(seen(WALL "material crown }"), 0.96 / 1.04, 1e-3);
    assert_near(seen(WALL "part \"window\" { material crown } }"), 0.96 / 1.04, 1e-3);
    assert_near(seen(WALL "part \"bricks\" { material crown } }"), 0, 1e-3);
    assert_near(seen(WALL "inside { min -1.1 -2 -1  max 1.1 2 1  material crown } }"), 0.96 / 1.04, 1e-3);
    assert_near(seen(WALL "inside { min 0.9 -2 -1  max 4 2 1  material crown } }"), 0, 1e-3);
}

TEST(glass_on_an_open_sheet_does_not_bend) {
    write_text("sheet.obj", "v -1 -1 -1\nv 1 -1 1\nv 1 1 1\nv -1 1 -1\nf 1 2 3 4\n");
    /* At 45 degrees a face reflects 0.0502. Bent by 17 degrees, the ray would miss this small lamp. */
    assert_near(seen(FROM_FRONT LAMP CROWN "mesh { file \"sheet.obj\" material crown } "
                                           "sphere { center 0 0 -5  radius 0.1  material lamp }"),
                (1 - 0.0502) / (1 + 0.0502), 1e-3);
}

TEST(the_sky_is_the_only_ambient_light) {
    assert_near(seen(FROM_FRONT "sphere {}"), 0, 0);
    assert_near(seen(FROM_FRONT WHITE "sky { color 0.6 } sphere { center 0.5 0.3 0 material white }"), 0.6, 1e-6);
    /* The gradient is 1 - (1 - y)^4, whose mean under a cosine is 14/15. */
    assert_near(seen(FROM_ABOVE WHITE "sky { zenith 1 horizon 0 ground 0 } plane { material white }"), 14.0 / 15, 0.02);
}

TEST(a_glass_slab_passes_0_923) {
    const double passed = (1 - 0.04) / (1 + 0.04);
    write_text("cube.obj", CUBE_OBJ);
    assert_near(seen(FROM_FRONT CROWN LAMP_BEHIND "box { material crown }"), passed, 1e-4);
    assert_near(seen(FROM_FRONT CROWN LAMP_BEHIND "sphere { material crown }"), passed, 1e-4);
    assert_near(seen(FROM_FRONT CROWN LAMP_BEHIND "mesh { file cube.obj material crown }"), passed, 1e-4);
    assert_near(seen(FROM_FRONT CROWN LAMP_BEHIND "quad { corner -0.5 -0.5 0 material crown }"), passed, 1e-4);
    assert_near(seen(FROM_ASIDE CROWN WHITE
                     "light sun {} plane { material white } box { min -1 2 -1 max 1 3 1 material crown }"),
                passed, 1e-4);
}

TEST(glass_bends_by_snell_and_conserves_energy) {
    /* At 45 degrees, through a slab 2 thick and then 2 of air, a ray moves over by 2 tan(asin(sin 45 / 1.5)) + 2
     * = 3.069. Each face reflects 0.0502 there. */
    assert_near(seen("camera { position -4 0 5 look_at 0 0 1 }" CROWN LAMP
                     "box { min -9 -9 -1 max 9 9 1 material crown }"
                     "quad { corner 3.06 -1 -3 u 0.02 0 0 v 0 2 0 material lamp }"),
                square(1 - 0.0502F), 1e-3);
    assert_near(seen(FROM_FRONT CROWN "sky { color 1 } sphere { center 0.8 0 0 material crown }"), 1, 2e-3);
    assert_near(seen(FROM_FRONT CROWN "sky { color 1 } group { rotate 1 2 0 40 box { material crown } }"), 1, 1e-2);
}

TEST(mirrors_highlights_emission_and_fog_follow_their_formulas) {
    assert_near(
        seen(
            FROM_FRONT LAMP
            "material m { color 0 reflect 0.8 } sphere { material m } plane { point 0 0 6 normal 0 0 1 material lamp }"),
        0.8, 1e-6);
    assert_near(seen(FROM_FRONT "material m { color 0 reflect 1 emit 0.01 } box { min -9 -9 -9 max 9 9 9 material m }"),
                0.13, 1e-5);
    assert_near(
        seen(
            FROM_ABOVE
            "material m { color 0 specular 0.5 shininess 80 } plane { material m } light sun { direction 0.36397 -1 0 }"),
        0.5 * powf(cosf(radians(10)), 80), 1e-4);
    assert_near(seen(FROM_FRONT LAMP_BEHIND "fog { distance 4 color 0.25 }"), exp(-2) + 0.25 * (1 - exp(-2)), 1e-5);
}

TEST(shadows_fall_only_from_what_is_between) {
    assert_near(seen(FROM_ASIDE WHITE "plane { material white } light sun {} cylinder { from 0 2 0 to 0 3 0 }"), 0, 0);
    assert_near(
        seen(FROM_ASIDE WHITE "plane { material white } light point { position 0 1 0 } sphere { center 0 3 0 }"), 1,
        1e-5);
    assert_near(
        seen(
            FROM_ASIDE WHITE
            "material veil { opacity 0.25 } plane { material white } light sun {} plane { point 0 2 0 material veil }"),
        0.75, 1e-5);
    const char *const moving = FROM_ASIDE WHITE
        "plane { material white } light sun {} group { key 0 {} key 1 { translate 5 0 0 } sphere { center 0 3 0 } }";
    assert_near(seen_at_time(moving, 0), 0, 0);
    assert_near(seen_at_time(moving, 1), 1, 1e-5);
}

TEST(surfaces_do_not_shade_themselves_at_any_scale) {
    write_text("cube.obj", CUBE_OBJ);
    for (int power = -6; power <= 6; power += 3) {
        char text[512];
        snprintf(text, sizeof text,
                 "camera { position 10e%d 0 5e%d look_at 10e%d 0 0 fov 15 } light sun { direction 0.6 0 -0.8 }" WHITE
                 "group { translate 10e%d 0 0 scale 1e%d mesh { file cube.obj material white } }",
                 power, power, power, power, power);
        View view;
        view_open(&view, text, 0);
        for (int i = 0; i < 400; i++)
            assert_near(view_at(&view, (float)(i % 20) * 5, (float)i / 4, 1)[1], 0.8, 1e-3);
        view_close(&view);
    }
}

/* One wide ray against the mean of many thin ones over the same pixel, down a floor toward the horizon. */
TEST(patterns_are_filtered_to_their_mean) {
    static const char *const TEXTURES[] = {"checker { size 0.3 }", "stripes { size 0.2 }", "grid { size 0.3 }",
                                           "paint { rectangle -1 -9 1 9 }", "noise { size 0.05 }"};
    for (size_t i = 0; i < COUNT_OF(TEXTURES); i++) {
        char text[256];
        snprintf(
            text, sizeof text,
            "camera { position 0.1 2 9 look_at 0.1 0 0 } light sun {} material m { color 1 texture %s } plane { material m }",
            TEXTURES[i]);
        View view;
        view_open(&view, text, 0);
        float filtered = 0;
        float aliased = 0;
        for (int point = 0; point < 400; point++) {
            const Vec2 at = {30.5F + (float)(point % 40), 32.5F + 3 * floorf((float)point / 40)};
            float mean = 0;
            for (int k = 0; k < 144; k++)
                mean += view_at(&view, at.x + ((float)k + 0.5F) / 144 - 0.5F,
                                at.y + ((float)(k * 55 % 144) + 0.5F) / 144 - 0.5F, 1e-3F)[1] /
                        144;
            filtered += square(view_at(&view, at.x, at.y, 1)[1] - mean);
            aliased += square(view_at(&view, at.x, at.y, 1e-3F)[1] - mean);
        }
        CHECK(filtered < aliased / 4, "%s: %g against %g", TEXTURES[i], filtered, aliased);
        view_close(&view);
    }
}

TEST(an_image_is_upright_near_and_its_linear_mean_far) {
#ifndef HAVE_STB
    skip();
#endif
    shell("printf 'P6 2 2 255\\n\\377\\0\\0\\0\\377\\0\\0\\0\\377\\0\\0\\0' >four.ppm");
    View view;
    view_open(
        &view,
        FROM_FRONT
        "sky { color 1 } material m { texture image { file four.ppm } } quad { corner -1 -1 0 u 2 0 0 v 0 2 0 material m }",
        0);
    const float quarter = 0.5F / (5 * view.shot.camera.step.x);
    assert_near(view_at(&view, 50.5F - quarter, 50.5F - quarter, 1)[0], 1, 1e-3);
    assert_near(view_at(&view, 50.5F + quarter, 50.5F - quarter, 1)[1], 1, 1e-3);
    assert_near(view_at(&view, 50.5F - quarter, 50.5F + quarter, 1)[2], 1, 1e-3);
    assert_near(view_at(&view, 50.5F - quarter, 50.5F + quarter, 200)[0], 0.25, 4e-3);
    view_close(&view);
}

TEST(a_walker_slides_along_a_wall_and_stops_in_the_corner) {
    View view;
    view_open(&view, "box { min -5 0 -5 max 5 3 5 }", 0);
    Vec3 position = {0, 1, 0};
    for (int step = 0; step < 200; step++)
        position = step_past_obstacles(&view.world, position, vec3_add(position, vec3(0.05F, 0, -0.1F)), 1);
    assert_near(position.z, -4, 1e-3);
    assert_near(position.x, 4, 0.06);
    assert_near(step_past_obstacles(&view.world, position, vec3(0, 1, 0), 1).x, 0, 1e-6);
    view_close(&view);
}

TEST(only_a_light_in_view_has_a_corona) {
    View view;
    view_open(
        &view,
        FROM_FRONT
        "sphere { center 2 0 0 } light point { position 0 0 -5 corona 1 } light point { position 4 0 -5 corona 1 }"
        "light point { position 0 0 9 corona 1 } light point { position -2 0 0 }",
        0);
    static Coronas coronas;
    coronas_find(&view.shot, &coronas);
    assert_int_equal(coronas.count, 1);
    Rgb row[VIEW_SIDE] = {0};
    coronas_draw(&coronas, VIEW_SIDE / 2, VIEW_SIDE, row);
    assert_true(row[50][0] > row[53][0] && row[53][0] > row[58][0] && row[58][0] > 0);
    assert_near(row[62][0], 0, 0); /* a tenth of a radian is 10.8 points */
    view_close(&view);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_white_plane_shows_the_light_by_lamberts_law),
        cmocka_unit_test(a_part_or_a_box_of_a_mesh_takes_another_material),
        cmocka_unit_test(glass_on_an_open_sheet_does_not_bend),
        cmocka_unit_test(the_sky_is_the_only_ambient_light),
        cmocka_unit_test(a_glass_slab_passes_0_923),
        cmocka_unit_test(glass_bends_by_snell_and_conserves_energy),
        cmocka_unit_test(mirrors_highlights_emission_and_fog_follow_their_formulas),
        cmocka_unit_test(shadows_fall_only_from_what_is_between),
        cmocka_unit_test(surfaces_do_not_shade_themselves_at_any_scale),
        cmocka_unit_test(patterns_are_filtered_to_their_mean),
        cmocka_unit_test(an_image_is_upright_near_and_its_linear_mean_far),
        cmocka_unit_test(a_walker_slides_along_a_wall_and_stops_in_the_corner),
        cmocka_unit_test(only_a_light_in_view_has_a_corona),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
