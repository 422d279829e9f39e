#include "base/color.h"
#include "base/random.h"
#include "support/check.h"

/* sRGB primaries and secondaries under D65, as in Bruce Lindbloom's tables. */
TEST(lab_matches_published_values) {
    static const float CASES[][6] = {{1, 1, 1, 100, 0, 0},
                                     {0, 0, 0, 0, 0, 0},
                                     {1, 0, 0, 53.2408F, 80.0925F, 67.2032F},
                                     {0, 1, 0, 87.7347F, -86.1827F, 83.1793F},
                                     {0, 0, 1, 32.2970F, 79.1875F, -107.8602F},
                                     {1, 1, 0, 97.1393F, -21.5537F, 94.4780F},
                                     {0, 1, 1, 91.1132F, -48.0875F, -14.1312F},
                                     {1, 0, 1, 60.3242F, 98.2343F, -60.8249F},
                                     {0.18F, 0.18F, 0.18F, 49.4961F, 0, 0},
                                     {0.005F, 0.005F, 0.005F, 4.5165F, 0, 0}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const Lab lab = lab_from_rgb(rgb(CASES[i][0], CASES[i][1], CASES[i][2]));
        for (int k = 0; k < 3; k++)
            assert_near(lab[k], CASES[i][3 + k], 0.02);
    }
}

TEST(lab_converts_back_and_four_at_a_time) {
    Random random = {1, 0};
    for (int round = 0; round < 500; round++) {
        Rgb colors[4];
        Lab labs[4];
        for (int i = 0; i < 4; i++)
            colors[i] = rgb(square(random_between(&random, 0, 1)), square(random_between(&random, 0, 1)),
                            square(random_between(&random, 0, 1)));
        lab_from_rgb4(colors, labs);
        for (int i = 0; i < 4; i++) {
            assert_near(lab_distance2(labs[i], lab_from_rgb(colors[i])), 0, 1e-6);
            assert_near(float4_max3(float4_abs(rgb_from_lab(labs[i]) - colors[i])), 0, 5e-4);
        }
    }
}

TEST(every_srgb_code_follows_the_standard_both_ways) {
    for (int code = 0; code < 256; code++) {
        const double x = code / 255.0;
        const double linear = x <= 0.04045 ? x / 12.92 : pow((x + 0.055) / 1.055, 2.4);
        assert_near(rgb_from_srgb8((Srgb8){0, (uint8_t)code, 0})[1], linear, 3e-4 * linear);
        assert_int_equal(srgb8_from_rgb(rgb_grey((float)linear)).g, code);
    }
    assert_int_equal(srgb8_from_rgb(rgb(-1, 7, NAN)).r, 0);
    assert_int_equal(srgb8_from_rgb(rgb(-1, 7, NAN)).g, 255);
    assert_int_equal(srgb8_from_rgb(rgb(-1, 7, NAN)).b, 0);
}

TEST(tone_mapping_keeps_midtones_and_never_clips) {
    assert_near(tone_map(rgb(0.7F, 0.2F, 0.1F))[0], 0.7F, 0);
    float before = 0;
    for (int step = 0; step < 60; step++) {
        const float mapped = tone_map(rgb_grey(0.1F * powf(1.15F, (float)step)))[0];
        assert_true(mapped > before && mapped < 1);
        before = mapped;
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lab_matches_published_values),
        cmocka_unit_test(lab_converts_back_and_four_at_a_time),
        cmocka_unit_test(every_srgb_code_follows_the_standard_both_ways),
        cmocka_unit_test(tone_mapping_keeps_midtones_and_never_clips),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
