/* The lab's instruments, against the lensmaker's equation, a prism's least deviation and Planck's law. */
#include "optics/detector.h"
#include "optics/detector_csv.h"
#include "optics/paraxial.h"
#include "optics/ray_path.h"
#include "optics/snap.h"
#include "optics/workbench.h"
#include "scene/setup_text.h"
#include "support/check.h"

static Workbench *bench;
static DetectorTally tally;

static void PRINTF_LIKE(1) set_up(const char *format, ...) {
    char text[16384];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    Error error;
    workbench_free(bench);
    bench = workbench_open("a.scene", text, &error);
    CHECK(bench, "%s", error.message);
}

/* Of the detector that the scene starts with. */
static DetectorReading measure(size_t rays) {
    tally = (DetectorTally){0};
    detector_collect(&bench->optics, 0, rays, &tally);
    return detector_read(&bench->optics, 0, &tally);
}

/* With no bounces to spare, no stray reflection reaches the detector. */
static double spot_width(const char *lens, double x) {
    set_up(
        "detector { from %.9g -0.1 to %.9g 0.1 } optics { bounces 2 } %s emitter beam { position -2 0 width 0.02 wavelength 587.56 }",
        x, x, lens);
    return measure(200).width;
}

TEST(a_lens_shows_the_lensmakers_focus_and_the_detector_finds_it_there) {
    static const double CASES[][4] = {
        {1, 1, 0.2, 1.5}, {0.7, 0, 0.16, 1.6}, {0, 0.9, 0.3, 1.7}, {0.55, -1.2, 0.15, 1.5}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const double first = CASES[i][0] ? 1 / CASES[i][0] : 0; /* the textbook's signs: both to the right */
        const double second = CASES[i][1] ? -1 / CASES[i][1] : 0;
        const double n = CASES[i][3];
        char lens[128];
        snprintf(lens, sizeof lens, "lens { diameter 0.5 front %g back %g thickness %g ior %g abbe 40 }", CASES[i][0],
                 CASES[i][1], CASES[i][2], n);
        set_up("%s optics {}", lens);
        const Foci foci = foci_of(&bench->setup, &bench->optics, 0);
        assert_near(1 / foci.focal_length, (n - 1) * (first - second + (n - 1) * CASES[i][2] * first * second / n),
                    1e-6);
        /* The spot narrows evenly toward the focus from both sides. */
        const double before = spot_width(lens, foci.points[0].x - 0.3);
        const double after = spot_width(lens, foci.points[0].x + 0.3);
        assert_near(0.3 * (before - after) / (before + after), 0, 1e-3);
        assert_near(before, 0.02 / sqrt(12) * 0.3 / foci.focal_length, 0.03 * before);
    }
}

TEST(foci_follow_the_lens_its_surroundings_and_its_sign) {
    set_up("lens { center 1 2 angle 90 diameter 0.01 thickness 0.0001 front 1 back 1 } optics {}");
    Foci foci = foci_of(&bench->setup, &bench->optics, 0);
    assert_near(xy_length(xy_sub(foci.points[0], (Xy){1, 3})) + xy_length(xy_sub(foci.points[1], (Xy){1, 1})), 0, 1e-3);
    set_up("lens { diameter 0.01 thickness 0.0001 front -1 back -1 } box { ior 1.25 } optics {}");
    assert_near(foci_of(&bench->setup, &bench->optics, 0).focal_length, -2.5, 1e-3);
    set_up("lens { front 0 back 0 } arc { radius 3 reflect 1 } optics {}");
    assert_int_equal(foci_of(&bench->setup, &bench->optics, 0).count, 0);
    foci = foci_of(&bench->setup, &bench->optics, 1);
    assert_near(foci.points[0].x, 1.5, 1e-9);
}

TEST(turning_a_prism_finds_its_least_deviation) {
    double least = 180;
    for (int turn = -40; turn <= 40; turn++) {
        set_up(
            "detector { from 2 -4 to 2 1 } prism { angle %g glass bk7 } optics { bounces 2 } emitter laser { position -1 0.1 wavelength 587.56 }",
            -19 + turn / 8.0);
        least = fmin(least, -measure(20).angle);
    }
    const double expected = 2 * asin(1.5168 * sin(M_PI / 6)) * 180 / M_PI - 60;
    assert_near(least, expected, 1e-3);
    assert_near(prism_least_deviation(&bench->setup, &bench->optics, 1), expected, 1e-4);
    set_up("prism { glass diamond } optics {}");
    assert_true(isnan(prism_least_deviation(&bench->setup, &bench->optics, 0)));
}

TEST(a_detector_measures_power_where_it_falls) {
    set_up("detector { from 1 -1 to 1 1 } optics {} emitter point { brightness 8 }");
    assert_near(measure(40000).power, 2, 0.005);
    for (int bin = 0; bin < DETECTOR_BINS; bin += 33)
        assert_near(tally.along[bin] / 40000, (atan(bin / 100.0 - 0.99) - atan(bin / 100.0 - 1)) / (2 * M_PI), 1e-4);
    set_up(
        "detector { absorb 0 } ruler { from 0.5 -1 to 0.5 1 } line { from 1 -1 to 1 1 reflect 0.5 } optics {} emitter laser { position -1 0.25 }");
    const DetectorReading both_ways = measure(1000);
    assert_near(both_ways.power, 1.5, 0.005);
    assert_near(both_ways.center, 0.75, 1e-6);
}

static double planck(double nm, double kelvin) {
    return pow(nm, -5) / expm1(1.438777e7 / (nm * kelvin));
}

static double band_power(int first_nm, int last_nm) {
    double sum = 0;
    for (int bin = 0; bin < DETECTOR_BINS; bin++)
        sum += detector_band_nm(bin) >= first_nm && detector_band_nm(bin) < last_nm ? tally.spectrum[bin] : 0;
    return sum / (double)tally.rays;
}

TEST(a_spectrum_is_of_power_and_not_of_what_the_eye_sees) {
    set_up("detector {} optics {} emitter laser { position -1 0 temperature 3000 }");
    measure(20000);
    assert_near(band_power(690, 710) / band_power(490, 510), planck(700, 3000) / planck(500, 3000), 0.05);
    set_up(
        "detector {} optics {} emitter laser { position -1 0 wavelength 400 } emitter laser { position -1 0 wavelength 550 brightness 3 }");
    measure(4000);
    assert_near(band_power(400, 402), 0.25, 1e-3);
    assert_near(band_power(550, 552), 0.75, 1e-3);
}

TEST(both_plots_are_saved_as_a_table) {
    set_up("optics {} detector {} emitter laser { position -1 0.252 wavelength 531 brightness 2 }");
    Error error;
    char *text = detectors_csv(&bench->setup, &bench->optics, &error);
    CHECK(text, "%s", error.message);
    assert_contains(text, "detector,position,power,mean_wavelength_nm,band_nm,band_power\n1,0.0025,0,,381,0\n");
    assert_contains(text, "\n1,0.7525,2,531.00,681,0\n");
    assert_contains(text, ",0,,531,2\n");
    free(text);
}

TEST(things_snap_to_a_focus_before_the_grid) {
    set_up("detector {} lens { diameter 0.01 thickness 0.0001 front 1.23 back 1.23 } optics { grid 0.25 }");
    const Snapping snapping = {grid_spacing(&bench->setup, 4), 0.05};
    assert_near(snap_place(&bench->setup, &bench->optics, (Selection){0, 0}, (Xy){1.26, 0.02}, snapping).x, 1.23, 1e-3);
    assert_near(snap_place(&bench->setup, &bench->optics, (Selection){0, 0}, (Xy){1.26, 0.1}, snapping).x, 1.25, 1e-9);
    assert_near(grid_next_line(0.3, 0.1, 1), 0.4, 1e-9);
    assert_near(grid_next_line(0.33, 0.1, -1), 0.3, 1e-9);
    for (int zoom = -20; zoom < 20; zoom++)
        assert_in_range((int)(pow(1.7, zoom) / grid_spacing(&bench->setup, pow(1.7, zoom))), 8, 60);
}

static const char *nested_boxes(int count, double shift) {
    static char text[16000];
    size_t length = 0;
    for (int i = 0; i < count; i++)
        length += (size_t)snprintf(text + length, sizeof text - length, "box{center %g 0 width %d height 999 ior %g}",
                                   shift * i, 2 * (count - i), 1.001 + i * 0.001);
    return text;
}

/* n sin(angle) is the same in every layer of a stack. */
TEST(any_number_of_solids_may_be_nested_or_share_a_face) {
    static RayPath path;
    set_up("optics { bounces 100 } emitter laser { position -41 0 angle 30 } %s", nested_boxes(40, 0));
    ray_path_trace(&bench->optics, 0, &path);
    assert_int_equal(path.count, 82);
    for (size_t i = 1; i <= 40; i++) {
        const Xy leg = xy_sub(path.points[i + 1], path.points[i]);
        assert_near((1 + 0.001 * (double)i) * leg.y / xy_length(leg), 0.5, 1e-6);
    }
    set_up("optics { bounces 100 } emitter laser { position -41 0 angle 30 } %s", nested_boxes(40, -1));
    ray_path_trace(&bench->optics, 0, &path);
    assert_near(xy_degrees(xy_sub(path.points[2], path.points[1])), asin(0.5 / 1.04) * 180 / M_PI, 1e-4);
}

TEST(light_that_a_limit_cuts_off_is_reported) {
    Error warning;
    set_up("optics {} emitter laser { position -41 0 } %s", nested_boxes(17, 0));
    assert_true(workbench_loses_light(bench, &warning));
    assert_contains(warning.message, "raise 'bounces'");
    set_up("optics { bounces 40 } emitter laser { position -41 0 } %s", nested_boxes(17, 0));
    assert_false(workbench_loses_light(bench, &warning));
    set_up("optics {} emitter laser { position -400 0 } %s", nested_boxes(300, -1));
    assert_true(workbench_loses_light(bench, &warning));
    assert_contains(warning.message, "lie on one another");
}

TEST(instruments_are_saved_and_read_again) {
    set_up("optics { grid 0.5 } detector { from 1 2 to 3 4 absorb 0 } ruler { from 0 0 to 1 0 }");
    for (size_t i = 0; i < 3; i++)
        bench->setup.optics.items[i].is_edited = true;
    char text[256] = "";
    FILE *stream = fmemopen(text, sizeof text, "w");
    setup_write(&bench->setup, stream);
    fclose(stream);
    set_up("%s", text);
    assert_true(bench->shows_grid && bench->snaps);
    assert_near(bench->setup.optics.items[1].values[FIELD_ABSORB], 0, 0);
    assert_near(bench->setup.optics.items[1].points[1].y, 4, 0);
    assert_int_equal(bench->setup.optics.items[2].kind, OPTIC_RULER);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lens_shows_the_lensmakers_focus_and_the_detector_finds_it_there),
        cmocka_unit_test(foci_follow_the_lens_its_surroundings_and_its_sign),
        cmocka_unit_test(turning_a_prism_finds_its_least_deviation),
        cmocka_unit_test(a_detector_measures_power_where_it_falls),
        cmocka_unit_test(a_spectrum_is_of_power_and_not_of_what_the_eye_sees),
        cmocka_unit_test(both_plots_are_saved_as_a_table),
        cmocka_unit_test(things_snap_to_a_focus_before_the_grid),
        cmocka_unit_test(any_number_of_solids_may_be_nested_or_share_a_face),
        cmocka_unit_test(light_that_a_limit_cuts_off_is_reported),
        cmocka_unit_test(instruments_are_saved_and_read_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
