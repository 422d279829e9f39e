#include "base/random.h"
#include "scene/parse.h"
#include "support/check.h"
#include "support/scratch.h"

static Scene parsed(const char *text) {
    Scene scene;
    Error error;
    CHECK(scene_parse("dir/a.scene", text, &scene, &error), "%s", error.message);
    return scene;
}

static void assert_refused(const char *text, const char *place, const char *cause) {
    Scene scene;
    Error error;
    CHECK(!scene_parse("a.scene", text, &scene, &error), "accepted: %s", text);
    assert_contains(error.message, place);
    assert_contains(error.message, cause);
}

static Vec3 center_in_world(const Scene *scene, size_t object, double time_s) {
    Vec3 point = scene->contents.objects.items[object].placement.origin;
    for (uint32_t index = scene->contents.objects.items[object].group; index;) {
        const Group *group = &scene->contents.groups.items[index];
        const Affine motion = group->motion ? motion_at(group->motion, time_s) : affine_identity();
        point = affine_point(&group->placement, affine_point(&motion, point));
        index = group->parent;
    }
    return point;
}

static void assert_at(Vec3 point, float x, float y, float z) {
    CHECK(vec3_length(vec3_sub(point, vec3(x, y, z))) < 1e-4F, "at %g %g %g, not %g %g %g", point.x, point.y, point.z,
          x, y, z);
}

TEST(mistakes_give_place_expectation_and_nearest_word) {
    static const char *const CASES[][3] = {
        {"sphere {\n  raduis 1 }", "a.scene:2:3:", "did you mean 'radius'? (expected center, radius or material)"},
        {"# nothing\n", "a.scene:2:1:", "empty"},
        {"spehre {}", "a.scene:1:1:", "did you mean 'sphere'"},
        {"\r\n\rlight son {}", "a.scene:3:7:", "did you mean 'sun'"},
        {"material \xC3\xA9 { colour 1 }", "a.scene:1:14:", "did you mean 'color'"},
        {"material steel {} sphere { material stel }", "a.scene:1:37:", "did you mean 'steel'"},
        {"define post {} instance pots {}", "a.scene:1:25:", "did you mean 'post'"},
        {"define loop { instance loop {} }", "a.scene:1:24:", "expected a known definition"},
        {"sphere { center 1 2 }", "a.scene:1:21:", "expected a number for 'center', found '}'"},
        {"sphere { radius nan }", "a.scene:1:17:", "expected a number"},
        {"sphere { radius -inf }", "a.scene:1:17:", "expected a number"},
        {"sphere { radius 1e999 }", "a.scene:1:17:", "expected a number"},
        {"sphere { radius 1e13 }", "a.scene:1:17:", "to 1e+12"},
        {"sphere { radius 0 }", "a.scene:1:17:", "above 0"},
        {"sphere { radius 1,5 }", "a.scene:1:19:", "write decimals with a point"},
        {"sky { color 0,5 }", "a.scene:1:15:", "write decimals with a point"},
        {"sphere { radius 1 radius 2 }", "a.scene:1:19:", "expected one 'radius'"},
        {"light sun { direction 0 0 0 }", "a.scene:1:23:", "zero length"},
        {"group { rotate 0 0 0 45 }", "a.scene:1:16:", "zero length"},
        {"group { scale 1 0 1 }", "a.scene:1:15:", "other than zero"},
        {"quad { u 1 0 0 v -2 0 0 }", "a.scene:1:16:", "parallel"},
        {"box { min 0 0 0 max 1 0 1 }", "a.scene:1:17:", "above 'min'"},
        {"camera { position 1 1 1 look_at 1 1 1 }", "a.scene:1:25:", "differ"},
        {"camera { fov 180 }", "a.scene:1:14:", "179"},
        {"camera { key 2 {} key 2 {} }", "a.scene:1:23:", "a time after"},
        {"camera { key 0 {} key 5 {} loop 3 }", "a.scene:1:28:", "at least 5"},
        {"sky { color #ff00\n}", "a.scene:1:12:", "such as #ff8000 for 'color', found '#ff00'"},
        {"sky { color \"#ff00\" }", "a.scene:1:13:", "#rrggbb"},
        {"sky { color -1 0 0 }", "a.scene:1:13:", "from 0"},
        {"sky {} sky {}", "a.scene:1:8:", "line 1 has one already"},
        {"material a {} material A {}", "a.scene:1:24:", "already"},
        {"mesh { file \"a.obj }", "a.scene:1:13:", "closing quote"},
        {"mesh { }", "a.scene:1:6:", "expected 'file'"},
        {"group {\n sphere { }", "a.scene:1:7:", "expected '}'"},
        {"cube {}", "a.scene:1:1:", "did you mean 'box'"},
        {"teapot {}", "a.scene:1:1:", "'teapot' in the scene (expected camera,"},
        {"material steel {} box { material wood }", "a.scene:1:34:", "found 'wood'"},
        {"sphere { radius 1\nbox { }", "a.scene:1:8:", "close this 'sphere' before line 2"},
        {"sphere { radius 1 box { }", "a.scene:1:8:", "close this 'sphere' before the 'box'"},
        {"sphere { radius 1\nmaterial red { color #f00 }", "a.scene:1:8:", "close this 'sphere'"},
        {"group {\n  union {\n    box { }\n  sphere { }\n}\nsky { }", "a.scene:2:9:", "'union' before line 4"},
        {"group {\n  group {\n    box { }\n}\n", "a.scene:2:9:", "before line 4"},
        {"group {\nbox { }\n}\ngroup {\nbox { }", "a.scene:4:7:", "close this 'group'"},
        {"box { round 1.5 }", "a.scene:1:7:", "half of the box's shortest side"},
        {"cone { radius 0 }", "a.scene:1:8:", "'radius' or 'tip'"},
        {"torus { tube 1e-5 }", "a.scene:1:9:", "at least 0.001"},
        {"difference { box { } quad { } }", "a.scene:1:22:", "a quad has no inside"},
        {"define lamp { light sun { } } union { instance lamp { } }", "a.scene:1:39:", "a light cannot"},
        {"intersection { }", "a.scene:1:14:", "at least one solid"},
        {"text { height 2 }", "a.scene:1:6:", "expected 'string'"},
        {"light spot { blend 2 }", "a.scene:1:20:", "from 0 to 1"},
        {"sphere { } }", "a.scene:1:12:", "found '}'"},
        {"sphere radius", "a.scene:1:8:", "expected '{'"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        assert_refused(CASES[i][0], CASES[i][1], CASES[i][2]);
}

TEST(limits_are_met_before_the_work_is_done) {
    char text[2048] = "";
    for (size_t i = 0; i <= SCENE_MAX_NESTING; i++)
        snprintf(text + 6 * i, 7, "group{");
    assert_refused(text, "a.scene:1:390:", "limit of 64");
    assert_refused("group { repeat 1000000 {} group { repeat 1000 {} sphere {} } }",
                   "a.scene:1:16:", "more objects than the limit");
    assert_refused("group { repeat 257 {} light sun {} }", "a.scene:1:16:", "more lights than the limit");
}

TEST(case_commas_and_line_ends_do_not_matter) {
    Scene clean = parsed("material red { color 1 0 0 }\nsphere { center 1 2 3 radius 0.5 material red } # note\n");
    Scene typed = parsed(
        "\r\n\tSPHERE{Center 1,2, +3.0\rRadius\t.5;MATERIAL \"Red\"}#note\r\nMaterial RED{COLOR\xC2\xA0\"#FF0000\"}");
    assert_int_equal(typed.contents.objects.count, 1);
    assert_memory_equal(&clean.contents.objects.items[0], &typed.contents.objects.items[0], sizeof(Object));
    assert_near(float4_max3(float4_abs(clean.materials.items[0].color - typed.materials.items[0].color)), 0, 1e-6);
    scene_free(&clean);
    scene_free(&typed);
}

TEST(a_hex_colour_needs_no_quotes_and_a_comment_stays_one) {
    Scene scene = parsed("material a { color #ff8000 } material b { color #F00 emit\t#00f}\n"
                         "material ground #c0ffee\n { color #facade is a comment here\n 0.25 }");
    const Material *materials = scene.materials.items;
    assert_near(float4_max3(float4_abs(materials[0].color - rgb(1, 0.2158605F, 0))), 0, 1e-5);
    assert_near(float4_max3(float4_abs(materials[1].color + materials[1].emit - rgb(1, 0, 1))), 0, 1e-5);
    assert_near(materials[2].color[0], 0.25, 0);
    scene_free(&scene);
}

TEST(a_cut_takes_the_material_of_what_is_cut_unless_it_has_its_own) {
    Scene scene = parsed("material a {} material b {} material c {}\n"
                         "group { material c difference { box { material a } sphere {} torus { material b } } }");
    for (size_t i = 0; i < 3; i++)
        assert_int_equal(scene.contents.objects.items[i].material, i == 2);
    scene_free(&scene);
}

TEST(an_included_file_is_read_in_place_with_paths_from_its_own_folder) {
    shell("mkdir -p dir/parts");
    write_text("dir/parts/red.scene", "\xEF\xBB\xBFmaterial red { color 1 0 0 }\r\n");
    write_text("dir/parts/ball.scene", "include red.scene camera { fov 10 } sky { color 1 }\n"
                                       "sphere { center 1 0 0 material red } mesh { file m.obj }");
    Scene scene = parsed("camera { fov 70 } include \"parts/ball.scene\"\n"
                         "group { translate 0 5 0 include \"parts\\..\\parts\\ball.scene\" }");
    assert_int_equal(scene.contents.objects.count, 4);
    assert_at(center_in_world(&scene, 2, 0), 1, 5, 0);
    assert_int_equal(scene.materials.count, 1);
    assert_near(scene.camera.start.fov, 70, 0);
    assert_near(scene.sky.zenith[0], 1, 0);
    assert_string_equal(scene.model_sources.items[0].file.path, "dir/parts/m.obj");
    scene_free(&scene);
}

TEST(a_mistake_in_an_included_file_is_placed_there) {
    write_text("typo.scene", "\nsphere { material nothing }");
    write_text("open.scene", "group {");
    write_text("red.scene", "material red {}");
    write_text("loop.scene", "include \"./loop.scene\"");
    assert_refused("include typo.scene", "typo.scene:2:19:", "expected a known material");
    assert_refused("group { include open.scene } }", "open.scene:1:7:", "expected '}'");
    assert_refused("include red.scene material red {}", "a.scene:1:28:", "line 1 of red.scene has");
    assert_refused("include loop.scene", "loop.scene:1:9:", "includes itself");
    assert_refused("include missing.scene", "a.scene:1:9:", "No such file");
    shell(
        "echo >0.scene; for i in $(seq 30); do echo include \\\"$((i-1)).scene\\\" include \\\"$((i-1)).scene\\\" >$i.scene; done");
    assert_refused("include \"30.scene\"", ".scene:1:", "more includes than the limit");
}

TEST(groups_scale_then_turn_then_move_and_nest) {
    Scene scene =
        parsed("group { translate 0 5 0 group { scale 2 translate 10 0 0 rotate 0 1 0 90 sphere { center 1 0 0 } } }");
    assert_at(center_in_world(&scene, 0, 0), 10, 5, -2);
    scene_free(&scene);
}

TEST(instances_and_repeats_copy_with_their_own_materials) {
    Scene scene =
        parsed("material a {} material b {} define pair { sphere { center 1 0 0 } mesh { file m.obj material a } }\n"
               "instance pair { material b  translate 0 0 7  repeat 3 { rotate 0 0 1 90 } }");
    assert_int_equal(scene.contents.objects.count, 6);
    assert_at(center_in_world(&scene, 2, 0), 0, 1, 7);
    assert_at(center_in_world(&scene, 4, 0), -1, 0, 7);
    assert_string_equal(scene.materials.items[scene.contents.objects.items[4].material].name, "b");
    assert_string_equal(scene.materials.items[scene.contents.objects.items[5].material].name, "a");
    assert_int_equal(scene.model_sources.count, 1);
    assert_string_equal(scene.model_sources.items[0].file.path, "dir/m.obj");
    scene_free(&scene);
}

TEST(motion_passes_through_its_keys_and_loops) {
    Scene scene = parsed("group { key 1 {} key 3 { translate 4 0 0 } sphere {} }\n"
                         "group { key 0 {} key 1 { translate 0 2 0 } key 2 { translate 0 0 3 } loop 4 sphere {} }\n"
                         "group { spin 0 1 0 90 sphere { center 1 0 0 } }\n"
                         "group { sway { translate 0 2 0 period 4 } sphere {} }");
    assert_at(center_in_world(&scene, 0, 0), 0, 0, 0);
    assert_at(center_in_world(&scene, 0, 1.5), 1, 0, 0);
    assert_at(center_in_world(&scene, 0, 99), 4, 0, 0);
    assert_at(center_in_world(&scene, 1, 4001), 0, 2, 0);
    assert_at(center_in_world(&scene, 1, 4), 0, 0, 0);
    assert_at(center_in_world(&scene, 2, 1), 0, 0, -1);
    assert_at(center_in_world(&scene, 3, 3), 0, -2, 0);
    scene_free(&scene);
}

TEST(a_tour_without_keys_circles_in_twenty_seconds) {
    Scene scene = parsed("camera { position 1 3 5 look_at 1 0 0 }");
    assert_at(camera_tour(&scene.camera, 10, false).position, 1, 3, -5);
    assert_at(camera_tour(&scene.camera, 25, false).position, 6, 3, 0);
    scene_free(&scene);
}

TEST(camera_keys_inherit_from_words_that_come_after_them) {
    Scene scene = parsed("camera { key 0 {} key 2 { fov 20 } key 4 { position 9 9 9 } position 1 3 5 }");
    assert_at(camera_tour(&scene.camera, 2, false).position, 1, 3, 5);
    assert_near(camera_tour(&scene.camera, 4, false).fov, 20, 1e-4);
    scene_free(&scene);
}

TEST(the_first_format_still_opens_whole) {
    const Outcome info = shell("raytty info --json " RAYTTY_ROOT "/tests/scene/format-1.scene");
    assert_contains(
        info.out,
        "\"triangles\": 2, \"points\": 0, \"splats\": 0, \"spheres\": 1, \"planes\": 1, \"quads\": 1, \"boxes\": 1, \"cylinders\": 3");
    assert_contains(info.out, "\"lights\": 2, \"materials\": 5");
    assert_near(json_number(info.out, "tour_s"), 8, 0);
}

TEST(a_damaged_scene_parses_or_names_a_place) {
    const FileData sample = read_all(RAYTTY_ROOT "/tests/scene/format-1.scene");
    Random random = {7, 0};
    for (size_t round = 0; round < 600; round++) {
        char text[4096];
        snprintf(text, sizeof text, "%s", sample.bytes);
        text[random_bits(&random) % sample.size] = "{}\"#0-e ,x"[round % 11];
        Scene scene;
        Error error;
        if (scene_parse("a.scene", text, &scene, &error))
            scene_free(&scene);
        else
            assert_true(strncmp(error.message, "a.scene:", 8) == 0 && strtol(error.message + 8, NULL, 10) > 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_give_place_expectation_and_nearest_word),
        cmocka_unit_test(limits_are_met_before_the_work_is_done),
        cmocka_unit_test(case_commas_and_line_ends_do_not_matter),
        cmocka_unit_test(a_hex_colour_needs_no_quotes_and_a_comment_stays_one),
        cmocka_unit_test(a_cut_takes_the_material_of_what_is_cut_unless_it_has_its_own),
        cmocka_unit_test(an_included_file_is_read_in_place_with_paths_from_its_own_folder),
        cmocka_unit_test(a_mistake_in_an_included_file_is_placed_there),
        cmocka_unit_test(groups_scale_then_turn_then_move_and_nest),
        cmocka_unit_test(instances_and_repeats_copy_with_their_own_materials),
        cmocka_unit_test(motion_passes_through_its_keys_and_loops),
        cmocka_unit_test(a_tour_without_keys_circles_in_twenty_seconds),
        cmocka_unit_test(camera_keys_inherit_from_words_that_come_after_them),
        cmocka_unit_test(the_first_format_still_opens_whole),
        cmocka_unit_test(a_damaged_scene_parses_or_names_a_place),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
