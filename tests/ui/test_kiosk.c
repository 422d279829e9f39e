/* What a visitor to --kiosk can and cannot do. test_peers.c has it behind a real sshd. */
#include "base/clock.h"
#include "support/check.h"
#include "support/export.h"
#include "support/pty.h"
#include "support/scratch.h"

static Pty *visit(int columns, const char *arguments) {
    char command[256];
    shell("rm -rf home; mkdir home");
    snprintf(command, sizeof command, "cd home; HOME=$PWD XDG_CACHE_HOME=$PWD exec raytty --kiosk %s", arguments);
    return pty_start(columns, 24, command);
}

static void assert_nothing_written(Pty *pty) {
    pty_await_end(pty);
    assert_string_equal(shell("ls -A home").out, "");
    pty_close(pty);
}

TEST(no_key_writes_a_file_or_stops_the_program) {
    Pty *pty = visit(80, "prism");
    pty_await_text(pty, "duplicate");
    pty_type(pty, "\t\033[Asrxy\032");
    pty_await_text(pty, "nothing can be saved");
    pty_type(pty, "n?");
    pty_await_text(pty, "these keys");
    pty_type(pty, "?/");
    pty_await_text(pty, "fans out");
    assert_null(strstr(emulator_text(&pty->emulator), "court"));
    pty_type(pty, "q");
    assert_nothing_written(pty);
}

TEST(a_bake_and_unsaved_edits_leave_no_file) {
    write_text("lamp.scene", "material m { emit 2 } quad { material m }");
    Pty *pty = visit(60, "--bake-quality draft ../lamp.scene prism");
    pty_await_text(pty, "lamp.scene  still");
    pty_type(pty, "n");
    pty_await_text(pty, "duplicate");
    pty_type(pty, "\t\033[A");
    pty_await_text(pty, "angle");
    pty_type(pty, "\003");
    assert_nothing_written(pty);
}

TEST(no_helper_is_started) {
    write_text("a.fbx", "FBX");
    Pty *pty = visit(100, "../a.fbx");
    pty_await_text(pty, "starts no other program");
    assert_int_equal(pty_await_end(pty), 1);
    pty_close(pty);
}

TEST(a_visit_ends_at_either_limit) {
    Pty *pty = visit(60, "--idle-limit 0.5");
    pty_await_text(pty, "no key was pressed");
    assert_int_equal(pty_await_end(pty), 0);
    pty_assert_restored(pty);
    pty_close(pty);
    pty = visit(60, "--tour --time-limit 0.5");
    pty_await_text(pty, "the time is up");
    assert_nothing_written(pty);
}

TEST(a_wide_window_is_capped) {
    Pty *pty = visit(260, "--rays 0.02");
    pty_await_text(pty, "q quit");
    const char *text = emulator_text(&pty->emulator);
    assert_in_range((strstr(text, "q quit") - text) % 261, 190, 199);
    pty_close(pty);
}

TEST(it_offers_nothing_but_the_live_view) {
    assert_int_equal(shell("raytty --kiosk --record a.cast").status, 2);
    assert_int_equal(shell("raytty render court --kiosk").status, 2);
    const Outcome piped = shell("raytty --kiosk 2>&1 | cat");
    assert_contains(piped.out, "needs a terminal");
}

TEST(a_full_kiosk_turns_visitors_away_until_one_has_left) {
    static const char COMMAND[] = "exec raytty --kiosk --max-visitors 2 $PWD/ball.scene";
    write_text("ball.scene", "sphere {}");
    Pty *inside[2];
    for (int i = 0; i < 2; i++)
        pty_await_text(inside[i] = pty_start(60, 8, COMMAND), "q quit");
    Pty *late = pty_start(120, 8, COMMAND);
    assert_int_equal(pty_await_end(late), 1);
    assert_contains(late->output, "please try again");
    pty_close(late);
    pty_close(inside[0]); /* by SIGKILL, which leaves it no chance to tidy up */
    pty_await_text(inside[0] = pty_start(60, 8, COMMAND), "q quit");
    pty_close(inside[0]);
    pty_close(inside[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_key_writes_a_file_or_stops_the_program),
        cmocka_unit_test(a_bake_and_unsaved_edits_leave_no_file),
        cmocka_unit_test(no_helper_is_started),
        cmocka_unit_test(a_visit_ends_at_either_limit),
        cmocka_unit_test(a_wide_window_is_capped),
        cmocka_unit_test(it_offers_nothing_but_the_live_view),
        cmocka_unit_test(a_full_kiosk_turns_visitors_away_until_one_has_left),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
