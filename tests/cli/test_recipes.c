/* Long renders, and the recipes of raytty(1), made small. A recipe is skipped where its program is missing. */
#include <signal.h>

#include "support/check.h"
#include "support/pty.h"
#include "support/scratch.h"

/* Writes the block under that heading to recipe.sh, after those edits by sed. */
static void take_recipe(const char *heading, const char *edits, const char *program) {
    const Outcome taken = shell("sed -n '/^.Ss .*%s/,/^.Ed/p' " RAYTTY_ROOT "/man/raytty.1 | "
                                "sed '1,/^.Bd/d; $d; s/\\\\e/\\\\/; %s' >recipe.sh && test -s recipe.sh",
                                heading, edits);
    CHECK(taken.status == 0, "the manual has no recipe under '%s'", heading);
#ifndef HAVE_STB
    skip();
#endif
    if (!have_program(program))
        skip();
    write_text("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
}

TEST(frames_from_parallel_are_those_of_one_run) {
    take_recipe("An animation", "s/899/9/; s/:,one,two/:/; s/--tour/& --pixels 32x20/", "parallel");
    const Outcome outcome =
        shell("HOME=$PWD sh recipe.sh && raytty render mirrors --tour --pixels 32x20 --frames 10 -o g%%04d.png && "
              "for n in 0000 0003 0008 0009; do cmp f$n.png g$n.png || exit; done; ! cmp -s g0008.png g0009.png");
    CHECK(outcome.status == 0, "%s%s", outcome.out, outcome.err);
}

TEST(a_range_of_frames_has_the_same_bytes_in_each_kind_of_scene) {
    static const char *const SCENES[] = {"court --rays 0.1", "mirrors --light path --samples 4",
                                         "splitter --sampler full --samples 3"};
    for (size_t i = 0; i < COUNT_OF(SCENES); i++)
        assert_int_equal(
            shell("r() { raytty render %s --tour --fps 1 --pixels 40x24 \"$@\"; }; r --frames 4 -o a%%d.pfm && "
                  "r --start 2 --frames 2 --threads 3 -o b%%d.pfm && cmp a2.pfm b2.pfm && cmp a3.pfm b3.pfm",
                  SCENES[i])
                .status,
            0);
}

TEST(ffmpeg_makes_a_video_and_a_gif) {
    take_recipe("A video", "s/900/6 --pixels 32x20/;s/seconds 4/seconds 0.2 --pixels 32x20/", "ffmpeg");
    assert_string_equal(shell("rm -f f0*; sh -e recipe.sh </dev/null && head -c 6 mirrors.gif").out, "GIF89a");
}

TEST(fzf_shows_a_preview) {
    take_recipe("Previews in fzf", "", "fzf");
    Pty *pty = pty_start(80, 16, "echo a.obj | sh recipe.sh");
    for (int tries = 0; count_of_text(pty->output, "48;2;") < 20; tries++) {
        CHECK(tries < 600, "no picture came: %s", emulator_text(&pty->emulator));
        pty_pump(pty, 0.05);
    }
    pty_close(pty);
}

TEST(a_file_managers_preview_fills_its_pane) {
    take_recipe("Previews in a file", "", "sh");
    assert_int_equal(count_of_text(shell("sh recipe.sh a.obj 20 7").out, "\n"), 7);
}

TEST(a_long_render_shows_progress_and_an_interrupt_keeps_the_old_file) {
    shell("mkdir long; echo PF >long/a.pfm");
    Pty *pty = pty_start(80, 5, "exec raytty render mirrors --sampler full --samples 4096 -o long/a.pfm");
    pty_await_text(pty, "rendering [");
    pty_type(pty, "\003");
    assert_int_equal(pty_await_end(pty), 128 + SIGINT);
    assert_string_equal(shell("cat long/*").out, "PF\n");
    assert_string_equal(shell("ls long").out, "a.pfm\n");
    pty_close(pty);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_from_parallel_are_those_of_one_run),
        cmocka_unit_test(a_range_of_frames_has_the_same_bytes_in_each_kind_of_scene),
        cmocka_unit_test(ffmpeg_makes_a_video_and_a_gif),
        cmocka_unit_test(fzf_shows_a_preview),
        cmocka_unit_test(a_file_managers_preview_fills_its_pane),
        cmocka_unit_test(a_long_render_shows_progress_and_an_interrupt_keeps_the_old_file),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
