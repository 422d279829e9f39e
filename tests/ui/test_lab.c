/* The optics lab's editor on a pseudo-terminal. At 80x24, a cell is 0.05 wide and 0.1 high. */
#include <limits.h>
#include <signal.h>

#include "support/check.h"
#include "support/pty.h"
#include "support/scratch.h"

#define SCENE                                                                                                          \
    "optics { rays 2000 }\nemitter laser { position -1.5 0 }\nbox { center 0 0  width 0.5  height 0.5 } # mine\n"
#define PRESS(column, row) "\033[<0;" #column ";" #row "M"
#define DRAG(column, row) "\033[<32;" #column ";" #row "M"
#define RELEASE(column, row) "\033[<0;" #column ";" #row "m"
#define CLICK(column, row) PRESS(column, row) RELEASE(column, row)

static Pty *start(const char *command) {
    shell("rm -rf *.scene");
    write_text("a.scene", SCENE);
    Pty *pty = pty_start(80, 24, command);
    pty_await_text(pty, "duplicate");
    return pty;
}

static void type_and_see(Pty *pty, const char *keys, const char *text) {
    pty_type(pty, keys);
    pty_await_text(pty, text);
}

static void end_with(Pty *pty, const char *keys) {
    pty_type(pty, keys);
    assert_int_equal(pty_await_end(pty), 0);
    pty_assert_restored(pty);
    pty_close(pty);
}

TEST(the_mouse_moves_turns_edits_adds_and_saves) {
    Pty *pty = start("exec raytty a.scene");
    type_and_see(pty, PRESS(41, 12) DRAG(38, 11) DRAG(31, 9) RELEASE(31, 9), "-0.5>");
    type_and_see(pty, "\033[<2;41;10M\033[<34;30;3M\033[<2;30;3m", "edited");
    type_and_see(pty, CLICK(27, 1), "angle      <           0>");
    pty_type(pty, CLICK(10, 1) CLICK(27, 1) CLICK(2, 1)); /* duplicate, undo, add */
    type_and_see(pty, CLICK(60, 8), "water");
    type_and_see(pty, CLICK(79, 6), "quartz");
    type_and_see(pty, CLICK(56, 1), "saved a.scene");
    end_with(pty, "q");
    assert_string_equal(
        read_all("a.scene").bytes,
        "optics { rays 2000 }\nemitter laser { position -1.5 0 }\n"
        "box { center -0.5 0.3  width 0.5  height 0.5  ior 1.5 } # mine\ncircle { center 0 0  radius 0.3  glass quartz }\n");
}

TEST(the_keyboard_alone_does_the_same) {
    Pty *pty = start("exec raytty a.scene");
    type_and_see(pty, "\t\t\033[C\033[A[[kkk\r0.75\r", "0.75>");
    type_and_see(pty, "\r-3\r", "'width' goes from");
    type_and_see(pty, "am\r\033[3~\033[Z\033[Z\033[3~u\022s", "saved a.scene");
    end_with(pty, "q");
    assert_string_equal(
        read_all("a.scene").bytes,
        "optics { rays 2000 }\nbox { center 0.04 0.04  angle 4  width 0.75  height 0.5  ior 1.5 } # mine\n");
}

/* The catalogue's lens has faces of radius 1, is 0.2 thick, and is of BK7, so its focus is 0.9334 behind its back. */
TEST(a_class_measures_a_focal_length_from_an_empty_bench) {
    Pty *pty = start("exec raytty lab");
    pty_await_text(pty, "The bench is empty");
    type_and_see(pty, "e", "the scene has no detector");
    type_and_see(pty, "a\r", "f = 1.002");
    type_and_see(pty, "abbb\r\r-1.5\r", "-1.5>");
    type_and_see(pty, "ad\r\033[C\033[C\033[C\033[C\033[C", "0.5>");
    type_and_see(pty, PRESS(51, 10) DRAG(55, 10) DRAG(61, 10) RELEASE(61, 10), "1.0334>");
    type_and_see(pty, "e", "saved lab-detector-1.csv");
    type_and_see(pty, "ar\rv\033[C\033[C", "0.8>");
    end_with(pty, "qs");
    const char *info = shell("raytty info --json lab-edited-1.scene").out;
    assert_contains(info, "\"ruler_lengths\": [0.8]");
    assert_near(strtod(strstr(info, "detector_centers") + strlen("detector_centers\": ["), NULL), 0.4, 1e-3);
    assert_int_equal(shell("raytty render lab-edited-1.scene -o b.csv && cmp b.csv lab-detector-1.csv").status, 0);
    assert_contains(shell("raytty render court -o c.csv").err, "only a scene of the optics lab");
}

TEST(quitting_with_edits_asks_first) {
    Pty *pty = start("exec raytty a.scene");
    type_and_see(pty, "\t[qq", "Save the edits first?");
    end_with(pty, "d");
    assert_string_equal(shell("cat *.scene").out, SCENE);
    end_with(start("exec raytty a.scene"), "\t[qs");
    assert_contains(read_all("a.scene").bytes, "angle 2");
    end_with(start("exec raytty a.scene"), "\t[uq");
    end_with(start("exec raytty prism"), "\t[qs");
    assert_int_equal(shell("raytty info prism-edited-1.scene").status, 0);
}

TEST(a_dropped_connection_leaves_the_edits_in_a_file) {
    Pty *pty = start("exec raytty a.scene");
    type_and_see(pty, "\t[", "edited");
    kill(pty->child, SIGHUP);
    assert_int_equal(pty_await_end(pty), 128 + SIGHUP);
    pty_close(pty);
    assert_string_equal(read_all("a.scene").bytes, SCENE);
    assert_contains(read_all("a-recovered-1.scene").bytes, "angle 2");
    pty = pty_start(80, 24, "exec raytty a.scene");
    pty_await_text(pty, "are in a-recovered-1.scene");
    end_with(pty, "q");
}

TEST(a_failed_save_keeps_the_edits_and_the_old_file) {
    Pty *pty = start("ulimit -f 0; TMPDIR=none exec raytty a.scene"); /* ThreadSanitizer would write a file there */
    type_and_see(pty, "\t[qs", "not saved");
    assert_string_equal(shell("cat a.scene*").out, SCENE);
    type_and_see(pty, "q", "Save the edits first?");
    end_with(pty, "d");
}

TEST(a_file_that_changes_under_edits_is_not_overwritten) {
    Pty *pty = start("exec raytty a.scene");
    type_and_see(pty, "\t[", "edited");
    write_text("a.scene", "optics {}\n");
    pty_await_text(pty, "has changed on disk");
    end_with(pty, "qs");
    assert_string_equal(read_all("a.scene").bytes, "optics {}\n");
    assert_contains(read_all("a-edited-1.scene").bytes, "angle 2");
}

TEST(a_still_picture_converges_and_falls_silent) {
    Pty *pty = start("exec raytty a.scene");
    pty_await_still(pty);
    assert_int_equal(pty_pump(pty, 0.3), 0);
    end_with(pty, "q");
}

TEST(render_gives_the_same_bytes_on_any_number_of_threads) {
    assert_int_equal(
        shell(
            "for n in 1 3; do raytty render splitter --pixels 60x40 --sampler full --samples 9 --threads $n -o $n.pfm; done; cmp 1.pfm 3.pfm")
            .status,
        0);
}

TEST(a_scene_that_fails_to_load_does_not_turn_saving_into_a_copy) {
    write_text("bad.obj", "f 1 2 3");
    Pty *pty = start("exec raytty a.scene bad.obj");
    type_and_see(pty, "/\033[B\r", "bad.obj:1");
    type_and_see(pty, "\t\033[As", "saved a.scene");
    end_with(pty, "q");
}

TEST(backspace_goes_to_the_previous_scene_as_the_help_says) {
    Pty *pty = start("exec raytty a.scene court");
    type_and_see(pty, "\t\177", "2 of 2: court");
    type_and_see(pty, "n", "duplicate");
    type_and_see(pty, "\t\004\023", "saved a.scene");
    end_with(pty, "q");
    assert_null(strstr(read_all("a.scene").bytes, "laser"));
}

/* A path too long to take a suffix stands for a folder that cannot be written, which root would write all the same. */
TEST(edits_rescued_to_another_folder_are_named_then_and_at_the_next_start) {
    shell("rm -rf *.scene; mkdir -p disk; echo 'optics { rays 2000 } box {}' >disk/b.scene");
    char command[4200];
    int length = snprintf(command, sizeof command, "exec raytty disk");
    while (length < (int)strlen("exec raytty ") + PATH_MAX - 14)
        length += snprintf(command + length, 3, "/.");
    snprintf(command + length, 10, "/b.scene");
    Pty *pty = pty_start(80, 24, command);
    pty_await_text(pty, "duplicate");
    type_and_see(pty, "\t[", "edited");
    kill(pty->child, SIGTERM);
    pty_await_text(pty, "the edits are in ./b-recovered-1.scene");
    pty_await_end(pty);
    pty_close(pty);
    pty = pty_start(80, 24, "exec raytty disk/b.scene");
    pty_await_text(pty, "are in ./b-recovered-1.scene");
    end_with(pty, "q");
}

TEST(ctrl_z_on_a_stalled_terminal_keeps_the_edits_and_the_program) {
    Pty *pty = start("set -m; raytty a.scene; echo in the shell; read line; fg >/dev/null");
    type_and_see(pty, "\t[", "edited");
    tcflow(pty->slave, TCOOFF);
    pty_type(pty, "\032");
    pty_pump(pty, 4.5); /* longer than the program waits for a terminal when it ends */
    assert_contains(read_all("a-recovered-1.scene").bytes, "angle 2");
    tcflow(pty->slave, TCOON);
    pty_await_text(pty, "in the shell");
    type_and_see(pty, "\n", "edited");
    end_with(pty, "qs");
    assert_string_equal(shell("ls *.scene").out, "a.scene\n");
    assert_contains(read_all("a.scene").bytes, "angle 2");
}

TEST(a_label_stays_whole_at_either_edge_of_the_screen) {
    write_text("edges.scene", "optics { center 0 0  width 4 }\nruler { from -1.98 -0.5  to -1.98 0.25 }\n"
                              "ruler { from 1.98 -0.5  to 1.98 0.125 }\n");
    Pty *pty = pty_start(80, 24, "exec raytty edges.scene");
    pty_await_text(pty, "0.75 at 90.0 deg");
    pty_await_text(pty, "0.625 at 90.0 deg");
    end_with(pty, "q");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_mouse_moves_turns_edits_adds_and_saves),
        cmocka_unit_test(the_keyboard_alone_does_the_same),
        cmocka_unit_test(a_class_measures_a_focal_length_from_an_empty_bench),
        cmocka_unit_test(quitting_with_edits_asks_first),
        cmocka_unit_test(a_dropped_connection_leaves_the_edits_in_a_file),
        cmocka_unit_test(a_failed_save_keeps_the_edits_and_the_old_file),
        cmocka_unit_test(a_file_that_changes_under_edits_is_not_overwritten),
        cmocka_unit_test(a_still_picture_converges_and_falls_silent),
        cmocka_unit_test(render_gives_the_same_bytes_on_any_number_of_threads),
        cmocka_unit_test(a_scene_that_fails_to_load_does_not_turn_saving_into_a_copy),
        cmocka_unit_test(backspace_goes_to_the_previous_scene_as_the_help_says),
        cmocka_unit_test(edits_rescued_to_another_folder_are_named_then_and_at_the_next_start),
        cmocka_unit_test(ctrl_z_on_a_stalled_terminal_keeps_the_edits_and_the_program),
        cmocka_unit_test(a_label_stays_whole_at_either_edge_of_the_screen),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
