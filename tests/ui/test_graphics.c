/* The real program showing real pixels. Its output is played on a terminal that decodes the images. */
#include <signal.h>
#include <sys/ioctl.h>

#include "cell/ansi.h"
#include "cell/graphics.h"
#include "support/check.h"
#include "support/image_screen.h"
#include "support/pty.h"
#include "support/scratch.h"
#include "ui/graphics.h"

enum { COLUMNS = 48, ROWS = 10, WIDTH = 8, HEIGHT = 17 };

#define SCENE "camera { position 0 2 6  look_at 0 0 0 }\nsphere { }\nlight point { position 3 5 4 }\n"

static Pty *pty;
static ImageScreen screen;
static size_t played;

static void start(const char *options) {
    char command[256];
    write_text("a.scene", SCENE);
    snprintf(command, sizeof command, "read go; exec raytty a.scene --color truecolor --light direct %s", options);
    pty = pty_start(COLUMNS, ROWS, command);
    ioctl(pty->master, TIOCSWINSZ, &(struct winsize){ROWS, COLUMNS, COLUMNS * WIDTH, ROWS * HEIGHT});
    pty_type(pty, "\n");
    image_screen_open(&screen, COLUMNS, ROWS, WIDTH, HEIGHT);
    played = 0;
}

/* Whole frames only. */
static void play(void) {
    pty_pump(pty, 0.02);
    size_t end = played;
    for (const char *mark = pty->output + played; (mark = strstr(mark, ANSI_FRAME_END)); mark++)
        end = (size_t)(mark - pty->output) + sizeof ANSI_FRAME_END - 1;
    image_screen_feed(&screen, (Span){pty->output + played, end - played});
    played = end;
}

static void await_text(const char *text) {
    for (int tries = 0; play(), !strstr(emulator_text(&screen.text), text); tries++)
        CHECK(tries < 1500, "no %s; the screen is:\n%s", text, emulator_text(&screen.text));
}

/* Returns what the screen shows above its last two rows. */
static Bitmap await_rest_after(size_t images) {
    for (int tries = 0; screen.images_received <= images; tries++) {
        CHECK(tries < 1500, "no image came");
        play();
    }
    await_text("still");
    const Bitmap pixels = image_screen_pixels(&screen);
    return bitmap_crop(&pixels, 0, 0, pixels.width, (ROWS - 2) * HEIGHT);
}

static void finish(void) {
    pty_type(pty, "q");
    assert_int_equal(pty_await_end(pty), 0);
    pty_assert_nothing_unread(pty);
    pty_close(pty);
    image_screen_close(&screen);
}

/* Call it first, while there is nothing to release. */
static void need_png(void) {
#ifndef HAVE_STB
    skip();
#endif
}

static Bitmap read_png(const char *path, Arena *arena) {
    const FileData file = read_all(path);
    return decode_png((Span){file.bytes, file.size}, arena);
}

static Bitmap rendered(const char *options, int rows, Arena *arena) {
    const Outcome outcome = shell("raytty render a.scene --light direct --pixels %dx%d %s -o a.png", COLUMNS * WIDTH,
                                  ROWS * HEIGHT, options);
    CHECK(outcome.status == 0, "%s", outcome.err);
    const Bitmap whole = read_png("a.png", arena);
    return bitmap_crop(&whole, 0, 0, whole.width, rows * HEIGHT);
}

TEST(a_resting_view_is_the_rendered_picture_and_then_falls_silent) {
    need_png();
    for (GraphicsMode mode = GRAPHICS_KITTY; mode <= GRAPHICS_SIXEL; mode++) {
        start(mode == GRAPHICS_KITTY ? "--graphics kitty --bandwidth 4M" : "--graphics sixel --bandwidth 4M");
        const Bitmap pixels = await_rest_after(0);
        const Bitmap truth = rendered("", ROWS - 2, &screen.arena);
        assert_true(bitmap_delta_e(&pixels, &truth) < (mode == GRAPHICS_KITTY ? 0.1 : 2));
        pty_pump(pty, 0.1);
        assert_int_equal(pty_pump(pty, 0.3), 0);
        finish();
    }
}

TEST(keys_change_the_tiles_or_take_them_away_and_a_cast_gets_none) {
    need_png();
    start("--graphics kitty --record a.cast");
    await_rest_after(0);
    pty_type(pty, "#");
    await_text("real pixels: off");
    const Bitmap cleared = image_screen_pixels(&screen);
    assert_true(bitmap_is_clear(&cleared));
    const size_t images = screen.images_received;
    pty_type(pty, "2#");
    const Bitmap pixels = await_rest_after(images);
    const Bitmap truth = rendered("--exposure 0.5", ROWS - 2, &screen.arena);
    assert_true(bitmap_delta_e(&pixels, &truth) < 0.1);
    finish();
    assert_null(strstr(read_all("a.cast").bytes, "\\u001b_"));
}

TEST(no_image_outlasts_a_redraw_or_any_ending) {
    static const int SIGNALS[] = {SIGWINCH, SIGTERM, SIGSEGV};
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++) {
        start("--graphics kitty");
        await_rest_after(0);
        const size_t before = pty->output_length;
        kill(pty->child, SIGNALS[i]);
        for (int tries = 0; !strstr(pty->output + before, KITTY_REMOVE_ALL); tries++) {
            CHECK(tries < 500, "signal %d leaves the images", SIGNALS[i]);
            pty_pump(pty, 0.02);
        }
        pty_close(pty);
        image_screen_close(&screen);
    }
}

TEST(a_screenshot_has_the_size_that_was_chosen) {
    need_png();
    start("--screenshot-size 384x170");
    const Bitmap truth = rendered("", ROWS, &screen.arena);
    await_text("still");
    pty_type(pty, "x");
    await_text("saved raytty-0001.png");
    const Bitmap saved = read_png("raytty-0001.png", &screen.arena);
    assert_true(bitmap_delta_e(&saved, &truth) < 0.1);
    assert_int_equal(screen.images_received, 0); /* a chosen colour mode means cells */
    finish();
}

/* Plans a moving frame of 1/30 s on an unlimited link. */
static bool moves_in_images(Graphics *graphics, double now_s, double overhead_s) {
    Pipeline coarse = {.governor.overhead_s = overhead_s};
    const GraphicsCue cue = {.is_enabled = true, .is_moving = true, .frame_bytes = 1 << 24, .now_s = now_s};
    graphics_plan_frame(graphics, &coarse, cue, &(FrameRequest){.allowed_s = 1 / 30.0});
    return graphics->motion->sends_images;
}

TEST(images_that_leave_no_time_for_rays_give_way_to_cells_for_a_while) {
    Arena arena = {0};
    CellOutput cells;
    Graphics graphics = {0};
    cell_output_init(&cells, &(OutputSettings){{24, 12}, .style = {GLYPHS_BLOCKS, COLOR_TRUE}, .cell_shape = 2}, NULL,
                     &arena);
    assert_true(graphics_open(&graphics, &cells, &(GraphicsSupport){GRAPHICS_KITTY, 8, 16, 256, 100, 400, true},
                              SIZE_MAX, NULL));
    for (int frame = 1; frame <= 90; frame++) /* a stall of one frame is no reason */
        assert_true(moves_in_images(&graphics, frame / 30.0, frame % 30 ? 0.01 : 0.04));
    for (int frame = 91; frame <= 150; frame++)
        moves_in_images(&graphics, frame / 30.0, 0.04);
    assert_false(moves_in_images(&graphics, 6, 0.01));
    assert_true(moves_in_images(&graphics, 60, 0.01));
    graphics_close(&graphics);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_resting_view_is_the_rendered_picture_and_then_falls_silent),
        cmocka_unit_test(keys_change_the_tiles_or_take_them_away_and_a_cast_gets_none),
        cmocka_unit_test(no_image_outlasts_a_redraw_or_any_ending),
        cmocka_unit_test(a_screenshot_has_the_size_that_was_chosen),
        cmocka_unit_test(images_that_leave_no_time_for_rays_give_way_to_cells_for_a_while),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
