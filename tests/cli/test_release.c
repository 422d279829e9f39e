/* What the first release offered, and so what every later one must keep: commands, options, keys, exit codes and JSON
 * keys. These lists only grow. */
#include <unistd.h>

#include "support/check.h"
#include "support/scratch.h"
#include "ui/live.h"

#define TINY " --size 4x2 --light direct "

static void assert_status(const char *arguments, int status) {
    const Outcome outcome = shell("raytty %s", arguments);
    CHECK(outcome.status == status, "raytty %s gave %d, not %d: %s", arguments, outcome.status, status, outcome.err);
}

/* `words` are between spaces. */
static void assert_json_has(const char *json, const char *words) {
    char key[40];
    for (int length = 0; sscanf(words, "%30s%n", key + 1, &length) == 1; words += length) {
        key[0] = '"';
        snprintf(key + strlen(key), 4, "\": ");
        assert_contains(json, key);
    }
}

TEST(commands_end_as_they_did) {
    static const char *const DONE[] = {"--help",
                                       "-h",
                                       "--version",
                                       "scenes",
                                       "doctor",
                                       "--completions bash",
                                       "--completions zsh",
                                       "--completions fish",
                                       TINY,
                                       TINY "court mirrors",
                                       "info court",
                                       "render" TINY "-- court",
                                       "render court --size=4x2 --output a.txt",
                                       "render court" TINY "-o a.ans",
                                       "render court" TINY "-o a.pfm",
                                       "render court" TINY "--frames 2 -o a.cast",
                                       "render court" TINY "--frames 2 --start 3 -o f%04d.pfm",
                                       "bench court --frames 1" TINY,
                                       "bake dark.scene --bake-quality draft"};
    static const char *const FAILED[] = {"missing.ply",    "info missing.scene",
                                         "render nothing", "info bad.scene",
                                         "bake prism",     "render court --size 4x2 -o missing/a.txt",
                                         "--kiosk"};
    static const char *const USAGE[] = {"--nonsense",
                                        "render",
                                        "bake",
                                        "scenes court",
                                        "render court mirrors",
                                        "--fps 0",
                                        "--size",
                                        "--color pink",
                                        "--size 4x2 --pixels 8x8",
                                        "render court -o a.xyz",
                                        "-o a.png",
                                        "render court --record b.cast",
                                        "render court --json",
                                        "render court --samples 2",
                                        "render court --frames 2 -o b.pfm",
                                        "--tour=1"};
    write_text("dark.scene", "quad {}");
    write_text("bad.scene", "sphere {");
    for (size_t i = 0; i < COUNT_OF(DONE); i++)
        assert_status(DONE[i], 0);
    for (size_t i = 0; i < COUNT_OF(FAILED); i++)
        assert_status(FAILED[i], 1);
    for (size_t i = 0; i < COUNT_OF(USAGE); i++)
        assert_status(USAGE[i], 2);
    assert_int_equal(access("f0004.pfm", F_OK), 0);
}

TEST(every_option_takes_the_values_that_it_did) {
    static const char *const OPTIONS[][2] = {{"--color", "auto truecolor 256 16 8 mono"},
                                             {"--glyphs", "auto blocks half sextant octant braille ascii"},
                                             {"--cell-shape", "1:2.2 9x20 2"},
                                             {"--fps", "0.1 1000"},
                                             {"--hud", "brief full off"},
                                             {"--up", "auto y z x -y -z -x"},
                                             {"--look", "own clay normals wireframe mirror glass"},
                                             {"--drop-islands", "1 5%"},
                                             {"--light", "auto direct"},
                                             {"--samples 1 --light", "path"},
                                             {"--bake-quality", "good draft fine"},
                                             {"--light baked --bake-quality", "draft"},
                                             {"--exposure", "-20 20"},
                                             {"--sampler", "adaptive grid uniform full"},
                                             {"--rays", "0.000001 1"},
                                             {"--region-rays", "4 64"},
                                             {"--threshold", "0.001 1000"},
                                             {"--pattern", "grid circle random"},
                                             {"--fill", "interpolated flat"},
                                             {"--threads", "1 3"},
                                             {"--cpu", "50 150%"},
                                             {"--kernel", "auto plain"},
                                             {"--bandwidth", "9600 900k 2M"},
                                             {"--sync", "auto on off"},
                                             {"--idle-limit", "5"},
                                             {"--time-limit", "5"},
                                             {"--stats", "a.json"},
                                             {"", "--tour --overlay --no-queries"}};
    write_text("one.scene", "light sun {} quad {}");
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++) {
        const Outcome outcome = shell("for value in %s; do raytty --size 2x1 one.scene %s $value || exit; done",
                                      OPTIONS[i][1], OPTIONS[i][0]);
        CHECK(outcome.status == 0, "%s", outcome.err);
    }
}

TEST(json_keeps_its_keys) {
    assert_json_has(
        shell("raytty info --json court").out,
        "scene dimensions triangles points spheres planes quads boxes cylinders meshes lights materials parts "
        "textures vertex_colors animated triangles_drawn tour_s up bounds_min bounds_max material_names "
        "part_names warnings");
    assert_json_has(shell("raytty info --json prism").out,
                    "dimensions lines solids lights triangles bounds_min warnings");
    assert_json_has(
        shell("raytty bench --json court --frames 1 --stats s.json" TINY).out,
        "scene sampler light kernel threads width height frames fps target_fps holds frame_ms_p50 frame_ms_p95 "
        "serial_share rays_per_frame rays_per_s regions_per_frame bytes_per_frame delta_e");
    assert_json_has(read_all("s.json").bytes, "frame time_s frame_ms rays regions region_rays threshold bytes");
}

TEST(the_built_in_scenes_are_still_there) {
    assert_int_equal(
        shell("for name in court mirrors cornell caustics statues prism lenses splitter rainbow cardioid; do "
              "raytty scenes | grep -q \"^$name \" || exit; done")
            .status,
        0);
}

/* The label of the binding that a key reaches: the mode's own first, as in the live view. */
static const char *label_of(const ModeType *mode, KeyCode key) {
    for (const ModeBinding *binding = mode->bindings; binding->act; binding++)
        if (keys_match(&binding->keys, key))
            return binding->keys.label;
    for (const LiveBinding *binding = LIVE_BINDINGS; binding->act; binding++)
        if (keys_match(&binding->keys, key))
            return binding->keys.label;
    return "";
}

TEST(no_new_binding_takes_an_old_key) {
    static const char *const VIEWER[][2] = {
        {"wsW", "w s"}, {"ad", "a d"},   {"ez", "e z"},    {"ik", "i k"},  {"+-=_", "+ -"},
        {"o", "o"},     {"0", "0"},      {"t", "t"},       {" ", "Space"}, {"n\b\t", "n Backspace"},
        {"j", "j"},     {"l", "l"},      {"b", "b"},       {"m", "m"},     {"v", "v"},
        {"[]", "[ ]"},  {",.<>", ", ."}, {"p", "p"},       {"f", "f"},     {"u", "u"},
        {"/", "/"},     {"12", "1 2"},   {"g", "g"},       {"c", "c"},     {"h", "h"},
        {"r", "r"},     {"xy", "x y"},   {"\f", "Ctrl-L"}, {"?", "?"},     {"qQ", "q"}};
    static const char *const LAB[][2] = {
        {"\t", "Tab"}, {"v", "v"},        {"[]", "[ ]"}, {",.<>", ", ."}, {"f", "f"}, {"ik", "i k"},
        {"jl", "j l"}, {"\r\n", "Enter"}, {"p", "p"},    {"a", "a"},      {"d", "d"}, {"u\022", "u Ctrl-R"},
        {"s", "s"},    {"+-=_", "+ -"},   {"0", "0"},    {"o", "o"},      {"t", "t"}, {"n\b", "n Backspace"},
        {"/", "/"},    {"12", "1 2"},     {"g", "g"},    {"c", "c"},      {"h", "h"}, {"r", "r"},
        {"xy", "x y"}, {"?", "?"},        {"q", "q"}};
    for (size_t i = 0; i < COUNT_OF(VIEWER); i++)
        for (const char *key = VIEWER[i][0]; *key; key++)
            assert_string_equal(label_of(&VIEWER_MODE, (KeyCode)*key), VIEWER[i][1]);
    for (size_t i = 0; i < COUNT_OF(LAB); i++)
        for (const char *key = LAB[i][0]; *key; key++)
            assert_string_equal(label_of(&LAB_MODE, (KeyCode)*key), LAB[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(commands_end_as_they_did),
        cmocka_unit_test(every_option_takes_the_values_that_it_did),
        cmocka_unit_test(json_keeps_its_keys),
        cmocka_unit_test(the_built_in_scenes_are_still_there),
        cmocka_unit_test(no_new_binding_takes_an_old_key),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
