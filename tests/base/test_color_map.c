#include "base/color_map.h"
#include "support/check.h"

static float distance_between(Rgb a, Rgb b) {
    return sqrtf(lab_distance2(lab_from_rgb(a), lab_from_rgb(b)));
}

TEST(a_map_takes_equal_steps_and_always_gets_lighter) {
    for (ColorMapKind kind = COLOR_MAP_COOL; kind <= COLOR_MAP_HEAT; kind++) {
        ColorMap map;
        color_map_init(&map, kind);
        const float first = distance_between(color_map_at(&map, 0), color_map_at(&map, 0.02F));
        assert_true(first > 2);
        for (int i = 0; i < 50; i++) {
            const Rgb from = color_map_at(&map, (float)i / 50);
            const Rgb to = color_map_at(&map, (float)(i + 1) / 50);
            assert_near(distance_between(from, to), first, 0.04 * first);
            assert_true(lab_from_rgb(to)[0] > lab_from_rgb(from)[0]);
        }
    }
}

TEST(the_first_categories_are_easily_told_apart) {
    for (uint32_t a = 0; a < 12; a++)
        for (uint32_t b = 0; b < a; b++)
            assert_true(distance_between(color_of_category(a), color_of_category(b)) > 15);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_takes_equal_steps_and_always_gets_lighter),
        cmocka_unit_test(the_first_categories_are_easily_told_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
