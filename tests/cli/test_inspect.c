/* Questions about a model from a script. The model is two boxes at map coordinates, with Z up:
 * `base` spans 4 by 2 by 2 from 500000, 4000000, 10, and `knob` is a unit cube 1 above it. */
#include "content/inspect/legend.h"
#include "support/check.h"
#include "support/obj_shapes.h"
#include "support/scratch.h"

enum { WIDTH = 48, HEIGHT = 32 };

static void write_boxes(const char *path, float knob_lift, unsigned missing_sides) {
    static ObjText obj;
    obj.length = 0;
    obj_add_line(&obj, "o base");
    obj_add_box(&obj, vec3(500000, 4000000, 10), vec3(500004, 4000002, 12), missing_sides, NO_SIDES);
    obj_add_line(&obj, "o knob[1]");
    obj_add_box(&obj, vec3(500000, 4000000, 13 + knob_lift), vec3(500001, 4000001, 14 + knob_lift), NO_SIDES, NO_SIDES);
    write_text(path, obj.text);
}

static int write_models(void **state) {
    const int status = scratch_enter(state);
    write_boxes("a.obj", 0, NO_SIDES);
    write_boxes("lifted.obj", 0.25F, NO_SIDES);
    write_boxes("open.obj", 0, TOP_SIDE);
    return status;
}

static const char *info(const char *options) {
    const Outcome outcome = shell("raytty info --json a.obj --pixels 100x100 %s", options);
    CHECK(outcome.status == 0, "%s", outcome.err);
    return outcome.out;
}

static void assert_point(const char *json, const char *key, double x, double y, double z) {
    char label[32];
    snprintf(label, sizeof label, "\"%s\": [", key);
    assert_contains(json, label);
    char *at = strstr(json, label) + strlen(label) - 1;
    for (int axis = 0; axis < 3; axis++)
        assert_near(strtod(at + 1, &at), axis == 0 ? x : axis == 1 ? y : z, 2e-3);
}

/* The direction of the colour, which shading leaves alone. */
static Rgb hue_at(const char *options, int x, int y) {
    const Outcome outcome = shell("raytty render --pixels %dx%d -o a.pfm %s", WIDTH, HEIGHT, options);
    CHECK(outcome.status == 0, "%s", outcome.err);
    const FileData file = read_all("a.pfm");
    Rgb color = rgb_grey(0);
    memcpy(&color, file.bytes + file.size - 3 * sizeof(float) * (size_t)((y + 1) * WIDTH - x), 3 * sizeof(float));
    return color / float4_sum3(color);
}

static void assert_hue(Rgb seen, Rgb expected) {
    assert_near(float4_max3(float4_abs(seen - expected / float4_sum3(expected))), 0, 0.02);
}

TEST(check_leaves_out_the_parts_that_are_hidden) {
    static const char *const KNOB_ALONE[] = {"--only 'knob*'", "--hide base"};
    for (size_t i = 0; i < COUNT_OF(KNOB_ALONE); i++) {
        const Outcome knob = shell("raytty check --json open.obj %s", KNOB_ALONE[i]);
        assert_int_equal(knob.status, 0);
        assert_near(json_number(knob.out, "vertices"), 8, 0);
        assert_near(json_number(knob.out, "volume"), 1, 0);
    }
    const Outcome base = shell("raytty check --json open.obj --only base");
    assert_int_equal(base.status, 3);
    assert_near(json_number(base.out, "area"), 32, 0);
    assert_contains(base.out, "\"holes_at\": [[500002, 4000002, 11]]");
    const Outcome mistyped = shell("raytty check open.obj --only bsae");
    assert_int_equal(mistyped.status, 1);
    assert_contains(mistyped.err, "'base'");
    assert_contains(shell("raytty check open.obj --hide '*'").err, "no faces");
}

TEST(check_tells_the_worst_of_several_files_by_its_status) {
    const Outcome sound = shell("raytty check --json a.obj");
    assert_int_equal(sound.status, 0);
    assert_contains(sound.out, "\"watertight\": true");
    assert_near(json_number(sound.out, "components"), 2, 0);
    assert_near(json_number(sound.out, "area"), 46, 0);
    assert_near(json_number(sound.out, "volume"), 17, 0);
    const Outcome open = shell("raytty check --json open.obj a.obj");
    assert_int_equal(open.status, 3);
    assert_contains(open.out, "\"volume\": null");
    assert_contains(open.out, "\"holes_at\": [[500002, 4000002, 11]]");
    assert_near(json_number(open.out, "boundary_edges"), 4, 0);
    const Outcome lost = shell("raytty check none.obj open.obj a.obj");
    assert_int_equal(lost.status, 1);
    assert_contains(lost.err, "none.obj");
    assert_int_equal(count_of_text(lost.out, "watertight"), 2);
    assert_int_equal(count_of_text(shell("raytty info --json a.obj open.obj").out, "}\n"), 2);
}

TEST(each_view_is_from_its_side_of_the_files_own_axes) {
    assert_point(info(""), "size", 4, 2, 4);
    assert_point(info("--ortho --view top --pick 0.5,0.5"), "pick_a", 500002, 4000001, 12);
    assert_point(info("--view bottom --pick 0.5,0.5"), "pick_a", 500002, 4000001, 10);
    const double below = 12 - 0.25 * 4 * 1.12; /* a quarter of the picture, which has a margin round the model */
    assert_point(info("--ortho --view front --pick 0.5,0.75"), "pick_a", 500002, 4000000, below);
    assert_point(info("--ortho --view back --pick 0.5,0.75"), "pick_a", 500002, 4000002, below);
    assert_point(info("--ortho --view right --pick 0.5,0.75"), "pick_a", 500004, 4000001, below);
    assert_point(info("--ortho --view left --pick 0.5,0.75"), "pick_a", 500000, 4000001, below);
    assert_contains(info("--ortho --view top --pick 0.15,0.6"), "knob[1]");
    assert_contains(info("--view iso --pick 0,0"), "\"pick_a\": null");
}

#define FROM_ABOVE "--camera 500002,4000001,22,500002,4000001,12,90 "

TEST(a_camera_is_placed_in_the_files_coordinates_and_picks_snap) {
    assert_point(info(FROM_ABOVE "--pick 0.55,0.475"), "pick_a", 500003, 4000001.5, 12);
    assert_point(info(FROM_ABOVE "--pick 0.55,0.475 --ortho --hide 'k*'"), "pick_a", 500003, 4000001.5, 12);
    const char *json = info(FROM_ABOVE "--ortho --pick 0.605,0.445 --pick 0.448,0.503 --snap");
    assert_contains(json, "\"pick_a\": [500004, 4000002, 12], \"pick_a_part\": \"base\"");
    assert_contains(json, "\"pick_delta\": [-3, -1, 2]");
    assert_near(json_number(json, "pick_distance"), sqrt(14), 1e-5);
}

#define AT_THE_KNOB "--camera 500000.4,4000000.5,22,500000.4,4000000.5,12 --pick 0.5,0.5 "

TEST(a_section_is_capped_and_hides_the_side_that_its_sign_names) {
    assert_point(info(AT_THE_KNOB "--section z=13.25"), "pick_a", 500000.4, 4000000.5, 13.25);
    assert_point(info(AT_THE_KNOB "--section z=12.5"), "pick_a", 500000.4, 4000000.5, 12);
    assert_point(info(AT_THE_KNOB "--section -z=12.5"), "pick_a", 500000.4, 4000000.5, 14);
    assert_contains(info(AT_THE_KNOB "--section -x=500000.5"), "\"pick_a\": null");
    assert_near(json_number(info("--section x=500000.5"), "section_area"), 5, 1e-4);
    assert_near(json_number(info("--section x=500000.5 --hide base"), "section_area"), 1, 1e-4);
    const char *uncapped = shell("raytty info --json open.obj " AT_THE_KNOB "--section z=11").out;
    assert_hue(hue_at("a.obj --section z=11 " FROM_ABOVE, 24, 16), color_of_category(0));
    assert_point(uncapped, "pick_a", 500000.4, 4000000.5, 10);
    write_text("ball.scene", "difference { sphere { radius 2 } sphere { radius 1 } }");
    const char *ball = shell("raytty info --json ball.scene --section z=0 --camera 0,0,9,0,0,0,90 --ortho "
                             "--pixels 9x9 --pick 0.5,0.5 --pick 0.5,0.4")
                           .out;
    assert_point(ball, "pick_a", 0, 0, -1);
    assert_point(ball, "pick_b", 0, 1.8, 0);
}

TEST(parts_are_hidden_and_isolated_by_name) {
    assert_point(info(AT_THE_KNOB "--hide 'knob[1]'"), "pick_a", 500000.4, 4000000.5, 12);
    assert_point(info(AT_THE_KNOB "--only BASE"), "pick_a", 500000.4, 4000000.5, 12);
    assert_point(info(AT_THE_KNOB "--only base --only '*o*]'"), "pick_a", 500000.4, 4000000.5, 14);
    assert_contains(info(AT_THE_KNOB "--hide '*'"), "\"pick_a\": null");
    assert_contains(shell("raytty render a.obj --only bsae").err, "did you mean 'base'?");
}

TEST(a_comparison_finds_what_has_moved) {
    const char *json = info("--against lifted.obj");
    assert_near(json_number(json, "distance_max"), 0.25, 1e-5);
    /* The knob's bottom, its top as far as that is not nearer a side, and a band round its sides. */
    const double top = (1 - 0.125) / 6;
    assert_near(json_number(json, "distance_mean"), (0.25 + top + 4 * 0.25 * 0.125) / 46, 2e-4);
    ColorMap heat;
    color_map_init(&heat, COLOR_MAP_HEAT);
    assert_hue(hue_at("a.obj --against lifted.obj " FROM_ABOVE, 24, 16), color_map_at(&heat, 0));
    assert_hue(hue_at("a.obj --against lifted.obj --camera 500000.5,4000000.5,15,500000.5,4000000.5,14", 24, 16),
               color_map_at(&heat, 1));
}

TEST(values_take_their_place_on_the_colour_map) {
    ColorMap map;
    color_map_init(&map, COLOR_MAP_COOL);
    assert_hue(hue_at("a.obj --color-by height " FROM_ABOVE, 24, 16), color_map_at(&map, 0.5F));
    assert_hue(hue_at("a.obj --color-by part " FROM_ABOVE, 24, 16), color_of_category(0));
    write_text("warm.ply",
               "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
               "property float z\nproperty float warmth\nelement face 1\n"
               "property list uchar int vertex_indices\nend_header\n0 0 0 20\n8 0 0 60\n0 8 0 20\n3 0 1 2\n");
    assert_hue(hue_at("warm.ply --color-by Warmth --camera 6,1,1,6,1,0,5", 24, 16), color_map_at(&map, 0.75F));
    assert_contains(shell("raytty render warm.ply --color-by warmth --size 4x2").err, "from 20 (violet) to 60");
    assert_contains(shell("raytty render warm.ply --color-by cold").err, "it has height, part and warmth");
}

TEST(faults_are_painted_in_the_colours_of_their_kinds) {
    static ObjText obj;
    obj_add_box(&obj, vec3(0, 0, 0), vec3(1, 1, 1), NO_SIDES, TOP_SIDE);
    write_text("flipped.obj", obj.text);
    assert_hue(hue_at("flipped.obj --look faults --view top", 24, 16), FAULT_COLORS[FAULT_FLIPPED]);
    assert_near(hue_at("flipped.obj --look faults --view front", 24, 16)[2], 1.0 / 3, 0.02);
}

TEST(the_studio_lights_whatever_side_is_looked_at) {
    static const char *const SIDES[] = {"front", "back", "bottom"};
    float levels[3];
    write_text("slab.off", "OFF 8 6 0\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n0 0 1\n1 0 1\n1 1 1\n0 1 1\n"
                           "4 0 3 2 1\n4 4 5 6 7\n4 0 1 5 4\n4 2 3 7 6\n4 0 4 7 3\n4 1 2 6 5\n");
    for (size_t i = 0; i < COUNT_OF(SIDES); i++) {
        shell("raytty render slab.off --view %s --pixels 3x3 -o a.pfm", SIDES[i]);
        const FileData file = read_all("a.pfm");
        memcpy(&levels[i], file.bytes + file.size - 14 * sizeof(float), sizeof(float));
        assert_near(levels[i], levels[0], 0.25 * levels[0]);
    }
}

TEST(a_value_that_makes_no_sense_is_bad_usage) {
    static const char *const OPTIONS[] = {"--camera 1,2,3",
                                          "--camera 1,2,3,1,2,3",
                                          "--camera 0,0,1,0,0,0,180",
                                          "--camera 0,0,nan,0,0,0",
                                          "--view up",
                                          "--view top --camera 0,0,1,0,0,0",
                                          "--section w=1",
                                          "--section x",
                                          "--section x=",
                                          "--section x=1,5",
                                          "--section x=1 --section y=1",
                                          "--pick 2,0"};
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++)
        CHECK(shell("raytty info a.obj %s", OPTIONS[i]).status == 2, "%s", OPTIONS[i]);
}

/* How much red paint there is in the picture, which is otherwise grey. */
static double painted_share(int side) {
    assert_int_equal(shell("raytty render open.obj --look faults --view front --background '#808080' --sampler full "
                           "--samples 4 --pixels %dx%d -o a.pfm",
                           side, side)
                         .status,
                     0);
    const FileData file = read_all("a.pfm");
    double painted = 0;
    for (size_t i = 1; i <= (size_t)side * (size_t)side; i++) {
        float color[3];
        memcpy(color, file.bytes + file.size - i * sizeof color, sizeof color);
        painted += fabsf(color[0] - color[1]);
    }
    return painted / (side * side);
}

TEST(a_fault_is_as_wide_in_a_coarse_picture_as_in_a_fine_one) {
    assert_near(painted_share(80) / painted_share(240), 1, 0.3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(check_leaves_out_the_parts_that_are_hidden),
        cmocka_unit_test(check_tells_the_worst_of_several_files_by_its_status),
        cmocka_unit_test(each_view_is_from_its_side_of_the_files_own_axes),
        cmocka_unit_test(a_camera_is_placed_in_the_files_coordinates_and_picks_snap),
        cmocka_unit_test(a_section_is_capped_and_hides_the_side_that_its_sign_names),
        cmocka_unit_test(parts_are_hidden_and_isolated_by_name),
        cmocka_unit_test(a_comparison_finds_what_has_moved),
        cmocka_unit_test(values_take_their_place_on_the_colour_map),
        cmocka_unit_test(faults_are_painted_in_the_colours_of_their_kinds),
        cmocka_unit_test(the_studio_lights_whatever_side_is_looked_at),
        cmocka_unit_test(a_value_that_makes_no_sense_is_bad_usage),
        cmocka_unit_test(a_fault_is_as_wide_in_a_coarse_picture_as_in_a_fine_one),
    };
    return cmocka_run_group_tests(tests, write_models, scratch_leave);
}
