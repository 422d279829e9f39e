/* The viewer's tools, by keys and by mouse, through the real program. */
#include "support/check.h"
#include "support/obj_shapes.h"
#include "support/pty_steps.h"
#include "support/scratch.h"

static void write_boxes(const char *path, float knob_lift, unsigned missing_sides) {
    static ObjText obj;
    obj.length = 0;
    obj_add_line(&obj, "o base");
    obj_add_box(&obj, vec3(100, 0, 0), vec3(104, 2, 2), missing_sides, NO_SIDES);
    obj_add_line(&obj, "o it's a knob");
    obj_add_box(&obj, vec3(100, 3 + knob_lift, 0), vec3(101, 4 + knob_lift, 1), NO_SIDES, NO_SIDES);
    write_text(path, obj.text);
}

static Pty *start(const char *arguments) {
    char command[256];
    write_boxes("a.obj", 0, NO_SIDES);
    snprintf(command, sizeof command, "exec raytty --threads 1 --rays 0.02 --fill flat %s", arguments);
    Pty *pty = pty_start(80, 24, command);
    pty_await_still(pty);
    return pty;
}

static void click(const Pty *pty, int column, int row) {
    char bytes[64];
    snprintf(bytes, sizeof bytes, "\033[<0;%d;%dM\033[<0;%d;%dm", column + 1, row + 1, column + 1, row + 1);
    pty_type(pty, bytes);
}

static void click_on(Pty *pty, const char *text) {
    pty_await_text(pty, text);
    const char *screen = emulator_text(&pty->emulator);
    const int offset = (int)(strstr(screen, text) - screen);
    click(pty, offset % (pty->emulator.columns + 1), offset / (pty->emulator.columns + 1));
}

/* From the front in parallel, the model's 4 units of height take 24 / 1.12 rows, and a row is two columns. */
TEST(two_clicks_near_corners_give_the_distance_between_those_corners) {
    Pty *pty = start("a.obj");
    pty_type_for(pty, "73\r", "pick A");
    click(pty, 61, 11);
    pty_await_text(pty, "A 104, 2, 2  vertex  in base");
    click(pty, 29, 6);
    pty_await_text(pty, "B 101, 3, 1  vertex  in it's a knob");
    pty_await_text(pty, "distance 3.31662  dx -3  dy 1  dz -1");
    click_on(pty, "snap: on");
    pty_type_for(pty, "\033[D\033[A\r", "A 100.92667, 3.12, 1  in");
    pty_type_for(pty, "8", "4 x 4 x 2");
    pty_quit(pty);
    pty_close(pty);
}

TEST(the_section_moves_by_keys_and_by_its_slider) {
    Pty *pty = start("a.obj");
    pty_type_for(pty, "3|", "section z=1 ");
    pty_type_for(pty, "{{", "section z=0.9  area 9");
    pty_type_for(pty, "}}}}", "section z=1.1  area 8");
    pty_type_for(pty, "\\", "section -z=1.1");
    click_on(pty, "axis");
    pty_await_text(pty, "section x=102  area 4");
    pty_type_for(pty, "\033[<0;12;23M\033[<32;5;20M\033[<0;5;20m", "section x=100.6  area 5");
    pty_quit(pty);
    pty_close(pty);
}

TEST(the_command_line_gives_the_same_view_and_is_left_in_the_shell) {
    Pty *pty = start("a.obj");
    pty_type_for(pty, "76|", "section");
    pty_type_for(pty, "&\033[B ", "[ ] it's a knob");
    pty_type_for(pty, "%", "% height 0");
    pty_type_for(pty, "$", "printed when you quit");

    pty_quit(pty);
    const char *line = strstr(pty->output, "raytty a.obj --up y --camera ");
    for (const char *later = line; later; later = strstr(later + 1, "raytty a.obj --up y --camera "))
        line = later;
    CHECK(line, "no command line");
    assert_contains(line, "--color-by height --hide 'it'\\''s a knob'");
    const char *options = line + strlen("raytty ");
    const Outcome again = shell("raytty info --json --pick 0.5,0.5 %.*s", (int)strcspn(options, "\r\n"), options);
    const Outcome wanted =
        shell("raytty info --json --pick 0.5,0.5 a.obj --view iso --ortho --section %.*s --hide 'it*'",
              (int)strcspn(strstr(line, "--section ") + 10, " "), strstr(line, "--section ") + 10);
    assert_int_equal(again.status, 0);
    assert_string_equal(again.out, wanted.out);
    pty_close(pty);
}

TEST(hidden_parts_and_the_section_outlast_a_reload) {
    Pty *pty = start("a.obj --section z=0.5");
    pty_await_text(pty, "area 9");
    pty_type_for(pty, "&", "[x] base");
    click_on(pty, "[x] base");
    pty_await_text(pty, "area 1 ");
    write_boxes("a.obj", 1, NO_SIDES);
    pty_await_text(pty, "reloaded");
    pty_await_text(pty, "[ ] base");
    pty_type_for(pty, "\r", "area 8");
    pty_type_for(pty, "*", "area 9");
    pty_quit(pty);
    pty_close(pty);
}

TEST(a_command_is_found_by_a_word_and_the_faults_are_toured) {
    write_boxes("open.obj", 0, 3);
    Pty *pty = start("open.obj");
    click(pty, 5, 23);
    pty_type_for(pty, "xyzzy", "none has those words");
    pty_type_for(pty, "\025HOLE\r", "not watertight");
    pty_await_text(pty, "2 holes");
    pty_type_for(pty, "!", "1 of 2: hole of 4 edges at 100, 1, 1");
    click_on(pty, "! next");
    pty_await_text(pty, "2 of 2: hole of 4 edges at 104, 1, 1");
    pty_quit(pty);
    pty_close(pty);
}

TEST(a_key_flips_between_two_models_with_the_section_in_place) {
    write_boxes("b.obj", 0.25F, NO_SIDES);
    Pty *pty = start("a.obj --against b.obj --section y=3.1");
    pty_await_text(pty, "a.obj to b.obj");
    pty_await_text(pty, "max 0.25");
    pty_await_text(pty, "section y=3.1  area 1");
    pty_type_for(pty, "~", "b.obj to a.obj");
    assert_null(strstr(emulator_text(&pty->emulator), "area"));
    pty_type_for(pty, "%", "% height 0");
    pty_await_text(pty, "4.25");
    pty_type_for(pty, "~", "section y=3.1  area 1");
    pty_quit(pty);
    pty_close(pty);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_clicks_near_corners_give_the_distance_between_those_corners),
        cmocka_unit_test(the_section_moves_by_keys_and_by_its_slider),
        cmocka_unit_test(the_command_line_gives_the_same_view_and_is_left_in_the_shell),
        cmocka_unit_test(hidden_parts_and_the_section_outlast_a_reload),
        cmocka_unit_test(a_command_is_found_by_a_word_and_the_faults_are_toured),
        cmocka_unit_test(a_key_flips_between_two_models_with_the_section_in_place),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
