/* The two outputs for real pixels, played on a terminal that decodes all that they send. */
#include "output/graphics/motion_output.h"
#include "support/check.h"
#include "support/image_screen.h"

enum { COLUMNS = 24, ROWS = 12, WIDTH = 8, HEIGHT = 17, BUDGET = 1500 };

typedef struct Rig {
    Arena arena;
    CellOutput cells;
    StillOutput still;
    MotionOutput motion;
    CellGrid text;
    Bitmap truth;
    Framebuffer coarse, sharp;
    ImageScreen screen;
} Rig;

static Rig rig;

static Framebuffer frame_of(const Bitmap *bitmap) {
    const Image image = image_create(&rig.arena, bitmap->width, bitmap->height);
    for (size_t i = 0; i < bitmap_area(bitmap); i++)
        image.pixels[i] = rgb_from_srgb8((Srgb8){bitmap->pixels[i].r, bitmap->pixels[i].g, bitmap->pixels[i].b});
    return (Framebuffer){.color = image};
}

static Encoded send(Output *output, size_t budget, bool is_still) {
    Encoded encoded;
    assert_true(output->type->encode(output, &rig.coarse, (EncodeRequest){budget, is_still}, &encoded, NULL));
    image_screen_feed(&rig.screen, encoded.bytes);
    assert_int_equal(rig.screen.unread_length > 0, encoded.opening > 0);
    return encoded;
}

static void move_to(int phase, size_t budget) {
    const Bitmap coarse = make_test_bitmap(COLUMNS * CELL_WIDTH, ROWS * CELL_HEIGHT, phase, false, &rig.arena);
    rig.coarse = frame_of(&coarse);
    motion_output_plan(&rig.motion, budget, true);
    rig.motion.output.type->take(&rig.motion.output, &rig.coarse);
    send(&rig.motion.output, budget, false);
}

static void rest_at(int phase) {
    rig.truth = make_test_bitmap(COLUMNS * WIDTH, ROWS * HEIGHT, phase, false, &rig.arena);
    rig.sharp = frame_of(&rig.truth);
    rig.still.output.type->take(&rig.still.output, &rig.sharp);
    rig.still.is_ready = true;
}

static void rig_open(GraphicsMode mode, bool may_cover_last_row) {
    if (!graphics_is_built_in(mode, &(Error){""}))
        skip();
    const OutputSettings settings = {{COLUMNS, ROWS}, .style = {GLYPHS_BLOCKS, COLOR_TRUE}, .cell_shape = 2.125F};
    const GraphicsSupport support = {mode, WIDTH, HEIGHT, 256, 100, 400, may_cover_last_row};
    cell_output_init(&rig.cells, &settings, NULL, &rig.arena);
    rig.text = grid_create(&rig.arena, COLUMNS, ROWS);
    rig.cells.overlay = &rig.text;
    still_output_init(&rig.still, &rig.cells, &support, SIZE_MAX, &rig.arena);
    motion_output_init(&rig.motion, &rig.still, &rig.arena);
    image_screen_open(&rig.screen, COLUMNS, ROWS, WIDTH, HEIGHT);
    move_to(0, BUDGET);
}

static void rig_close(void) {
    image_screen_close(&rig.screen);
    arena_free(&rig.arena);
}

/* At no time is more sent than the budgets so far, and one tile. */
static void converge(void) {
    size_t total = 0;
    for (size_t frames = 1;; frames++) {
        const Encoded encoded = send(&rig.still.output, BUDGET, true);
        total += encoded.size;
        const size_t tile = rig.still.encoder.protocol->cancel ? 64 : KITTY_PROTOCOL.capacity(80, 4 * HEIGHT);
        CHECK(total <= frames * BUDGET + tile && frames < 400, "%zu bytes in %zu frames", total, frames);
        if (encoded.is_exact)
            break;
    }
    assert_int_equal(send(&rig.still.output, BUDGET, true).size, 0);
}

/* Every cell shows its text with no pixel over it, or else the picture. */
static void assert_sharp_and_readable(void) {
    const Bitmap pixels = image_screen_pixels(&rig.screen);
    const double tolerance = rig.still.support.mode == GRAPHICS_SIXEL ? 3.5 : 0;
    emulator_assert_shows(&rig.screen.text, &rig.text);
    for (int i = 0; i < COLUMNS * ROWS; i++) {
        const Bitmap cell = bitmap_crop(&pixels, i % COLUMNS * WIDTH, i / COLUMNS * HEIGHT, WIDTH, HEIGHT);
        const Bitmap truth = bitmap_crop(&rig.truth, i % COLUMNS * WIDTH, i / COLUMNS * HEIGHT, WIDTH, HEIGHT);
        if (rig.text.cells[i].code != CELL_UNKNOWN)
            assert_true(bitmap_is_clear(&cell));
        else
            CHECK(bitmap_is_opaque(&cell) && bitmap_delta_e(&cell, &truth) <= tolerance, "cell %d is wrong", i);
    }
}

static void assert_cells_alone(void) {
    const Bitmap pixels = image_screen_pixels(&rig.screen);
    assert_true(bitmap_is_clear(&pixels) && !rig.screen.is_in_display_mode);
    emulator_assert_shows(&rig.screen.text, &rig.cells.encoder.shown);
}

static void print(int column, int row, const char *text) {
    grid_print(&rig.text, column, row, (Cell){' ', ink_indexed(15), ink_indexed(4)}, text);
}

static void check_rest_text_and_key(GraphicsMode mode) {
    rig_open(mode, true);
    print(0, ROWS - 1, "a status line, full wide");
    rest_at(0);
    converge();
    assert_sharp_and_readable();
    print(7, 3, "a panel");
    send(&rig.still.output, BUDGET, true);
    emulator_assert_shows(&rig.screen.text, &rig.text);
    const Bitmap pixels = image_screen_pixels(&rig.screen);
    const Bitmap panel = bitmap_crop(&pixels, 7 * WIDTH, 3 * HEIGHT, 7 * WIDTH, HEIGHT);
    assert_true(bitmap_is_clear(&panel));
    converge();
    assert_sharp_and_readable();
    grid_forget(&rig.text);
    rest_at(30); /* the picture has gone on converging */
    converge();
    assert_sharp_and_readable();
    move_to(5, 100);
    assert_cells_alone();
    for (int frames = 1; frames < 6; frames += 2) { /* and now in the middle of an image */
        rest_at(frames);
        for (int i = 0; i < frames; i++)
            send(&rig.still.output, BUDGET / 3, true);
        move_to(frames, BUDGET);
        assert_cells_alone();
    }
    rig_close();
}

TEST(kitty_comes_to_rest_exactly_keeps_text_readable_and_gives_way_at_once) {
    check_rest_text_and_key(GRAPHICS_KITTY);
}

TEST(so_does_sixel_within_its_palette) {
    check_rest_text_and_key(GRAPHICS_SIXEL);
}

TEST(so_does_iterm2) {
    check_rest_text_and_key(GRAPHICS_ITERM2);
}

TEST(the_tile_with_the_most_detail_goes_first_and_unchanged_ones_go_once) {
    rig_open(GRAPHICS_KITTY, true);
    rest_at(0);
    for (size_t i = 0; i < image_area(&rig.sharp.color); i++)
        rig.sharp.color.pixels[i] = rgb_grey(0.2F);
    image_row(&rig.sharp.color, 9 * HEIGHT)[12 * WIDTH] = rgb_grey(1);
    rig.still.output.type->take(&rig.still.output, &rig.sharp);
    send(&rig.still.output, 20, true);
    assert_true(rig.screen.floating_count == 1 && rig.screen.floating->column == 10 && rig.screen.floating->row == 8);
    converge();
    const size_t before = rig.screen.images_received;
    image_row(&rig.sharp.color, 0)[0] = rgb_grey(0.3F);
    rig.still.output.type->take(&rig.still.output, &rig.sharp);
    converge();
    assert_int_equal(rig.screen.images_received, before + 1);
    assert_int_equal(rig.screen.floating_count, before);
    rig_close();
}

TEST(sixel_keeps_off_a_last_row_that_would_scroll) {
    rig_open(GRAPHICS_SIXEL, false);
    rest_at(0);
    converge();
    const Bitmap pixels = image_screen_pixels(&rig.screen);
    const int last_band = (ROWS - 1) * HEIGHT / 6 * 6;
    const Bitmap above = bitmap_crop(&pixels, 0, 0, pixels.width, last_band);
    const Bitmap below = bitmap_crop(&pixels, 0, last_band, pixels.width, pixels.height - last_band);
    assert_true(bitmap_is_opaque(&above) && bitmap_is_clear(&below) && rig.screen.images_received <= 8);
    rig_close();
}

TEST(motion_stays_in_pixels_only_while_the_link_carries_them) {
    rig_open(GRAPHICS_KITTY, true);
    print(3, 3, "text");
    for (int phase = 0; phase < 5; phase++)
        move_to(phase, 1 << 20);
    assert_int_equal(rig.screen.floating_count, 1);
    const Bitmap truth = make_test_bitmap(COLUMNS * CELL_WIDTH, ROWS * CELL_HEIGHT, 4, false, &rig.arena);
    assert_true(bitmap_delta_e(&truth, &rig.screen.floating->command.bitmap) == 0);
    rest_at(4);
    converge();
    assert_sharp_and_readable();
    assert_int_equal(rig.screen.floating_count, rig.still.map.count);
    for (int phase = 0; phase < 16; phase++)
        move_to(phase, 300);
    assert_cells_alone();
    rig_close();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kitty_comes_to_rest_exactly_keeps_text_readable_and_gives_way_at_once),
        cmocka_unit_test(so_does_sixel_within_its_palette),
        cmocka_unit_test(so_does_iterm2),
        cmocka_unit_test(the_tile_with_the_most_detail_goes_first_and_unchanged_ones_go_once),
        cmocka_unit_test(sixel_keeps_off_a_last_row_that_would_scroll),
        cmocka_unit_test(motion_stays_in_pixels_only_while_the_link_carries_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
