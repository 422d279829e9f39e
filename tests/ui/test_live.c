/* The real program on a pseudo-terminal, its screen read through libvterm. */
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "support/check.h"
#include "support/pty.h"
#include "support/scratch.h"

static char event[1 << 20];

static Pty *start(const char *command) {
    Pty *pty = pty_start(80, 20, command);
    pty_await_text(pty, "q quit");
    return pty;
}

static void quit(Pty *pty) {
    pty_type(pty, "q");
    assert_int_equal(pty_await_end(pty), 0);
    pty_assert_restored(pty);
    pty_assert_nothing_unread(pty);
    pty_close(pty);
}

static uint32_t picture_after(Pty *pty, const char *keys) {
    pty_type(pty, keys);
    pty_await_frames(pty, 1);
    pty_await_still(pty);
    return pty_picture_hash(pty);
}

static void await_background(Pty *pty, Ink ink) {
    for (int tries = 0; emulator_cell(&pty->emulator, 3, 3).bg != ink; tries++) {
        CHECK(tries < 3000, "the background is %x, not %x", emulator_cell(&pty->emulator, 3, 3).bg, ink);
        pty_pump(pty, 0.01);
    }
}

TEST(a_still_view_becomes_the_rendered_picture_and_falls_silent) {
    static const char *const COLORS[] = {"truecolor", "256", "16", "8", "mono"};
    for (size_t i = 0; i < COUNT_OF(COLORS); i++) {
        char command[128];
        snprintf(command, sizeof command, "raytty render court --size 60x14 --color %s; exec sleep 60", COLORS[i]);
        Pty *printed = pty_start(60, 15, command);
        snprintf(command, sizeof command, "exec raytty --color %s", COLORS[i]);
        Pty *live = pty_start(60, 14, command);
        pty_await_still(live);
        assert_int_equal(pty_pump(live, 0.3), 0);
        while (count_of_text(printed->output, "\n") < 14)
            pty_pump(printed, 0.05);
        printed->emulator.rows = 14;
        CHECK(pty_picture_hash(live) == pty_picture_hash(printed), "%s differs", COLORS[i]);
        pty_close(printed);
        quit(live);
    }
}

TEST(keys_and_the_mouse_move_the_view_and_reset_brings_it_back) {
    static const char *const MOVES[] = {"\033OA", "\033[D", "E", "\033[<0;20;8M\033[<32;30;9M\033[<0;30;9m",
                                        "\033[<64;5;5M"};
    Pty *pty = pty_start(44, 10, "exec raytty --color truecolor");
    pty_await_still(pty);
    const uint32_t home = pty_picture_hash(pty);
    uint32_t before = home;
    for (size_t i = 0; i < COUNT_OF(MOVES); i++) {
        const uint32_t after = picture_after(pty, MOVES[i]);
        assert_int_not_equal(after, before);
        before = after;
    }
    assert_int_equal(picture_after(pty, "0"), home);
    quit(pty);
}

TEST(keys_show_help_change_settings_and_pause) {
    static const char *const STEPS[][2] = {{"?", "reset the view"},
                                           {"?m", "sampler: grid"},
                                           {"mmm]]", "*  4 rays/region"},
                                           {".pf", "5* rays/region  circle  flat"},
                                           {"ug", "glyphs: half"},
                                           {"c", "colours: 16"},
                                           {"n", "mirrors"},
                                           {" ", "paused"}};
    Pty *pty = pty_start(100, 20, "exec raytty --color 256 --rays 0.1");
    for (size_t i = 0; i < COUNT_OF(STEPS); i++) {
        pty_await_frames(pty, i == 0);
        pty_type(pty, STEPS[i][0]);
        pty_await_text(pty, STEPS[i][1]);
    }
    pty_await_still(pty);
    pty_type(pty, "hh");
    while (strstr(emulator_text(&pty->emulator), "fps"))
        pty_await_frames(pty, 1);
    quit(pty);
}

TEST(the_terminal_is_restored_however_the_program_ends) {
    static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, SIGSEGV, SIGABRT};
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++) {
        Pty *pty = start("ulimit -c 0; exec raytty --tour");
        if (SIGNALS[i] == SIGINT)
            pty_type(pty, "\003");
        else
            kill(pty->child, SIGNALS[i]);
        assert_int_equal(pty_await_end(pty), 128 + SIGNALS[i]);
        pty_assert_restored(pty);
        if (i < 3)
            pty_assert_nothing_unread(pty);
        pty_close(pty);
    }
}

TEST(any_window_size_works_down_to_one_cell) {
    Pty *pty = pty_start(1, 1, "exec raytty --tour --color 16");
    pty_await_frames(pty, 1);
    pty_type(pty, "?c");
    pty_resize(pty, 90, 25);
    pty_await_text(pty, "reset the view");
    pty_resize(pty, 3, 2);
    pty_await_frames(pty, 2);
    pty_type(pty, "?c");
    pty_resize(pty, 70, 9);
    pty_await_text(pty, "q quit \n");
    quit(pty);
}

TEST(ctrl_z_gives_the_shell_its_terminal_and_fg_takes_it_back) {
    Pty *pty = start("set -m; raytty --tour; echo in the shell; read line; fg >/dev/null");
    pty_type(pty, "\032");
    pty_await_text(pty, "in the shell");
    pty_assert_restored(pty);
    pty_type(pty, "\n");
    pty_await_text(pty, "q quit");
    pty_await_frames(pty, 3);
    quit(pty);
}

TEST(a_saved_scene_reloads_and_a_broken_one_keeps_the_last) {
    write_text("live.scene", "sky { color \"#804020\" }");
    Pty *pty = start("exec raytty --color truecolor ./live.scene");
    await_background(pty, 0x804020);
    write_text("live.scene", "sky {\r\n colr 0 }");
    pty_await_text(pty, " live.scene:2:2: unknown word 'colr'");
    await_background(pty, 0x804020);
    shell("echo 'sky { color \"#2060a0\" }' >new && mv new live.scene");
    await_background(pty, 0x2060A0);
    assert_null(strstr(emulator_text(&pty->emulator), "colr"));
    quit(pty);
}

TEST(odd_terminals_and_locales_all_get_a_picture) {
    static const char *const SETTINGS[] = {
        "TERM=no-such-terminal", "TERM=vt100", "TERM=xterm", "LANG=C", "NO_COLOR=1", "TERM=linux"};
    for (size_t i = 0; i < COUNT_OF(SETTINGS); i++) {
        char command[128];
        snprintf(command, sizeof command, "%s exec raytty", SETTINGS[i]);
        Pty *pty = start(command);
        pty_await_still(pty);
        assert_true(count_of_text(emulator_text(&pty->emulator), " ") < 80 * 20 * 3 / 4);
        if (strstr(SETTINGS[i], "vt100") || strstr(SETTINGS[i], "NO_COLOR"))
            assert_true(emulator_cell(&pty->emulator, 5, 5).bg == INK_DEFAULT &&
                        emulator_cell(&pty->emulator, 5, 5).code < 0x7F);
        quit(pty);
    }
}

TEST(a_mute_terminal_and_no_queries_both_work) {
    Pty *pty = pty_start(80, 20, "exec raytty --tour");
    pty->mute = true;
    pty_await_frames(pty, 40);
    quit(pty);
    pty = start("exec raytty --tour --no-queries --frames 20");
    assert_int_equal(pty_await_end(pty), 0);
    assert_true(!strstr(pty->output, "\033[5n") && !strstr(pty->output, "\033[c") && !strstr(pty->output, "\033[>") &&
                !strstr(pty->output, "\033P"));
    pty_close(pty);
}

TEST(a_stopped_terminal_gets_no_frames_until_it_goes_on) {
    Pty *pty = start("exec raytty --tour --stats stats.json");
    tcflow(pty->slave, TCOOFF);
    while (pty_pump(pty, 0.5) > 0)
        continue;
    const size_t frames = count_of_text(read_all("stats.json").bytes, "\n");
    pty_pump(pty, 0.5);
    assert_in_range(count_of_text(read_all("stats.json").bytes, "\n"), frames, frames + 1);
    tcflow(pty->slave, TCOON);
    pty_await_frames(pty, 10);
    quit(pty);
}

/* Returns the number of frames. */
static int play(const char *path, Emulator *emulator) {
    const char *cursor = read_all(path).bytes;
    emulator_open(emulator, (int)json_number(cursor, "width"), (int)json_number(cursor, "height"));
    int frames = 0;
    char code = 0;
    Span data;
    for (double time_s = 0, before_s = 0; cast_next_event(&cursor, &time_s, &code, event, &data); before_s = time_s) {
        char *end = NULL;
        const long columns = strtol(event, &end, 10);
        if (code == 'r')
            emulator_resize(emulator, (int)columns, (int)strtol(end + 1, NULL, 10));
        else
            emulator_feed(emulator, data);
        assert_true(time_s >= before_s && count_of_text(event, "\033[?2026l") <= 1);
        assert_int_equal(vterm_output_get_buffer_current(emulator->terminal), 0); /* nothing asked for an answer */
        frames += strstr(event, "\033[?2026l") != NULL;
    }
    return frames;
}

TEST(a_recording_shows_what_the_screen_did_even_after_a_kill) {
    Pty *pty = start("exec raytty --color truecolor --record a.cast");
    pty_resize(pty, 64, 12);
    pty_await_frames(pty, 2);
    pty_await_still(pty);
    static Emulator player;
    kill(pty->child, SIGKILL);
    assert_int_equal(play("a.cast", &player), pty->frames);
    assert_int_equal(player.columns, 64);
    for (int i = 0; i < 64 * 12; i++)
        assert_true(
            cell_looks_same(emulator_cell(&player, i % 64, i / 64), emulator_cell(&pty->emulator, i % 64, i / 64)));
    emulator_close(&player);
    pty_close(pty);
}

TEST(a_full_disk_stops_the_recording_and_not_the_view) {
    Pty *pty = pty_start(80, 20, "ulimit -f 100; exec raytty --tour --record a.cast");
    pty_await_text(pty, "stopped writing a.cast: File too large");
    pty_await_frames(pty, 5);
    static Emulator player;
    assert_true(play("a.cast", &player) > 0);
    emulator_close(&player);
    pty_type(pty, "q");
    assert_int_equal(pty_await_end(pty), 1);
    pty_assert_restored(pty);
    pty_close(pty);
}

TEST(keys_save_and_record_without_overwriting) {
    write_text("raytty-0001.ans", "precious");
    Pty *pty = start("exec raytty");
    pty_await_still(pty);
    pty_type(pty, "y");
    pty_await_text(pty, "saved raytty-0002.ans");
    assert_string_equal(read_all("raytty-0001.ans").bytes, "precious");
    assert_int_equal(count_of_text(read_all("raytty-0002.ans").bytes, "\n"), 20);
#ifdef HAVE_STB
    pty_type(pty, "x");
    pty_await_text(pty, "saved raytty-0001.png");
    assert_memory_equal(read_all("raytty-0001.png").bytes, "\x89PNG", 4);
#endif
    pty_type(pty, "r");
    pty_await_text(pty, "recording to raytty-0001.cast");
    pty_type(pty, "r");
    pty_await_text(pty, "saved raytty-0001.cast");
    static Emulator player;
    assert_true(play("raytty-0001.cast", &player) > 0);
    assert_true(cell_looks_same(emulator_cell(&player, 40, 8), emulator_cell(&pty->emulator, 40, 8)));
    emulator_close(&player);
    quit(pty);
}

TEST(the_doctor_gives_findings_reasons_and_overrides) {
    Pty *pty = pty_start(120, 40, "COLORTERM=truecolor exec raytty doctor");
    assert_int_equal(pty_await_end(pty), 0);
    const char *text = emulator_text(&pty->emulator);
    assert_contains(text, "colours     truecolor: ");
    assert_contains(text, "link        measured, round trip");
    assert_contains(text, "to override: --glyphs");
    assert_contains(text, "sextant      ####");
    pty_assert_restored(pty);
    pty_assert_nothing_unread(pty);
    pty_close(pty);
}

TEST(neither_ctrl_s_nor_a_paste_does_anything) {
    Pty *pty = start("mkdir pasted; cd pasted; exec raytty --tour");
    assert_contains(pty->output, "\033[?2004h");
    pty_type(pty, "\023\033[200~xyr q\033[201~?");
    pty_await_text(pty, "these keys");
    pty_await_frames(pty, 10);
    quit(pty);
    assert_string_equal(shell("ls pasted").out, "");
}

/* The first frame is far larger than what the terminal holds while nobody reads it. */
TEST(a_terminal_left_non_blocking_loses_no_part_of_a_frame) {
    uint32_t hashes[2];
    for (int blocks = 0; blocks < 2; blocks++) {
        Pty *pty = pty_start(120, 40, "read go; exec raytty --color truecolor --no-queries --sync on --sampler full");
        fcntl(pty->slave, F_SETFL, blocks ? 0 : O_NONBLOCK);
        pty_type(pty, "\n");
        sleep(1);
        pty_await_still(pty);
        hashes[blocks] = pty_picture_hash(pty);
        quit(pty);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(neither_ctrl_s_nor_a_paste_does_anything),
        cmocka_unit_test(a_terminal_left_non_blocking_loses_no_part_of_a_frame),
        cmocka_unit_test(a_still_view_becomes_the_rendered_picture_and_falls_silent),
        cmocka_unit_test(keys_and_the_mouse_move_the_view_and_reset_brings_it_back),
        cmocka_unit_test(keys_show_help_change_settings_and_pause),
        cmocka_unit_test(the_terminal_is_restored_however_the_program_ends),
        cmocka_unit_test(any_window_size_works_down_to_one_cell),
        cmocka_unit_test(ctrl_z_gives_the_shell_its_terminal_and_fg_takes_it_back),
        cmocka_unit_test(a_saved_scene_reloads_and_a_broken_one_keeps_the_last),
        cmocka_unit_test(odd_terminals_and_locales_all_get_a_picture),
        cmocka_unit_test(a_mute_terminal_and_no_queries_both_work),
        cmocka_unit_test(a_stopped_terminal_gets_no_frames_until_it_goes_on),
        cmocka_unit_test(a_recording_shows_what_the_screen_did_even_after_a_kill),
        cmocka_unit_test(a_full_disk_stops_the_recording_and_not_the_view),
        cmocka_unit_test(keys_save_and_record_without_overwriting),
        cmocka_unit_test(the_doctor_gives_findings_reasons_and_overrides),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
