#include <locale.h>
#include <wchar.h>

#include "base/random.h"
#include "cell/encoder.h"
#include "support/check.h"
#include "support/emulator.h"

typedef struct Rig {
    Arena arena;
    Image picture;
    Fitter fitter;
    Encoder encoder;
    Emulator emulator;
} Rig;

static Rig rig;

static void rig_open(int columns, int rows, CellStyle style) {
    rig.picture = image_create(&rig.arena, columns * CELL_WIDTH, rows * CELL_HEIGHT);
    fitter_init(&rig.fitter, style, columns, rows, &rig.arena);
    encoder_init(&rig.encoder, columns, rows, &rig.arena);
    emulator_open(&rig.emulator, columns, rows);
}

static void rig_close(void) {
    emulator_close(&rig.emulator);
    arena_free(&rig.arena);
}

static void show_random_discs(Random *random, int count) {
    for (int i = 0; i < count; i++) {
        const Vec2 center = {random_between(random, 0, (float)rig.picture.width),
                             random_between(random, 0, (float)rig.picture.height)};
        const float radius = random_between(random, 2, 30);
        const Rgb color = rgb(random_between(random, 0, 1), random_between(random, 0, 1), random_between(random, 0, 1));
        for (int y = max_i(0, (int)(center.y - radius)); y < min_i(rig.picture.height, (int)(center.y + radius)); y++)
            for (int x = 0; x < rig.picture.width; x++)
                if (square((float)x - center.x) + square((float)y - center.y) < square(radius))
                    image_row(&rig.picture, y)[x] = color * (0.5F + 0.5F * ((float)y - center.y) / radius);
    }
    fitter_fit(&rig.fitter, &rig.picture, NULL);
}

static Encoding send(size_t budget, bool is_still, const char *text) {
    encoder_begin(&rig.encoder, &rig.fitter);
    grid_print(&rig.encoder.wanted, 0, rig.encoder.wanted.rows - 1, (Cell){' ', ink_indexed(7), ink_indexed(4)}, text);
    const Encoding encoding = encoder_encode(&rig.encoder, &rig.fitter, budget, is_still, NULL);
    assert_in_range(encoding.changes.length, 0, budget);
    emulator_feed(&rig.emulator, encoding.changes);
    return encoding;
}

/* Over the best fit's, for each point of those rows. */
static float excess_error(int first_row, int end_row) {
    const int columns = rig.encoder.shown.columns;
    float sum = 0;
    for (size_t i = (size_t)first_row * (size_t)columns; i < (size_t)end_row * (size_t)columns; i++)
        sum += candidate_of_cell(&rig.fitter, i, rig.encoder.shown.cells[i]).error -
               candidate_of_cell(&rig.fitter, i, rig.fitter.best.cells[i]).error;
    return sum / (float)((end_row - first_row) * columns * CELL_POINTS);
}

TEST(the_terminal_shows_what_the_encoder_believes_and_a_still_converges) {
    Random random = {11, 0};
    for (GlyphMode glyphs = GLYPHS_BLOCKS; glyphs < GLYPH_MODE_COUNT; glyphs++)
        for (ColorMode color = COLOR_TRUE; color <= COLOR_MONO; color++) {
            rig_open(1 + (int)(random_bits(&random) % 30), 1 + (int)(random_bits(&random) % 14),
                     (CellStyle){glyphs, color});
            for (int frame = 0; frame < 8; frame++) {
                show_random_discs(&random, 4);
                send((size_t)exp2f(random_between(&random, 0, 14)), false, frame % 3 ? "12 fps" : "");
                emulator_assert_shows(&rig.emulator, &rig.encoder.shown);
            }
            for (int frame = 0; !send(400, true, "still").is_exact; frame++)
                CHECK(frame < 150, "%s in %s does not converge", GLYPH_NAMES[glyphs], COLOR_NAMES[color]);
            emulator_assert_shows(&rig.emulator, &rig.encoder.wanted);
            assert_int_equal(send(400, true, "still").changes.length, 0);
            rig_close();
        }
}

TEST(a_large_screen_with_bytes_to_spare_stays_within_a_step_of_the_picture) {
    Random random = {13, 0};
    rig_open(180, 60, (CellStyle){GLYPHS_BLOCKS, COLOR_TRUE});
    for (int frame = 0; frame < 4; frame++) {
        show_random_discs(&random, frame == 0 ? 400 : 40);
        send(SIZE_MAX, false, frame % 2 ? "30 fps" : "");
        emulator_assert_shows(&rig.emulator, &rig.encoder.shown);
        assert_near(excess_error(0, 59), 0, 0.3);
        assert_true(frame % 2 == 0 || grid_row(&rig.encoder.shown, 59)[0].code == '3');
    }
    show_random_discs(&random, 200);
    assert_true(send(5000, false, "").filled_budget);
    emulator_assert_shows(&rig.emulator, &rig.encoder.shown);
    assert_true(send(SIZE_MAX, true, "").is_exact);
    rig_close();
}

TEST(a_tight_budget_is_used_up_and_spread_evenly) {
    float error_before = INFINITY;
    for (size_t budget = 1500; budget <= 12000; budget *= 2) {
        rig_open(60, 24, (CellStyle){GLYPHS_BLOCKS, COLOR_TRUE});
        Random random = {13, 0};
        show_random_discs(&random, 300);
        send(SIZE_MAX, true, "");
        float top = 0;
        float bottom = 0;
        for (int frame = 0; frame < 10; frame++) {
            show_random_discs(&random, 60);
            const Encoding encoding = send(budget, false, "");
            assert_true(encoding.filled_budget && encoding.changes.length > budget * 85 / 100);
            top += excess_error(0, 8);
            bottom += excess_error(16, 24);
        }
        assert_true(bottom < 1.6F * top && top < 1.6F * bottom && top + bottom < error_before * 0.7F);
        error_before = top + bottom;
        rig_close();
    }
}

TEST(seamless_glyphs_never_ink_most_of_a_cells_lower_edge) {
    Random random = {17, 0};
    rig_open(30, 12, (CellStyle){GLYPHS_SEAMLESS, COLOR_TRUE});
    for (int frame = 0; frame < 6; frame++) {
        show_random_discs(&random, 40);
        send(frame ? 1500 : SIZE_MAX, false, "");
        for (size_t i = 0; i < grid_area(&rig.encoder.shown); i++) {
            const wchar_t code = (wchar_t)rig.encoder.shown.cells[i].code;
            CHECK(code && wcschr(L" \u2598\u259D\u2580\u2594\u258C", code), "U+%X was sent", (unsigned)code);
        }
    }
    rig_close();
}

TEST(wide_and_decomposed_characters_reach_the_screen_and_leave_it_cleanly) {
    if (!setlocale(LC_CTYPE, "C.UTF-8"))
        skip();
    Random random = {29, 0};
    rig_open(9, 2, (CellStyle){GLYPHS_BLOCKS, COLOR_TRUE});
    show_random_discs(&random, 9);
    send(SIZE_MAX, true, "\u70B9e\u0323\u0302\u1112\u1161\u11AB\u304B\u3099x\u70B9");
    static const uint32_t EXPECTED[][4] = {{0, 0x70B9}, {2, 'e', 0x323, 0x302}, {3, 0xD55C}, {5, 0x304C}, {7, 'x'}};
    for (size_t i = 0; i < COUNT_OF(EXPECTED); i++) {
        VTermScreenCell cell = {0};
        vterm_screen_get_cell(rig.emulator.screen, (VTermPos){1, (int)EXPECTED[i][0]}, &cell);
        for (int k = 0; k < 3 && EXPECTED[i][k + 1]; k++)
            assert_int_equal(cell.chars[k], EXPECTED[i][k + 1]);
    }
    static const char *const TEXTS[] = {"a\u70B9\u4E91", "\u70B9b\u4E91\u4E91", "abc", "\u4E91", ""};
    for (int frame = 0; frame < 40; frame++)
        send(random_bits(&random) % 120, false, TEXTS[random_bits(&random) % COUNT_OF(TEXTS)]);
    assert_true(send(SIZE_MAX, true, "").is_exact);
    emulator_assert_shows(&rig.emulator, &rig.fitter.best);
    rig_close();
    setlocale(LC_CTYPE, "C");
}

TEST(a_shift_leaves_no_blank_however_tight_the_budget) {
    Random random = {23, 0};
    for (size_t budget = 200; budget < 600; budget += 40) {
        rig_open(60, 12, (CellStyle){GLYPHS_BLOCKS, COLOR_TRUE});
        show_random_discs(&random, 300);
        send(SIZE_MAX, true, "");
        for (int y = 0; y < rig.picture.height; y++)
            memmove(image_row(&rig.picture, y), image_row(&rig.picture, y) + 60, 180 * sizeof(Rgb));
        fitter_fit(&rig.fitter, &rig.picture, NULL);
        send(budget, false, "");
        for (size_t i = 0; i < grid_area(&rig.encoder.shown); i++)
            assert_int_not_equal(rig.encoder.shown.cells[i].code, CELL_UNKNOWN);
        rig_close();
    }
}

TEST(a_pan_is_followed_by_sliding_the_rows) {
    for (int step = -9; step <= 9; step += 6) {
        rig_open(60, 12, (CellStyle){GLYPHS_BLOCKS, COLOR_TRUE});
        Random random = {19, 0};
        show_random_discs(&random, 300);
        send(SIZE_MAX, true, "");
        const int width = rig.picture.width;
        for (int frame = 0; frame < 6; frame++) {
            for (int y = 0; y < rig.picture.height; y++) {
                Rgb before[60 * CELL_WIDTH];
                memcpy(before, image_row(&rig.picture, y), sizeof before);
                for (int x = 0; x < width; x++)
                    image_row(&rig.picture, y)[x] = before[clamp_i(x + step * CELL_WIDTH, 0, width - 1)];
            }
            fitter_fit(&rig.fitter, &rig.picture, NULL);
            send(1000, false, "");
            emulator_assert_shows(&rig.emulator, &rig.encoder.shown);
            assert_near(excess_error(0, 12), 0, 3 * 3); /* without slides, it is about 30 ΔE off */
        }
        rig_close();
    }
}

TEST(text_goes_first_and_leaves_no_trace) {
    rig_open(40, 12, (CellStyle){GLYPHS_BLOCKS, COLOR_TRUE});
    Random random = {17, 0};
    show_random_discs(&random, 100);
    send(SIZE_MAX, true, "");
    show_random_discs(&random, 100);
    send(120, false, "a\033[2Jb");
    assert_contains(emulator_text(&rig.emulator), "a?[2Jb");
    for (int frame = 0; frame < 5; frame++)
        send(300, false, "");
    assert_null(strstr(emulator_text(&rig.emulator), "2J"));
    rig_close();
}

TEST(prices_are_the_bytes_that_the_writer_takes) {
    static const Ink INKS[] = {INK_INDEXED | 3, INK_INDEXED | 12, INK_INDEXED | 16, INK_INDEXED | 231,
                               0x000A64,        0xFFFFFF,         INK_DEFAULT};
    for (size_t i = 0; i < COUNT_OF(INKS) * COUNT_OF(INKS); i++) {
        Cell shown[12] = {0};
        Cell next[12] = {0};
        char bytes[1024];
        const int gap = (int)(i % 12);
        next[gap] = (Cell){i % 3 == 0   ? ' '
                           : i % 3 == 1 ? 0x2584
                                        : 0x1FB00,
                           INKS[i % COUNT_OF(INKS)], INKS[i / COUNT_OF(INKS)]};
        const size_t start =
            gap == 0 ? strlen("\033[m\033[H") : strlen("\033[m\033[;H") + ansi_digits((unsigned)gap + 1);
        const size_t length =
            ansi_write_changes(&(CellGrid){12, 1, shown}, NULL, &(CellGrid){12, 1, next}, SIZE_MAX, bytes).length;
        assert_int_equal(length, start + ansi_cell_bytes((Pen){INK_DEFAULT, INK_DEFAULT}, next[gap]));
    }
}

int main(void) {
    setlocale(LC_CTYPE, "C.UTF-8");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_terminal_shows_what_the_encoder_believes_and_a_still_converges),
        cmocka_unit_test(a_large_screen_with_bytes_to_spare_stays_within_a_step_of_the_picture),
        cmocka_unit_test(a_tight_budget_is_used_up_and_spread_evenly),
        cmocka_unit_test(seamless_glyphs_never_ink_most_of_a_cells_lower_edge),
        cmocka_unit_test(a_shift_leaves_no_blank_however_tight_the_budget),
        cmocka_unit_test(wide_and_decomposed_characters_reach_the_screen_and_leave_it_cleanly),
        cmocka_unit_test(a_pan_is_followed_by_sliding_the_rows),
        cmocka_unit_test(text_goes_first_and_leaves_no_trace),
        cmocka_unit_test(prices_are_the_bytes_that_the_writer_takes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
