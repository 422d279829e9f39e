/* 2D light, against the textbook. */
#include "base/random.h"
#include "optics/fluence_map.h"
#include "optics/ray_path.h"
#include "optics/workbench.h"
#include "support/check.h"

#define DEGREES (180 / M_PI)

static Workbench *bench;
static RayPath path;

static void PRINTF_LIKE(1) set_up(const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    Error error;
    workbench_free(bench);
    bench = workbench_open("a.scene", text, &error);
    CHECK(bench, "%s", error.message);
}

static Xy leg(size_t index) {
    return xy_sub(path.points[index + 1], path.points[index]);
}

static double last_angle(void) {
    return xy_degrees(leg(path.count - 2));
}

/* The first ray from there on that has that many straight legs, and ends up within 90 degrees of `heading`. */
static uint64_t find_course(uint64_t number, size_t legs, double heading) {
    for (const uint64_t end = number + 10000;; number++) {
        CHECK(number < end, "no ray has %zu legs", legs);
        ray_path_trace(&bench->optics, number, &path);
        if (path.count == legs + 1 && xy_dot(leg(legs - 1), xy_toward(heading)) > 0)
            return number + 1;
    }
}

static double share_that(bool (*counts)(void)) {
    enum { RAYS = 20000 };
    int count = 0;
    for (uint64_t i = 0; i < RAYS; i++) {
        ray_path_trace(&bench->optics, i, &path);
        count += counts();
    }
    return (double)count / RAYS;
}

static bool goes_right(void) {
    return path.end == END_ESCAPED && leg(path.count - 2).x > 1;
}

static bool is_absorbed(void) {
    return path.end == END_ABSORBED;
}

/* The indices are from Schott's data sheet for N-BK7, by its Sellmeier formula. */
TEST(a_prism_bends_blue_more_than_red_by_snells_law) {
    static const double CASES[][2] = {{450, 1.52532}, {650, 1.51452}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        set_up("optics {} emitter laser { position -1 -0.2 angle 20 wavelength %g } prism { glass bk7 }", CASES[i][0]);
        find_course(0, 3, 0);
        const double index = CASES[i][1];
        const double in = 50 / DEGREES;
        const double out = asin(index * sin(M_PI / 3 - asin(sin(in) / index)));
        assert_near(20 - last_angle(), (in + out) * DEGREES - 60, 0.03);
    }
}

TEST(a_lens_focuses_where_the_lensmaker_says) {
    static const double RADII[][2] = {{2, 2}, {1, 0}, {0, 1.5}, {1, -3}, {-2, -2}};
    for (size_t i = 0; i < COUNT_OF(RADII); i++) {
        set_up(
            "optics {} emitter laser { position -1 0.002 } lens { diameter 0.05 thickness 0.001 front %g back %g ior 1.6 }",
            RADII[i][0], RADII[i][1]);
        find_course(0, 3, 0);
        const double power = 0.6 * ((RADII[i][0] ? 1 / RADII[i][0] : 0) + (RADII[i][1] ? 1 / RADII[i][1] : 0));
        assert_near(path.points[2].x - path.points[2].y * leg(2).x / leg(2).y, 1 / power, 0.003);
    }
}

TEST(a_drop_of_water_makes_its_bow_at_42_degrees) {
    set_up("optics {} emitter beam { position -2 0.5 width 0.999 wavelength 589 } circle { radius 1 glass water }");
    double widest = 0;
    uint64_t number = 0;
    for (int i = 0; i < 500; i++) {
        number = find_course(number, 4, 180);
        widest = fmax(widest, 180 - fabs(last_angle()));
    }
    assert_near(widest, 42.08, 0.1);
}

TEST(surfaces_share_light_out_as_they_say_and_lose_none) {
#define LASER "optics {} emitter laser { position -1 0 } "
    set_up(LASER "line { from -0.5 -0.5 to 0.5 0.5 reflect 0.3 }");
    assert_near(share_that(goes_right), 0.7, 1e-3);
    assert_near(share_that(is_absorbed), 0, 0);
    set_up(LASER "line { absorb 0.2 reflect 0.25 }");
    assert_near(share_that(goes_right), 0.6, 1e-3);
    assert_near(share_that(is_absorbed), 0.2, 1e-3);
    set_up(LASER "box {}");
    assert_near(share_that(goes_right), 0.96 / 1.04, 1e-3);
    set_up(
        "optics { bounces 1000 } emitter point { position 0.2 0.7 } circle { radius 1.9 absorb 1 } prism { abbe 30 } "
        "lens { center 1 0 roughness 0.2 } arc { radius 1.4 reflect 0.8 roughness 1 }");
    assert_near(share_that(is_absorbed), 1, 0);
}

TEST(light_is_trapped_past_the_critical_angle) {
    for (int side = -1; side <= 1; side += 2) {
        set_up("optics { bounces 1 } emitter laser { angle %g } box { height 100 }",
               asin(1 / 1.5) * DEGREES + 0.1 * side);
        /* Fresnel's equations pass 29.8% at 0.1 degrees short of it. */
        assert_near(share_that(goes_right), side < 0 ? 0.29825 : 0, side < 0 ? 1e-3 : 0);
    }
}

/* n sin(angle) is the same in every layer of a stack. */
TEST(a_solid_inside_or_against_another_refracts_by_both_indices) {
    static const char *const STACKS[] = {
        "box { width 0.4 height 8 ior 2 } box { width 2 height 9 ior 1.3 }",
        "box { center -0.6 0 width 0.8 height 9 ior 1.3 } box { width 0.4 height 9 ior 2 } box { center 0.6 0 width 0.8 height 9 ior 1.3 }"};
    static const double INDICES[] = {1, 1.3, 2, 1.3, 1};
    for (size_t i = 0; i < COUNT_OF(STACKS); i++) {
        set_up("optics {} emitter laser { position -2 -2 angle 60 } %s", STACKS[i]);
        find_course(0, 5, 0);
        for (size_t k = 0; k < 5; k++)
            assert_near(INDICES[k] * leg(k).y / xy_length(leg(k)), sqrt(0.75), 1e-6);
    }
}

TEST(two_perfect_mirrors_end_at_the_bounce_limit) {
    set_up(
        "optics { bounces 1000 } emitter laser {} line { from 1 -1 to 1 1 reflect 1 } line { from -1 -1 to -1 1 reflect 1 }");
    ray_path_trace(&bench->optics, 0, &path);
    assert_int_equal(path.end, END_OUT_OF_BOUNCES);
    assert_int_equal(path.count, 1002);
}

TEST(roughness_is_gaussian_and_keeps_to_its_side) {
    set_up(LASER "line { roughness 0.1 }");
    double squares = 0;
    for (uint64_t i = 0; i < 20000; i++) {
        ray_path_trace(&bench->optics, i, &path);
        squares += last_angle() * last_angle() / 20000;
    }
    assert_near(sqrt(squares), 9, 0.2);
    set_up("optics {} emitter laser { position -0.01 -0.4 angle 88 } line { reflect 1 roughness 1 }");
    assert_near(share_that(goes_right), 0, 0);
}

TEST(the_tree_finds_what_brute_force_does) {
    enum { CURVES = 300 };
    static Curve curves[4 * CURVES];
    Random random = {5, 0};
    size_t count = 0;
    for (int i = 0; i < CURVES; i++) {
        Optic optic = optic_default((OpticKind[]){OPTIC_ARC, OPTIC_CIRCLE, OPTIC_BOX, OPTIC_PRISM}[i % 4]);
        for (Field field = FIELD_X; field <= FIELD_ANGLE; field++)
            optic.values[field] = random_between(&random, -20, 20) * (field == FIELD_ANGLE ? 9.0F : 1.0F);
        count += outline_of(&optic, 0, curves + count);
    }
    CurveTree tree = {0};
    assert_true(curve_tree_build(&tree, curves, count, 1e-6));
    for (int i = 0; i < 3000; i++) {
        const Xy origin = {random_between(&random, -22, 22), random_between(&random, -22, 22)};
        const Xy direction = i % 10 ? xy_toward(random_between(&random, 0, 360)) : (Xy){0, -1};
        double nearest = HUGE_VAL;
        for (size_t k = 0; k < count; k++)
            nearest = fmin(nearest, curve_hit(&curves[k], origin, direction, 1e-6));
        Contacts contacts;
        curve_tree_hit(&tree, origin, direction, &contacts);
        assert_true(contacts.distance == nearest);
    }
    curve_tree_free(&tree);
}

/* Within a radius of the picture's middle. */
static Rgb mean_light(int width, int height, double radius, Pool *pool) {
    Arena arena = {0};
    FluenceMap fluence;
    fluence_map_init(&fluence, width, height, 0, &arena);
    const Image picture = image_create(&arena, width, height);
    fluence_map_restart(&fluence, mapping_of(bench->viewport, width, height, 1));
    fluence_map_accumulate(&fluence, &bench->optics, 6000, 0, pool);
    fluence_map_resolve(&fluence, &bench->optics, 1, false, &picture, pool);
    Rgb sum = {0};
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            if (xy_length(mapping_to_plane(&fluence.mapping, (Xy){x + 0.5, y + 0.5})) < radius)
                sum += image_row(&picture, y)[x] + (Rgb){0, 0, 0, 1};
    arena_free(&arena);
    return sum / sum[3];
}

/* A beam of unit power and width has a fluence of 1, which shows as 0.15 times the scene's width. */
TEST(light_is_as_bright_at_every_angle_and_size) {
    for (int angle = 0; angle < 360; angle += 27) {
        const Xy start = xy_scale(xy_toward(angle), -3);
        set_up("optics {} emitter beam { position %g %g angle %d width 1 wavelength 700 }", start.x, start.y, angle);
        assert_near(mean_light(40 + angle / 2, 60, 0.3, NULL)[0], 0.6, 0.006);
    }
    set_up("optics {} emitter point { wavelength 700 }"); /* 1 / (2 pi r), whose mean over a unit disc is 1 / pi */
    assert_near(mean_light(120, 90, 1, NULL)[0], 0.6 / M_PI, 0.002);
}

static Rgb mean_color(const char *words) {
    set_up("optics {} emitter laser { %s }", words);
    Rgb sum = {0};
    for (int i = 0; i < 4000; i++)
        sum += spectrum_sample(&bench->optics.lamps.items[0].spectrum, ((float)i + 0.5F) / 4000).color / 4000;
    return sum;
}

/* The chromaticities are CIE's: the spectral locus, and illuminant A. */
TEST(spectra_have_their_published_colours) {
    static const struct {
        const char *words;
        double x, y;
    } CASES[] = {{"", 0.3127, 0.3290},
                 {"temperature 2856", 0.4476, 0.4074},
                 {"wavelength 450", 0.1566, 0.0177},
                 {"wavelength 550", 0.3016, 0.6923},
                 {"wavelength 700", 0.7347, 0.2653},
                 {"spectrum sodium", 0.570, 0.429}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const Rgb color = mean_color(CASES[i].words);
        const Float4 xyz =
            (XYZ_OF_RED * color[0] + XYZ_OF_GREEN * color[1] + XYZ_OF_BLUE * color[2]) * rgb(0.95047F, 1, 1.08883F);
        assert_near(xyz[0] / float4_sum3(xyz), CASES[i].x, 0.015);
        assert_near(xyz[1] / float4_sum3(xyz), CASES[i].y, 0.015);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_prism_bends_blue_more_than_red_by_snells_law),
        cmocka_unit_test(a_lens_focuses_where_the_lensmaker_says),
        cmocka_unit_test(a_drop_of_water_makes_its_bow_at_42_degrees),
        cmocka_unit_test(surfaces_share_light_out_as_they_say_and_lose_none),
        cmocka_unit_test(light_is_trapped_past_the_critical_angle),
        cmocka_unit_test(a_solid_inside_or_against_another_refracts_by_both_indices),
        cmocka_unit_test(two_perfect_mirrors_end_at_the_bounce_limit),
        cmocka_unit_test(roughness_is_gaussian_and_keeps_to_its_side),
        cmocka_unit_test(the_tree_finds_what_brute_force_does),
        cmocka_unit_test(light_is_as_bright_at_every_angle_and_size),
        cmocka_unit_test(spectra_have_their_published_colours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
