/* A model in the studio, through the real program. */
#include "support/check.h"
#include "support/export.h"
#include "support/pty.h"
#include "support/scratch.h"

#define PYRAMID "v -1 0 -1\nv 1 0 -1\nv 1 0 1\nv -1 0 1\nv 0 2 0\nf 1 2 3 4\nf 1 2 5\nf 2 3 5\nf 3 4 5\nf 4 1 5\n"

/* The share of points that differ visibly between two renders. */
static double difference(const char *first, const char *second) {
    const Outcome outcome = shell("r='raytty render --pixels 64x48'; $r %s -o a.pfm && $r %s -o b.pfm", first, second);
    CHECK(outcome.status == 0, "%s", outcome.err);
    const FileData files[2] = {read_all("a.pfm"), read_all("b.pfm")};
    enum { VALUES = 64 * 48 * 3 };
    static float values[2][VALUES];
    for (int i = 0; i < 2; i++)
        memcpy(values[i], files[i].bytes + files[i].size - sizeof values[i], sizeof values[i]);
    int changed = 0;
    for (int i = 0; i < VALUES; i++)
        changed += fabsf(values[0][i] - values[1][i]) > 0.03F;
    return (double)changed / VALUES;
}

TEST(units_place_winding_and_strays_do_not_change_the_picture) {
    write_text("plain.obj", PYRAMID);
    shell(
        "awk '/^v/ { printf \"v %%.4f %%.4f %%.4f\\n\", $2 / 100 + 5e6, $3 / 100, $4 / 100 - 4e5; next } 1' plain.obj >far.obj;"
        "awk '/^f/ && NR %% 2 { print \"f\", $3, $2, $4; next } 1' plain.obj >wound.obj;"
        "awk '/^v/ { print \"v\", $2, -$4, $3; next } 1' plain.obj >lying.obj");
    write_text("stray.obj", PYRAMID "v 90 90 0\nv 90.01 90 0\nv 90 90.01 0\nv -500 0 0\nf 6 7 8\nf 1 1 2\n");
    assert_near(difference("plain.obj", "far.obj"), 0, 0.005);
    assert_near(difference("plain.obj", "wound.obj"), 0, 0.005);
    assert_near(difference("plain.obj", "stray.obj"), 0, 0.02);
    assert_near(difference("plain.obj", "lying.obj --up z"), 0, 0.02);
    assert_near(difference("plain.obj", "lying.obj"), 0, 0.02);
    assert_true(difference("plain.obj", "lying.obj --up y") > 0.05);
    assert_true(difference("plain.obj", "plain.obj --look normals") > 0.05);
}

TEST(info_counts_what_the_file_has_and_what_is_drawn) {
    write_text("a.obj", "o \"big\"\033[2J\n" PYRAMID "o speck\nv 3 0 0\nv 3.01 0 0\nv 3 0.01 0\nf 6 7 8\nf 1 1 2\n");
    const char *json = shell("raytty info --json a.obj").out;
    assert_near(json_number(json, "triangles"), 8, 0);
    assert_near(json_number(json, "parts"), 2, 0);
    assert_near(json_number(json, "planes"), 0, 0);
    assert_contains(json, "\\\"big\\\"");
    assert_null(strchr(json, '\033'));
    assert_null(strchr(shell("raytty info a.obj").out, '\033'));
    const double kept = json_number(shell("raytty info --json --drop-islands 1 a.obj").out, "triangles_drawn");
    assert_near(kept, json_number(json, "triangles_drawn") - 1, 0);
}

TEST(keys_step_through_files_looks_and_up_axes) {
    write_text("one.obj", PYRAMID);
    write_text("bad.ply", "ply\n");
    write_text("two.off", "OFF 3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n");
    Pty *pty = pty_start(80, 20, "exec raytty one.obj bad.ply two.off");
    pty_await_text(pty, "one.obj");
    pty_type(pty, "l");
    pty_await_text(pty, "look: clay");
    pty_type(pty, "j");
    pty_await_text(pty, "up: z");
    pty_type(pty, "\033[<0;40;10M\033[<0;40;10m\033[<0;40;10M\033[<0;40;10m");
    pty_await_text(pty, "pivot set");
    pty_type(pty, "n");
    pty_await_text(pty, "expected end_header");
    const uint32_t second = pty_picture_after(pty, "n", "3 of 3: two.off");
    assert_int_not_equal(pty_picture_after(pty, "\177\177", "1 of 3: one.obj"), second);
    pty_type(pty, "q");
    assert_int_equal(pty_await_end(pty), 0);
    pty_assert_restored(pty);
    pty_close(pty);
}

/* A helper that never answers stands in for a long load. */
TEST(a_long_load_shows_progress_and_can_be_cancelled) {
    write_text("slow.fbx", "FBX");
    write_text("raytty-assimp", "#!/bin/sh\nexec sleep 60\n");
    shell("chmod +x raytty-assimp; cp '%s' beside", RAYTTY_PROGRAM);
    Pty *pty = pty_start(80, 20, "exec ./beside slow.fbx");
    pty_await_text(pty, "Esc cancels");
    pty_type(pty, "\033");
    assert_int_equal(pty_await_end(pty), 0);
    pty_assert_restored(pty);
    pty_close(pty);
    write_text("raytty-assimp", "#!/bin/sh\nkill -SEGV $$\n");
    const Outcome crash = shell("./beside info slow.fbx");
    assert_int_equal(crash.status, 1);
    assert_contains(crash.err, "slow.fbx: Assimp crashed");
}

TEST(quitting_does_not_wait_for_a_helper_that_a_key_started) {
    write_text("slow.fbx", "FBX");
    write_text("raytty-assimp", "#!/bin/sh\nexec sleep 60\n");
    shell("chmod +x raytty-assimp; cp '%s' beside", RAYTTY_PROGRAM);
    Pty *pty = pty_start(80, 20, "exec ./beside court slow.fbx");
    pty_await_frames(pty, 1);
    pty_type(pty, "n");
    pty_await_text(pty, "Esc cancels");
    pty_type(pty, "q");
    assert_int_equal(pty_await_end(pty), 0);
    pty_close(pty);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quitting_does_not_wait_for_a_helper_that_a_key_started),
        cmocka_unit_test(units_place_winding_and_strays_do_not_change_the_picture),
        cmocka_unit_test(info_counts_what_the_file_has_and_what_is_drawn),
        cmocka_unit_test(keys_step_through_files_looks_and_up_axes),
        cmocka_unit_test(a_long_load_shows_progress_and_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
