/* The real program, without a terminal. */
#include "cli/options.h"
#include "scene/words.h"
#include "support/check.h"
#include "support/emulator.h"
#include "support/scratch.h"
#include "ui/live.h"

#define SMALL "--size 24x8"

static char event[1 << 20];

TEST(exit_statuses_tell_usage_from_failure) {
    static const struct {
        const char *arguments;
        int status;
        const char *says;
    } CASES[] = {{"--version", 0, "raytty 0."},
                 {"render --help", 0, "--threshold"},
                 {"scenes", 0, "\nmirrors "},
                 {"--colour 8", 2, "did you mean '--color'"},
                 {"--color 7", 2, "auto|truecolor|256|16|8|mono"},
                 {"--fps", 2, "needs a value"},
                 {"--fps nan", 2, "takes a number"},
                 {"--threads 1.5", 2, "whole number"},
                 {"--size 0x4", 2, "COLUMNSxROWS"},
                 {"--bandwidth 2X", 2, "900k"},
                 {"render", 2, "needs a scene"},
                 {"render court --pixels 16384x16384 -o a.pfm", 2, "past the limit"},
                 {"render court --samples 4", 2, "--sampler full"},
                 {"render court -o a.jpg", 2, ".png, .pfm"},
                 {"render court --frames 2 -o a.pfm", 2, "%04d"},
                 {"draw court", 2, "one scene"},
                 {"rendr court", 2, "unknown command 'rendr'; did you mean 'render'?"},
                 {"--light bakd", 2, "did you mean 'baked'?"},
                 {"render teapot", 1, "no such file or built-in scene\n"},
                 {"render cort", 1, "did you mean 'court'"},
                 {"info missing.obj", 1, "missing.obj: No such file"},
                 {"info /tmp", 1, "is a directory"},
                 {"render court " SMALL " -o no/such/a.ans", 1, "no/such/a.ans: No such file"},
                 {"render court " SMALL " >/dev/full", 1, "No space left"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const Outcome outcome = shell("raytty %s", CASES[i].arguments);
        CHECK(outcome.status == CASES[i].status, "%s: status %d, %s", CASES[i].arguments, outcome.status, outcome.err);
        assert_contains(outcome.status ? outcome.err : outcome.out, CASES[i].says);
    }
}

TEST(without_a_terminal_the_live_view_prints_one_frame) {
    const Outcome outcome = shell("raytty");
    assert_int_equal(outcome.status, 0);
    assert_int_equal(count_of_text(outcome.out, "\033[m\n"), 24);
    assert_null(strchr(shell("NO_COLOR=1 raytty mirrors " SMALL).out, '\033'));
}

TEST(a_pfm_is_linear_and_runs_from_the_bottom) {
    write_text(
        "a.scene",
        "\xEF\xBB\xBF"
        "camera { position 0 0 1 look_at 0 0 0 } material m { color 0 emit 4 2 0.5 } quad { corner -9 0 0 u 18 0 0 v 0 9 0 material m }");
    assert_int_equal(shell("raytty render a.scene --pixels 1x2 -o A.PFM").status, 0);
    const FileData file = read_all("A.PFM");
    assert_int_equal(file.size, 12 + 6 * sizeof(float));
    assert_memory_equal(file.bytes, "PF\n1 2\n-1.0\n", 12);
    float values[6];
    memcpy(values, file.bytes + 12, sizeof values);
    for (int i = 0; i < 6; i++)
        assert_near(values[i], i < 3 ? 0 : i == 3 ? 4 : i == 4 ? 2 : 0.5, 1e-5);
}

TEST(a_png_comes_back_as_the_colour_that_was_written) {
    write_text("a.scene", "sky { color \"#4080c0\" }");
    write_text("b.scene",
               "sky { color 1 } material m { texture image { file a.png } } plane { normal 0 0 1 material m }");
    const Outcome outcome = shell("raytty render a.scene --pixels 4x4 -o a.png && raytty render b.scene --size 1x1");
#ifdef HAVE_STB
    assert_string_equal(outcome.out, "\033[48;2;64;128;192m \033[m\n");
#else
    assert_contains(outcome.err, "libstb-dev");
#endif
}

TEST(a_frame_depends_on_its_number_and_not_on_threads_or_history) {
    static const char *const CHOICES[] = {"", "--rays 0.1", "--rays 0.2 --sampler grid --color 256",
                                          "--threshold 2 --pattern random --overlay --glyphs ascii"};
    for (size_t i = 0; i < COUNT_OF(CHOICES); i++)
        assert_int_equal(
            shell("r='raytty render mirrors --tour --fps 1 --size 36x10 %s'; $r --threads 1 --frames 3 -o a%%02d.ans &&"
                  "$r --threads 5 --start 2 -o b%%d.ans && cmp a02.ans b2.ans && ! cmp a01.ans a02.ans",
                  CHOICES[i])
                .status,
            0);
    assert_int_equal(shell("r='raytty render court --tour --rays 0.1 --frames 6 --size 40x12 --bandwidth 200k';"
                           "$r --threads 1 -o a.cast && $r --threads 4 -o b.cast && cmp a.cast b.cast")
                         .status,
                     0);
}

TEST(a_failed_write_leaves_the_old_file) {
    write_text("kept.pfm", "PF\nprecious");
    const Outcome outcome = shell("ulimit -f 1; raytty render court --pixels 64x64 -o kept.pfm");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "kept.pfm: File too large");
    assert_string_equal(shell("cat kept.pfm*").out, "PF\nprecious");
}

TEST(names_from_users_stay_text) {
    write_text("a\033]0;x\007\"\\.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    assert_contains(shell("raytty info --json a*x*.obj").out,
                    "{\"scene\": \"a?]0;x?\\\"\\\\.obj\", \"dimensions\": 3, \"triangles\": 1, \"points\": 0,");
    assert_contains(shell("raytty render a*x*.obj " SMALL " -o n.cast && cat n.cast").out,
                    "\"title\": \"a?]0;x?\\\"\\\\.obj\"");
    write_text("bad.scene", "\n  \033[2Jsphere {}");
    assert_contains(shell("raytty info bad.scene").err, "bad.scene:2:3: unknown word '?[2Jsphere'");
}

TEST(a_model_of_any_size_anywhere_is_framed_and_lit) {
    static const double PLACES[][2] = {{1, 0}, {1e-5, 0}, {3e5, -1e6}, {2, 5.4e6}};
    for (size_t i = 0; i < COUNT_OF(PLACES); i++) {
        const double low = PLACES[i][1];
        const double high = low + PLACES[i][0];
        char text[512];
        snprintf(text, sizeof text, "v %.9g %.9g 0\nv %.9g %.9g 0\nv %.9g %.9g 0\nv %.9g %.9g 0\nf 1 2 3 4\n", low, low,
                 high, low, high, high, low, high);
        write_text("m.obj", text);
        const char *lines = shell("raytty render m.obj --size 40x12 -o m.txt && cat m.txt").out;
        for (int row = 3; row < 9; row++)
            CHECK(lines[row * 41 + 20] != ' ' && lines[row * 41 + 2] == ' ', "%s", lines);
    }
}

TEST(a_cast_keeps_time_starts_whole_and_keeps_to_its_bandwidth) {
    assert_int_equal(
        shell(
            "r='raytty render court --tour --size 50x16 --rays 0.2 --fps 20'; $r --frames 24 --bandwidth 160k -o a.cast && $r -o first.ans")
            .status,
        0);
    const char *cursor = read_all("a.cast").bytes;
    assert_contains(cursor, "{\"version\": 2, \"width\": 50, \"height\": 16");
    static Emulator played;
    static Emulator printed;
    emulator_open(&played, 50, 16);
    emulator_open(&printed, 50, 17);
    emulator_feed(&printed, span_of(shell("sed 's/$/\\r/' first.ans").out));
    double time_s = 0;
    char code = 0;
    Span data;
    size_t bytes = 0;
    for (int frame = 0; frame < 24; frame++) {
        assert_true(cast_next_event(&cursor, &time_s, &code, event, &data));
        assert_near(time_s, frame / 20.0, 1e-6);
        assert_string_equal(event + data.length - 8, "\033[?2026l");
        bytes += frame >= 4 ? data.length : 0;
        emulator_feed(&played, data);
        for (int i = 0; frame == 0 && i < 50 * 16; i++)
            assert_true(
                cell_looks_same(emulator_cell(&played, i % 50, i / 50), emulator_cell(&printed, i % 50, i / 50)));
    }
    assert_near((double)bytes, 20000, 1000);
    assert_true(cast_next_event(&cursor, &time_s, &code, event, &data) && !*cursor);
    assert_contains(event, "\033[?25h");
    emulator_close(&played);
    emulator_close(&printed);
}

TEST(a_cast_keeps_to_the_upload_limit_by_default) {
    assert_int_equal(shell("raytty render mirrors --tour --rays 0.03 --frames 30 -o a.cast").status, 0);
    const char *after_first = strchr(strchr(read_all("a.cast").bytes, '\n') + 1, '\n');
    assert_in_range(strlen(after_first) * 900 / 29, 6000000, 7800000);
}

TEST(bench_reports_the_work_and_its_error) {
    const char *fixed = shell("raytty bench --json court --size 40x16 --rays 0.1 --frames 3 --stats stats.json").out;
    assert_near(json_number(fixed, "rays_per_frame"), 2048, 0);
    assert_true(json_number(fixed, "fps") > 0 && json_number(fixed, "delta_e") > 1);
    assert_int_equal(count_of_text(read_all("stats.json").bytes, "\"rays\": 2048, \"regions\": "), 3);
    assert_near(json_number(shell("raytty bench --json court --pixels 32x20 --sampler full --frames 2").out, "delta_e"),
                0, 0);
}

TEST(the_manuals_name_every_option_key_and_word) {
    const char *page = shell("sed 's/\\\\&//g' " RAYTTY_ROOT "/man/raytty.1").out;
    char entry[64];
    for (const OptionSpec *spec = OPTION_SPECS; spec->name; spec++) {
        snprintf(entry, sizeof entry, "Fl %s", spec->name + 1);
        assert_contains(page, entry);
        for (const char *const *choice = spec->choices; choice && *choice; choice++)
            assert_contains(page, *choice);
    }
    for (const LiveBinding *binding = LIVE_BINDINGS; binding->act; binding++) {
        snprintf(entry, sizeof entry, ".It Ic %s\n", binding->keys.label);
        assert_contains(page, entry);
    }
    page = shell("sed 's/\\\\&//g' " RAYTTY_ROOT "/man/*").out;
    for (const ModeType *const *mode = MODES; *mode; mode++)
        for (const ModeBinding *binding = (*mode)->bindings; binding->act; binding++) {
            snprintf(entry, sizeof entry, ".It Ic %s\n", binding->keys.label);
            assert_contains(page, entry);
        }
    page = shell("cd " RAYTTY_ROOT "/man; cat raytty-scene.5 raytty-optics.7").out;
    for (int word = 1; word < WORD_COUNT; word++) {
        snprintf(entry, sizeof entry, "Ic %s ", WORDS[word].name);
        const bool has_more = strstr(page, entry);
        entry[strlen(entry) - 1] = '\n';
        CHECK(has_more || strstr(page, entry), "no manual has %s", WORDS[word].name);
    }
    assert_int_equal(shell("sed -n '/^.Sh EXAMPLES/,/^.Ed/{/^\\./!p}' " RAYTTY_ROOT
                           "/man/raytty-optics.7 >e.scene && raytty info e.scene | grep 'solids  *2'")
                         .status,
                     0);
    assert_int_equal(shell("sed -n '/^.Sh EXAMPLES/,/^.Ed/{/^\\./!p}' " RAYTTY_ROOT
                           "/man/raytty-scene.5 >e.scene && raytty info e.scene | grep 'spheres  *[1-9]'")
                         .status,
                     0);
}

TEST(a_cache_that_cannot_be_made_and_a_lack_of_memory_name_their_causes) {
    write_text("dark.scene", "quad {}");
    const Outcome bake = shell("XDG_CACHE_HOME=$PWD/dark.scene/cache raytty bake dark.scene --bake-quality draft");
    assert_int_equal(bake.status, 1);
    assert_contains(bake.err, "dark.scene/cache: Not a directory");
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) /* which reserve terabytes */
    const Outcome render = shell("ulimit -v 250000; raytty render court --threads 1 --pixels 5000x5000 -o big.pfm");
    assert_int_equal(render.status, 1);
    assert_contains(render.err, "out of memory: ulimit -v allows 256 MB");
#endif
}

TEST(each_command_has_help_of_its_own) {
    const char *all = shell("raytty --help").out;
    for (const OptionSpec *spec = OPTION_SPECS; spec->name; spec++)
        assert_contains(all, spec->name);
    assert_contains(all, "\nLight:\n  --light");
    const char *render = shell("raytty render --help").out;
    assert_true(strstr(render, "--output") && strstr(render, "--rays") && !strstr(render, "--kiosk") &&
                !strstr(render, "--json"));
    const char *info = shell("raytty help info").out;
    assert_true(strstr(info, "--json") && !strstr(info, "--rays") && !strstr(info, "raytty render"));
    const char *check = shell("raytty check --help").out;
    assert_true(strstr(check, "--threads") && !strstr(check, "--bandwidth") && !strstr(check, "--look"));
}

TEST(the_help_fits_in_80_columns) {
    assert_string_equal(shell("raytty --help | awk 'length > 80'").out, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exit_statuses_tell_usage_from_failure),
        cmocka_unit_test(without_a_terminal_the_live_view_prints_one_frame),
        cmocka_unit_test(a_pfm_is_linear_and_runs_from_the_bottom),
        cmocka_unit_test(a_png_comes_back_as_the_colour_that_was_written),
        cmocka_unit_test(a_frame_depends_on_its_number_and_not_on_threads_or_history),
        cmocka_unit_test(a_failed_write_leaves_the_old_file),
        cmocka_unit_test(names_from_users_stay_text),
        cmocka_unit_test(a_model_of_any_size_anywhere_is_framed_and_lit),
        cmocka_unit_test(a_cast_keeps_time_starts_whole_and_keeps_to_its_bandwidth),
        cmocka_unit_test(a_cast_keeps_to_the_upload_limit_by_default),
        cmocka_unit_test(bench_reports_the_work_and_its_error),
        cmocka_unit_test(the_manuals_name_every_option_key_and_word),
        cmocka_unit_test(a_cache_that_cannot_be_made_and_a_lack_of_memory_name_their_causes),
        cmocka_unit_test(each_command_has_help_of_its_own),
        cmocka_unit_test(the_help_fits_in_80_columns),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
