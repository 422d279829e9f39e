/* Baked and path-traced light, through the real program. */
#include "support/check.h"
#include "support/pty.h"
#include "support/scratch.h"

#define DRAFT " --bake-quality draft "
#define RENDER "raytty render lamp.scene --size 20x6" DRAFT

static void start_afresh(void) {
    write_text("lamp.scene", "camera { position 0.5 1 2 look_at 0.5 0 0.5 } material lamp { color 0 emit 9 } "
                             "quad { u 1 0 0 v 0 0 1 } quad { corner 0.3 0.4 0 u 0.4 0 0 v 0 0.4 0 material lamp }");
    assert_int_equal(shell("rm -rf raytty").status, 0);
}

TEST(bake_and_render_share_the_cache_and_mend_it) {
    start_afresh();
    const Outcome cold = shell(RENDER "& " RENDER ">other.ans; wait");
    assert_string_equal(cold.err, "");
    assert_string_equal(cold.out, read_all("other.ans").bytes);
    assert_int_equal(count_of_text(shell("ls raytty").out, "\n"), 1);
    assert_contains(shell("raytty bake lamp.scene" DRAFT).out, "found in");
    assert_string_equal(shell(RENDER "--light baked").out, cold.out);
    assert_string_not_equal(shell(RENDER "--light direct").out, cold.out);
    assert_contains(shell("truncate -s -1 raytty/*; raytty bake lamp.scene" DRAFT).out, "baked in");
    assert_string_equal(shell(RENDER).out, cold.out);
}

TEST(a_cache_that_cannot_be_written_stops_no_picture) {
    start_afresh();
    const Outcome full = shell("ulimit -f 16; " RENDER);
    assert_int_equal(full.status, 0);
    assert_contains(full.out, "\033[");
    assert_contains(full.err, "warning: the bake is not kept");
    assert_string_equal(shell("ls raytty").out, "");
    const Outcome blocked = shell("XDG_CACHE_HOME=$PWD/lamp.scene raytty bake lamp.scene" DRAFT);
    assert_int_equal(blocked.status, 1);
    assert_contains(blocked.err, "Not a directory");
}

TEST(light_is_baked_by_default_only_where_surfaces_give_most_of_it) {
    write_text("sunny.scene", "material lamp { emit 1 } light sun {} plane {} sphere { radius 0.1 material lamp }");
    write_text("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    static const char *const DIRECT[] = {"court", "mirrors", "sunny.scene", "a.obj"};
    for (size_t i = 0; i < COUNT_OF(DIRECT); i++)
        assert_contains(shell("raytty bench --json --frames 1 --size 4x2 %s", DIRECT[i]).out, "\"light\": \"direct\"");
}

TEST(paths_give_the_same_bytes_on_any_number_of_threads) {
    const Outcome one = shell("raytty render cornell --light path --samples 6 --size 9x3 --threads 1");
    assert_int_equal(one.status, 0);
    assert_string_equal(shell("raytty render cornell --light path --samples 6 --size 9x3 --threads 3").out, one.out);
}

TEST(the_live_view_bakes_behind_its_frames_and_keys_change_the_light) {
    start_afresh();
    Pty *pty = pty_start(44, 3, "exec raytty lamp.scene --color truecolor" DRAFT);
    pty_await_frames(pty, 1);
    for (int tries = 0; !strstr(shell("ls raytty").out, ".bake\n"); tries++) {
        CHECK(tries < 1000, "no bake came");
        pty_pump(pty, 0.1);
    }
    pty_pump(pty, 0.3);
    const uint32_t baked = pty_picture_after(pty, "21", "+0.0 stops");
    assert_int_not_equal(pty_picture_after(pty, "bb", "light: direct"), baked);
    assert_int_equal(pty_picture_after(pty, "b", "light: baked"), baked);
    pty_type(pty, "q");
    assert_int_equal(pty_await_end(pty), 0);
    pty_close(pty);
}

TEST(a_bake_gives_way_to_another_scene_and_to_quitting) {
    start_afresh();
    Pty *pty = pty_start(70, 8, "exec raytty cornell --bake-quality fine");
    pty_await_text(pty, "baking");
    pty_type(pty, "n");
    pty_await_text(pty, "caustics");
    pty_await_text(pty, "baking");
    pty_type(pty, "q");
    assert_int_equal(pty_await_end(pty), 0);
    pty_assert_restored(pty);
    assert_string_equal(shell("ls raytty").out, "");
    pty_close(pty);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bake_and_render_share_the_cache_and_mend_it),
        cmocka_unit_test(a_cache_that_cannot_be_written_stops_no_picture),
        cmocka_unit_test(light_is_baked_by_default_only_where_surfaces_give_most_of_it),
        cmocka_unit_test(paths_give_the_same_bytes_on_any_number_of_threads),
        cmocka_unit_test(the_live_view_bakes_behind_its_frames_and_keys_change_the_light),
        cmocka_unit_test(a_bake_gives_way_to_another_scene_and_to_quitting),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
