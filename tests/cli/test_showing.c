/* What `render` and `banner` make for showing a scene: inline images, GIFs, casts and banners. */
#include "output/graphics/protocol.h"
#include "support/check.h"
#include "support/decode_graphics.h"
#include "support/pty.h"
#include "support/scratch.h"

#define CUBE_CORNER "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"

static Arena arena;

static Span file_after(const char *options, const char *path) {
    write_text("m.obj", CUBE_CORNER);
    const Outcome outcome = shell("raytty render %s -o %s", options, path);
    if (strstr(outcome.err, "built without"))
        skip();
    CHECK(outcome.status == 0, "%s: %s", options, outcome.err);
    const FileData file = read_all(path);
    return (Span){file.bytes, file.size};
}

TEST(an_inline_image_is_the_rendered_picture_in_each_protocol) {
    const Bitmap truth = decode_png(file_after("m.obj --pixels 90x50", "a.png"), &arena);
    for (GraphicsMode mode = GRAPHICS_KITTY; mode < GRAPHICS_MODE_COUNT; mode++) {
        const Outcome outcome = shell("raytty render m.obj --pixels 90x50 --graphics %s", GRAPHICS_NAMES[mode]);
        if (!graphics_is_built_in(mode, &(Error){""}))
            continue;
        const Bitmap image = decode_first_image(outcome.out, &arena);
        assert_true(bitmap_delta_e(&image, &truth) <= (mode == GRAPHICS_SIXEL ? 2 : 0));
    }
    assert_null(strpbrk(shell("raytty render m.obj --size 8x3 --graphics auto").out, "_P]"));
    arena_free(&arena);
}

TEST(a_gif_is_one_turn_of_the_chosen_length_and_close_to_the_frames) {
    const Animation gif = decode_gif(file_after("m.obj --pixels 60x40 --turn 0.8 --fps 10", "a.gif"), &arena);
    assert_true(gif.count == 8 && gif.duration_ms == 800 && gif.loops);
    /* The plain tour takes 20 s, so 5 s into it is a quarter of the way round. */
    const Bitmap quarter = decode_png(file_after("m.obj --pixels 60x40 --tour --fps 1 --start 5", "a.png"), &arena);
    assert_true(bitmap_delta_e(&gif.frames[2], &quarter) < 3 && bitmap_delta_e(&gif.frames[3], &quarter) > 4);
    const Animation cells = decode_gif(file_after("m.obj --size 10x4 --glyphs ascii --frames 2", "a.gif"), &arena);
    assert_true(cells.count == 2 && cells.frames->width == 80 && cells.frames->height == 64);
    assert_contains(shell("raytty render m.obj --pixels 4000x4000 --seconds 99 -o big.gif").err, "at most 16 frames");
    arena_free(&arena);
}

TEST(a_gif_of_motion_that_does_not_repeat_has_no_jump) {
    write_text("a.scene", "camera { position 0 0 8  look_at 0 0 0 }\n"
                          "group { key 0 { translate -3 0 0 }  key 9 { translate 30 0 0 }  sphere { } }\n");
    const Animation gif = decode_gif(file_after("a.scene --pixels 60x30 --seconds 1.6", "a.gif"), &arena);
    const Bitmap *last = &gif.frames[gif.count - 1];
    assert_true(bitmap_delta_e(last, &gif.frames[0]) < bitmap_delta_e(last, &gif.frames[gif.count / 3]) / 2);
    arena_free(&arena);
}

TEST(a_cast_holds_the_whole_tour_by_default) {
    assert_int_equal(count_of_text(file_after("m.obj --size 8x3 --fps 1", "a.cast").start, "2026h"), 20);
}

TEST(a_background_is_exactly_the_colour_or_is_left_out) {
    const Bitmap painted = decode_png(file_after("m.obj --pixels 60x40 --background 20a0ff", "a.png"), &arena);
    const Bitmap cut = decode_png(file_after("m.obj --pixels 60x40 --background none", "a.png"), &arena);
    assert_true(rgba8_key(bitmap_row(&painted, 39)[0]) == 0x20A0FF && bitmap_row(&cut, 39)[0].a == 0);
    assert_memory_equal(&bitmap_row(&painted, 20)[30], &bitmap_row(&cut, 20)[30], sizeof(Rgba8));
    const char *text = file_after("m.obj --size 30x10 --glyphs ascii --background none", "a.ans").start;
    assert_true(strstr(text, "38;2;") && !strstr(text, "48;2;"));
    assert_int_equal(shell("raytty render m.obj --background 12345").status, 2);
    arena_free(&arena);
}

/* Near the bottom of the screen, so that it has to scroll to make room. */
static void check_banner(const char *command) {
    char line[256];
    snprintf(line, sizeof line, "printf '\\n\\n\\n\\n\\n\\n\\nbefore\\n'; %s; printf after", command);
    Pty *pty = pty_start(30, 10, line);
    assert_int_equal(pty_await_end(pty), 0);
    Emulator still;
    emulator_open(&still, 30, 10);
    const Span lines = file_after("m.obj --size 24x6 --color truecolor --background none", "a.ans");
    for (size_t i = 0; i < lines.length; i++)
        emulator_feed(&still, lines.start[i] == '\n' ? span_of("\r\n") : (Span){&lines.start[i], 1});
    for (int i = 0; i < 30 * 6; i++)
        assert_int_equal(emulator_cell(&pty->emulator, i % 30, 3 + i / 30).code,
                         emulator_cell(&still, i % 30, i / 30).code);
    assert_true(emulator_cell(&pty->emulator, 0, 2).code == 'b' && emulator_cell(&pty->emulator, 0, 9).code == 'a');
    assert_true(count_of_text(pty->output, "A") >= 5 && strstr(pty->output, "\033[?25h"));
    emulator_close(&still);
    pty_close(pty);
}

TEST(a_banner_turns_in_place_and_so_does_its_script) {
    write_text("m.obj", CUBE_CORNER);
    check_banner("raytty banner m.obj --size 24x6 --turn 0.3 --color truecolor");
    assert_int_equal(shell("raytty banner m.obj --size 24x6 --turn 0.3 -o b.sh").status, 0);
    check_banner(". ./b.sh");
    assert_string_equal(shell(". ./b.sh; echo quiet").out, "quiet\n");
    assert_int_equal(count_of_text(shell("raytty banner m.obj").out, "\n"), 12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_inline_image_is_the_rendered_picture_in_each_protocol),
        cmocka_unit_test(a_gif_is_one_turn_of_the_chosen_length_and_close_to_the_frames),
        cmocka_unit_test(a_gif_of_motion_that_does_not_repeat_has_no_jump),
        cmocka_unit_test(a_cast_holds_the_whole_tour_by_default),
        cmocka_unit_test(a_background_is_exactly_the_colour_or_is_left_out),
        cmocka_unit_test(a_banner_turns_in_place_and_so_does_its_script),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
