/* A folder of models, through the real program. */
#include "content/folder.h"
#include "support/check.h"
#include "support/pty_steps.h"
#include "support/scratch.h"

#define WEDGE "v 0 0 0\nv 3 0 0\nv 0 2 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n"

TEST(names_are_in_the_order_in_which_people_count) {
    static const char *const NAMES[] = {"0",      "00",   "a",    "B",     "b",     "run",     "run.1", "run0",
                                        "run002", "run2", "run9", "run9a", "run10", "run10/1", "runs"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        for (size_t k = 0; k < COUNT_OF(NAMES); k++) {
            const int order = folder_path_order(NAMES[i], NAMES[k]);
            CHECK((order < 0) == (i < k) && (order > 0) == (i > k), "%s and %s", NAMES[i], NAMES[k]);
        }
}

TEST(a_bad_file_gives_its_reason_and_files_come_and_go) {
    shell("mkdir -p runs/deep runs/.git && ln -s .. runs/deep/loop && mkfifo runs/pipe.ply");
    write_text("runs/bad.ply", "ply\n");
    write_text("runs/deep/good.obj", WEDGE);
    write_text("runs/.git/hidden.obj", WEDGE);
    write_text("runs/notes.txt", "not a model");
    Pty *pty = pty_start(80, 24, "exec raytty runs");
    pty_await_text(pty, "2 files in runs");
    pty_await_text(pty, "end_header");
    pty_type_for(pty, "\033[C", "deep/good.obj  4 triangles, 3 x 2 x 1");
    write_text("runs/a.obj", WEDGE);
    pty_await_text(pty, "3: deep/good.obj");
    write_text("runs/deep/good.obj", WEDGE "f 1 2 3\n");
    pty_await_text(pty, "5 triangles");
    shell("rm runs/deep/good.obj");
    pty_await_text(pty, "2: bad.ply");
    pty_type_for(pty, "\r\033[D", "1: a.obj");
    pty_quit(pty);
    pty_close(pty);
    assert_contains(shell("raytty render runs").err, "is a directory");
}

TEST(the_filter_narrows_the_grid_and_each_file_keeps_its_axis_and_view) {
    write_text("wedge.obj", WEDGE);
    shell("mkdir many; for i in $(seq 30); do cp wedge.obj many/part$i.obj; done");
    Pty *pty = pty_start(80, 24, "exec raytty --up y --rays 0.02 --fill flat many/");
    pty_await_text(pty, "30 files");
    pty_type_for(pty, "\033[6~\033[6~", "25: part25.obj");
    pty_type_for(pty, "/PART 3\r", "4 of 30 files");
    pty_type_for(pty, "\033[<0;30;4M\033[<0;30;4m", "2 of 4: part13.obj");
    pty_type_for(pty, "j", "up: z");
    pty_type_for(pty, "75n", "3 of 4: part23.obj");
    pty_type_for(pty, "$", "--up y");
    assert_null(strstr(emulator_text(&pty->emulator), "--ortho"));
    pty_type_for(pty, "\177", "2 of 4: part13.obj");
    pty_type_for(pty, "$", "--up z --camera 1.5,0.99");
    pty_await_text(pty, "--ortho");
    pty_type_for(pty, "/", "2: part13.obj");
    pty_type_for(pty, "\033", "13: part13.obj");
    pty_quit(pty);
    pty_close(pty);
}

TEST(a_long_name_keeps_its_start_and_its_end) {
    shell("mkdir long");
    write_text("long/a.obj", WEDGE);
    write_text("long/first-of-a-name-that-is-too-long-for-any-tile-on-the-screen-v17.obj", WEDGE);
    Pty *pty = pty_start(80, 24, "exec raytty long");
    pty_await_text(pty, "first");
    pty_await_text(pty, "-v17");
    assert_null(strstr(emulator_text(&pty->emulator), "v17.obj"));
    pty_quit(pty);
    pty_close(pty);
}

/* The emulator's text has a # for each cell of a character that is not ASCII. Some character lies across each edge. */
TEST(wide_characters_are_all_shown_and_can_be_typed_into_the_filter) {
    shell("mkdir wide");
    write_text("wide/a\u6A21\u578B\u6A21\u578B\u6A21\u578B.obj", WEDGE);
    write_text("wide/bb\uD55C\uAD6D\uC5B4\uD55C\uAD6D\uC5B4.obj", WEDGE);
    write_text("wide/c\u30E2\u30C7\u30EB\u30E2\u30C7\u30EB\u30E2\u30C7\u30EB\u30E2z.obj", WEDGE);
    Pty *pty = pty_start(80, 24, "exec raytty wide");
    pty_await_text(pty, ">a############.obj   bb############.obj  c######..########z");
    pty_type_for(pty, "/\uD55C\u6A21", "0 of 3 files");
    pty_type_for(pty, "\177", "filter: ##_  1 of 3 files");
    pty_type_for(pty, "\r", "bb############.obj  still");
    pty_quit(pty);
    pty_close(pty);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_in_the_order_in_which_people_count),
        cmocka_unit_test(a_bad_file_gives_its_reason_and_files_come_and_go),
        cmocka_unit_test(the_filter_narrows_the_grid_and_each_file_keeps_its_axis_and_view),
        cmocka_unit_test(a_long_name_keeps_its_start_and_its_end),
        cmocka_unit_test(wide_characters_are_all_shown_and_can_be_typed_into_the_filter),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
