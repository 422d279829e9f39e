/* Light transport with known answers, by paths and by baking. */
#include "base/random.h"
#include "support/check.h"
#include "support/scratch.h"
#include "support/view.h"
#include "trace/film.h"
#include "trace/shader.h"

#define WHITE "material white { color 1 } "
#define CUBE_OBJ                                                                                                       \
    "v -1 -1 -1\nv 1 -1 -1\nv 1 1 -1\nv -1 1 -1\nv -1 -1 1\nv 1 -1 1\nv 1 1 1\nv -1 1 1\n"                             \
    "f 1 2 3 4\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n"

static View view;

static void open_baked(const char *text) {
    view_open(&view, text, 0);
    view_bake(&view, DRAFT_AT(0.125), NULL);
}

static void look(Vec3 from, Vec3 at) {
    view.shot.camera = camera_rays_create((Pose){from, at, .fov = 0.01F}, VIEW_SIDE, VIEW_SIDE, 1);
}

static double baked_at(Vec2 point) {
    return view_at(&view, point.x, point.y, 1)[1];
}

static double paths_at(Vec2 point, uint32_t batches) {
    double sum = 0;
    for (uint32_t batch = 0; batch < batches; batch++) {
        CameraSample samples[RAY_BATCH_SIZE];
        Rgb radiances[RAY_BATCH_SIZE];
        for (uint32_t i = 0; i < RAY_BATCH_SIZE; i++)
            samples[i] = (CameraSample){point, bits_of_float(view.shot.camera.position.x), batch * RAY_BATCH_SIZE + i};
        view.world.shader->follow_from_camera(&(CameraPaths){&view.shot, samples, 0, 1, {.world = &view.world}},
                                              RAY_BATCH_SIZE, radiances);
        for (size_t i = 0; i < RAY_BATCH_SIZE; i++)
            sum += radiances[i][1];
    }
    return sum / batches / RAY_BATCH_SIZE;
}

static const Vec2 MIDDLE = {VIEW_SIDE / 2.0F, VIEW_SIDE / 2.0F};

static void assert_all_shows(const char *text, double expected, double tolerance) {
    open_baked(text);
    Random random = {1, 0};
    for (int i = 0; i < 200; i++) {
        const Vec2 point = {random_between(&random, 0, VIEW_SIDE), random_between(&random, 0, VIEW_SIDE)};
        assert_near(baked_at(point), expected, tolerance);
        if (i < 8)
            assert_near(paths_at(point, 64), expected, tolerance);
    }
    view_close(&view);
}

/* L = 0.25 + 0.5 L. */
TEST(inside_a_glowing_shell_every_bounce_is_counted_once) {
#define FURNACE "camera { position 0 0.2 0.3 look_at 1 0 0 fov 120 } material m { color 0.5 emit 0.25 } "
    write_text("cube.obj", CUBE_OBJ);
    assert_all_shows(FURNACE "sphere { material m }", 0.5, 0.015);
    assert_all_shows(FURNACE "mesh { file \"cube.obj\" material m }", 0.5, 0.02);
    assert_all_shows(FURNACE "cylinder { from 0 -1 0 to 0 1 0 material m }", 0.5, 0.02);
}

TEST(so_it_is_inside_the_curved_solids_and_their_combinations) {
    assert_all_shows(FURNACE "box { round 0.5 material m }", 0.5, 0.025);
    assert_all_shows(FURNACE "cone { from 0 -1 0 to 0 2 0 radius 1.5 material m }", 0.5, 0.025);
    assert_all_shows(FURNACE "torus { center 0 0 -1 radius 1.3 tube 0.7 material m }", 0.5, 0.025);
    assert_all_shows(FURNACE "difference { material m box {} sphere { center 1.3 0 0 radius 0.7 } }", 0.5, 0.03);
}

/* A ray that took the inside of a cut for the outside would be bent wrongly, trapped and lost. */
TEST(combined_glass_vanishes_in_the_furnace) {
    assert_all_shows(
        FURNACE
        "material g { glass 1.5 } sphere { radius 2 material m } difference { material g "
        "translate 0.9 0 0 box { min -0.3 -0.3 -0.3 max 0.3 0.3 0.3 round 0.1 } sphere { center -0.3 0 0 radius 0.25 } "
        "plane { point 0 0.25 0 normal 0.2 -1 0 } }",
        0.5, 0.05);
}

/* Photons carry what the glass and the mirror turn, and paths the rest. A path that both took would show. */
TEST(glass_and_a_mirror_vanish_in_the_furnace) {
    assert_all_shows(FURNACE "material g { glass 1.5 } material s { color 0 reflect 1 } sphere { material m } "
                             "sphere { center 0.6 -0.3 0.1 radius 0.3 material g } "
                             "sphere { center 0.4 0.4 -0.4 radius 0.25 material s }",
                     0.5, 0.04);
}

TEST(white_things_vanish_under_a_uniform_sky) {
    assert_all_shows("camera { position 2 2 4 look_at 0 0.6 0 } sky { color 0.7 } " WHITE
                     "group { material white plane {} sphere { center -1 0.8 0 radius 0.7 } "
                     "group { rotate 0 1 0 40 box { min 0 0 0 max 1 1 1 } } "
                     "blob { step 0.1 limb { from 1.5 0.3 -1 to 1 1.5 -1 radius 0.3 } } }",
                     0.7, 0.04);
}

/* From a point to a parallel rectangle that has a corner straight above it (Howell's catalogue, B-3). */
static double corner_form_factor(double a, double b) {
    return (a / hypot(1, a) * atan(b / hypot(1, a)) + b / hypot(1, b) * atan(a / hypot(1, b))) / (2 * M_PI);
}

TEST(a_floor_under_a_square_lamp_has_the_form_factor) {
    static const char *const FLOORS[] = {"plane {}", "mesh { file \"floor.obj\" }"};
    write_text("floor.obj", "v -40 0 -30\nv 40 0 -30\nv 0 0 50\nf 1 2 3\n");
    for (size_t i = 0; i < COUNT_OF(FLOORS); i++) {
        char text[256];
        snprintf(text, sizeof text,
                 WHITE "material lamp { color 0 emit 1 } "
                       "quad { corner -0.5 1 -0.5 u 1 0 0 v 0 0 1 material lamp } group { material white %s }",
                 FLOORS[i]);
        open_baked(text);
        for (int step = 0; step < 5; step++) {
            const float x = 0.37F * (float)step;
            const double expected = 2 * (corner_form_factor(0.5 + x, 0.5) + corner_form_factor(0.5 - x, 0.5));
            look(vec3(x, 0.5F, 0.5F), vec3(x, 0, 0));
            assert_near(paths_at(MIDDLE, 16), expected, 0.01 * expected);
            assert_near(baked_at(MIDDLE), expected, 0.04 * expected + 0.001);
        }
        view_close(&view);
    }
}

/* Its walls have no thickness, and the ground goes on under them. */
TEST(a_sealed_box_is_black_inside) {
#define OUTSIDE "sky { color 5 } light sun { direction 1 -2 1 color 5 } plane {} sphere { center 3 1 0 } "
#define INSIDE "camera { position 0.3 0.7 0.2 look_at 1 0 0.6 fov 130 } "
    write_text("cube.obj", CUBE_OBJ);
    assert_all_shows(INSIDE OUTSIDE "group { rotate 0 1 0 17 translate 0.1 0.5 0 box {} }", 0, 1e-4);
    assert_all_shows(INSIDE OUTSIDE "mesh { file \"cube.obj\" }", 0, 1e-4);
    assert_all_shows(INSIDE OUTSIDE "sphere { radius 1.2 }", 0, 1e-4);
}

/* Of a unit of irradiance, what a unit ball of index 1.5 passes through two faces to within `reach` of the axis, on a
 * floor `depth` below its centre. It sums rings of the beam by Snell's and Fresnel's laws. */
static double power_through_ball(double depth, double reach) {
    enum { RINGS = 4000 };
    double power = 0;
    for (int ring = 0; ring < RINGS; ring++) {
        const double height = (ring + 0.5) / RINGS;
        const double in = asin(height);
        const double out = asin(height / 1.5);
        const double reflectance = (pow(sin(in - out) / sin(in + out), 2) + pow(tan(in - out) / tan(in + out), 2)) / 2;
        const double deposit = height / cos(2 * (in - out)) - depth * tan(2 * (in - out));
        power += fabs(deposit) < reach ? pow(1 - reflectance, 2) * 2 * M_PI * height / RINGS : 0;
    }
    return power;
}

/* The floor is nearly black, so that it does not light itself by way of the ball. */
TEST(a_caustic_has_the_power_that_the_ball_lets_through) {
    enum { RINGS = 120 };
    const double reach = 0.85;
    view_open(&view,
              "material g { glass 1.5 } material dark { color 0.01 } plane { material dark } light sun {} "
              "sphere { center 0 2 0 material g }",
              0);
    view_bake(&view, DRAFT_AT(1), NULL);
    double baked = 0;
    double paths = 0;
    for (int ring = 0; ring < RINGS; ring++) {
        const double radius = reach * (ring + 0.5) / RINGS;
        const Vec3 spot = {(float)(radius * cos(2.4 * ring)), 0, (float)(radius * sin(2.4 * ring))};
        look(vec3_add(spot, vec3(0, 0.2F, 0.2F)), spot);
        baked += baked_at(MIDDLE) / 0.01 * 2 * M_PI * radius * reach / RINGS;
        paths += paths_at(MIDDLE, 192) / 0.01 * 2 * M_PI * radius * reach / RINGS;
    }
    const double expected = power_through_ball(2, reach);
    assert_near(baked, expected, 0.03 * expected);
    assert_near(paths, expected, 0.1 * expected);
    view_close(&view);
}

/* Seen from just under the ball, the picture's pixels are squares of the floor. */
TEST(path_traced_caustics_have_that_power_too_and_match_the_bake_without_specks) {
    enum { SIDE = 48 };
    const double reach = 0.85;
    view_open(&view,
              "material g { glass 1.5 } material dark { color 0.01 } plane { material dark } light sun {} "
              "sphere { center 0 2 0 material g }",
              0);
    view_bake(&view, DRAFT_AT(1), NULL);
    view.shot.camera = camera_rays_create((Pose){{0, 0.9F, 1e-4F}, {0, 0, 0}, .fov = 90}, SIDE, SIDE, 1);
    Arena arena = {0};
    const Image picture = image_create(&arena, SIDE, SIDE);
    Film film;
    film_init(&film, SIDE, SIDE, &arena);
    film_accumulate(&film, &view.shot, 64, SIZE_MAX, NULL);
    film_resolve(&film, &view.shot, &picture, NULL);
    const double step = 1.8 / SIDE;
    double power = 0;
    double error = 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            const double radius = step * hypot(x + 0.5 - SIDE / 2.0, y + 0.5 - SIDE / 2.0);
            const double traced = image_row(&picture, y)[x][1] / 0.01;
            const double baked = baked_at((Vec2){(float)x + 0.5F, (float)y + 0.5F}) / 0.01;
            power += radius < reach ? traced * step * step : 0;
            error += radius < reach ? fabs(traced - baked) * step * step : 0;
            CHECK(radius < 0.5 || radius > reach || (traced > baked / 2 && traced < baked * 2), "%g, not %g", traced,
                  baked);
        }
    assert_near(power, power_through_ball(2, reach), 0.03 * power);
    assert_near(error / power, 0, 0.15);
    arena_free(&arena);
    view_close(&view);
}

/* The gap is a hundred times as bright as the room. Smoothing must not take that for noise, and spread it. */
TEST(a_hot_spot_stays_where_it_is) {
    view_open(&view,
              "material lamp { emit 10 } box {} quad { corner -0.2 0.99 -0.2 u 0.4 0 0 v 0 0 0.4 material lamp }", 0);
    view_bake(&view, DRAFT_AT(2), NULL);
    look(vec3(0, 0, 0), vec3(0.6F, 1, 0.1F));
    const double expected = paths_at(MIDDLE, 1024);
    assert_near(baked_at(MIDDLE), expected, 0.1 * expected);
    view_close(&view);
}

TEST(a_texture_stays_sharp_under_baked_light) {
    open_baked(
        "sky { color 1 } material m { color 0.8 texture checker { color 0.2 size 0.001 } } plane { material m }");
    look(vec3(0.00025F, 0.1F, 0.01F), vec3(0.00025F, 0, 0.00025F));
    const double first = baked_at(MIDDLE);
    double farthest = 0;
    for (int i = 1; i < 4; i++) {
        look(vec3(0.00025F, 0.1F, 0.01F), vec3(0.00025F + 0.0005F * (float)i, 0, 0.00025F));
        farthest = fmax(farthest, fabs(baked_at(MIDDLE) - first));
    }
    assert_near(farthest, 0.6, 0.01);
    view_close(&view);
}

TEST(what_moves_is_lit_directly_and_leaves_no_mark_on_the_bake) {
    open_baked(WHITE "material lamp { color 0 emit 100 } plane { material white } "
                     "quad { corner -0.05 3 -0.05 u 0.1 0 0 v 0 0 0.1 material lamp } "
                     "group { spin 0 1 0 10 box { min -0.5 0.9 -0.5 max 0.5 1 0.5 material white } }");
    look(vec3(0, 0.5F, 1), vec3(0, 0, 0));
    assert_near(baked_at(MIDDLE), 1 / (9 * M_PI), 0.002);
    look(vec3(0, 2, 1), vec3(0, 1, 0));
    assert_near(baked_at(MIDDLE), 1 / (4 * M_PI), 0.004);
    view_close(&view);
}

/* Tiles of many sizes meet in a soft shadow. Across a seam the light would jump, however short the step. */
TEST(baked_light_is_continuous) {
    open_baked(WHITE
               "material lamp { color 0 emit 40 } quad { corner -2 0 -2 u 4 0 0 v 0 0 4 material white } "
               "quad { corner -0.2 2 -0.2 u 0.4 0 0 v 0 0 0.4 material lamp } sphere { center 0.2 0.7 0 radius 0.3 }");
    double last = 0;
    for (int step = 0; step < 20000; step++) {
        const Vec3 spot = {-1.5F + 1.5e-4F * (float)step, 0, -0.5F + 5.1e-5F * (float)step};
        look(vec3_add(spot, vec3(0, 0.1F, 0.1F)), spot);
        const double light = baked_at(MIDDLE);
        CHECK(step == 0 || fabs(light - last) < 2e-3, "it jumps from %g to %g at %g %g", last, light, spot.x, spot.z);
        last = light;
    }
    view_close(&view);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(inside_a_glowing_shell_every_bounce_is_counted_once),
        cmocka_unit_test(so_it_is_inside_the_curved_solids_and_their_combinations),
        cmocka_unit_test(combined_glass_vanishes_in_the_furnace),
        cmocka_unit_test(glass_and_a_mirror_vanish_in_the_furnace),
        cmocka_unit_test(white_things_vanish_under_a_uniform_sky),
        cmocka_unit_test(a_floor_under_a_square_lamp_has_the_form_factor),
        cmocka_unit_test(a_sealed_box_is_black_inside),
        cmocka_unit_test(a_caustic_has_the_power_that_the_ball_lets_through),
        cmocka_unit_test(path_traced_caustics_have_that_power_too_and_match_the_bake_without_specks),
        cmocka_unit_test(a_hot_spot_stays_where_it_is),
        cmocka_unit_test(a_texture_stays_sharp_under_baked_light),
        cmocka_unit_test(what_moves_is_lit_directly_and_leaves_no_mark_on_the_bake),
        cmocka_unit_test(baked_light_is_continuous),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
