#include <fcntl.h>
#include <unistd.h>

#include "base/random.h"
#include "cell/glyphs.h"
#include "output/gif/cell_painter.h"
#include "output/gif/gif_writer.h"
#include "support/check.h"
#include "support/decode_graphics.h"
#include "support/scratch.h"

enum { FRAMES = 12, WIDTH = 160, HEIGHT = 100 };

static Arena arena;
static size_t last_size;

static Animation round_trip(const Bitmap *frames, size_t count, GifSettings settings) {
    Error error;
    const int fd = creat("test.gif", 0600);
    CHECK(gif_write(fd, frames, count, settings, NULL, &error), "%s", error.message);
    close(fd);
    const FileData file = read_all("test.gif");
    last_size = file.size;
    const Animation animation = decode_gif((Span){file.bytes, file.size}, &arena);
    assert_int_equal(animation.count, count);
    return animation;
}

static void make_frames(Bitmap frames_out[FRAMES], bool has_hole) {
    for (int i = 0; i < FRAMES; i++)
        frames_out[i] = make_test_bitmap(WIDTH, HEIGHT, 2 * i, has_hole, &arena);
}

/* Runs of every length, and enough of them to fill the dictionary several times. */
TEST(few_colours_are_kept_exactly) {
    Random random = {7, 0};
    Bitmap frames[3];
    for (unsigned i = 0; i < COUNT_OF(frames); i++) {
        frames[i] = bitmap_create(&arena, 311, 149);
        uint32_t bits = 0;
        for (size_t at = 0; at < bitmap_area(&frames[i]); at++) {
            bits = random_bits(&random) % (1 + 20 * i) == 0 ? random_bits(&random) : bits;
            frames[i].pixels[at] = (Rgba8){(bits & 3) * 85, (bits >> 2 & 3) * 85, (bits >> 4 & 3) * 85, 255};
        }
    }
    const Animation animation = round_trip(frames, COUNT_OF(frames), (GifSettings){.fps = 10, .is_exact = true});
    for (size_t i = 0; i < COUNT_OF(frames); i++)
        assert_memory_equal(animation.frames[i].pixels, frames[i].pixels, bitmap_area(frames) * sizeof(Rgba8));
    arena_free(&arena);
}

TEST(an_animation_loops_keeps_time_and_is_close_to_its_frames) {
    Bitmap frames[FRAMES];
    make_frames(frames, false);
    const Animation animation = round_trip(frames, FRAMES, (GifSettings){.fps = 30, .bytes = 1 << 20});
    assert_true(animation.loops);
    assert_int_equal(animation.duration_ms, 400);
    for (int i = 0; i < FRAMES; i++)
        assert_true(bitmap_delta_e(&animation.frames[i], &frames[i]) < 2);
    const size_t ample_size = last_size;
    const Animation tight = round_trip(frames, FRAMES, (GifSettings){.fps = 30, .bytes = 1});
    assert_true(last_size < ample_size && bitmap_delta_e(&tight.frames[FRAMES - 1], &frames[FRAMES - 1]) < 4);
    arena_free(&arena);
}

TEST(what_rests_does_not_flicker) {
    Bitmap frames[FRAMES];
    make_frames(frames, false);
    const Animation animation = round_trip(frames, FRAMES, (GifSettings){.fps = 25, .bytes = 1});
    for (int i = 1; i < FRAMES; i++)
        for (int y = 0; y < HEIGHT; y++) /* the disc never reaches the last quarter */
            assert_memory_equal(bitmap_row(&animation.frames[i], y) + WIDTH * 3 / 4,
                                bitmap_row(&animation.frames[0], y) + WIDTH * 3 / 4, WIDTH / 4 * sizeof(Rgba8));
    arena_free(&arena);
}

TEST(transparent_pixels_stay_transparent) {
    const Bitmap frame = make_test_bitmap(WIDTH, HEIGHT, 0, true, &arena);
    const Animation animation = round_trip(&frame, 1, (GifSettings){.fps = 25, .bytes = 1, .has_alpha = true});
    for (size_t at = 0; at < bitmap_area(&frame); at++)
        assert_int_equal(animation.frames[0].pixels[at].a, frame.pixels[at].a);
    arena_free(&arena);
}

TEST(cells_are_painted_as_unicode_describes_them) {
    static const struct {
        uint32_t code;
        int inked, x, y; /* how many pixels, and one of them */
    } CASES[] = {{' ', 0, 0, 0},     {0x2582, 32, 0, 12}, {0x258E, 32, 1, 0},  {0x259D, 32, 4, 7},
                 {0x2594, 16, 7, 1}, {0x2880, 4, 5, 13},  {0x1FB00, 20, 3, 4}, {FULL_BLOCK, 128, 0, 0}};
    static CellPainter painter;
    cell_painter_init(&painter);
    const Bitmap bitmap = bitmap_create(&arena, PAINTED_WIDTH, PAINTED_HEIGHT);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        cell_painter_paint(&painter, &(CellGrid){1, 1, &(Cell){CASES[i].code, 0xFF0000, INK_DEFAULT}}, NULL, true,
                           &bitmap);
        int inked = 0;
        for (size_t at = 0; at < bitmap_area(&bitmap); at++)
            inked += bitmap.pixels[at].a > 0;
        assert_int_equal(inked, CASES[i].inked);
        assert_int_equal(bitmap_row(&bitmap, CASES[i].y)[CASES[i].x].r, inked ? 255 : 0);
    }
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(few_colours_are_kept_exactly),
        cmocka_unit_test(an_animation_loops_keeps_time_and_is_close_to_its_frames),
        cmocka_unit_test(what_rests_does_not_flicker),
        cmocka_unit_test(transparent_pixels_stay_transparent),
        cmocka_unit_test(cells_are_painted_as_unicode_describes_them),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
