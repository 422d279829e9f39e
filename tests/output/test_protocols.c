#include "base/random.h"
#include "output/graphics/protocol.h"
#include "support/check.h"
#include "support/decode_graphics.h"

static Arena arena;
static size_t last_size;

static Bitmap round_trip(GraphicsMode mode, const Bitmap *bitmap, int tolerance, int colors) {
    ImageEncoder encoder;
    image_encoder_init(&encoder, &(GraphicsSupport){.mode = mode, .sixel_colors = colors}, bitmap->width,
                       bitmap->height, &arena);
    const size_t capacity = encoder.protocol->capacity(bitmap->width, bitmap->height);
    char *bytes = ARENA_ARRAY(&arena, char, 2 * capacity);
    const ImageCommand image = {*bitmap, 3, 2, 7, 1, .tolerance = tolerance};
    last_size = (size_t)(encoder.protocol->put_image(&encoder, &image, bytes) - bytes);
    assert_in_range(last_size, 1, capacity - 1);
    return decode_first_image(bytes, &arena);
}

static Bitmap noise(int width, int height) {
    const Bitmap bitmap = bitmap_create(&arena, width, height);
    for (uint32_t i = 0; i < bitmap_area(&bitmap); i++)
        memcpy(&bitmap.pixels[i], &(uint32_t){hash_pair(i, 5)}, sizeof(Rgba8));
    return bitmap;
}

static void check_within_tolerance(GraphicsMode mode) {
    const Bitmap whole = make_test_bitmap(150, 90, 0, false, &arena);
    const Bitmap bitmaps[] = {whole, bitmap_crop(&whole, 30, 20, 61, 35), bitmap_crop(&whole, 5, 5, 1, 1),
                              make_test_bitmap(47, 33, 0, true, &arena), noise(64, 48)};
    for (const Bitmap *bitmap = bitmaps; bitmap < bitmaps + COUNT_OF(bitmaps); bitmap++)
        for (int tolerance = 0; tolerance <= 6; tolerance += 3) {
            const Bitmap decoded = round_trip(mode, bitmap, tolerance, 0);
            assert_true(decoded.width == bitmap->width && decoded.height == bitmap->height);
            for (int i = 0; i < bitmap->width * bitmap->height; i++) {
                const Rgba8 got = decoded.pixels[i];
                const Rgba8 wanted = bitmap_row(bitmap, i / bitmap->width)[i % bitmap->width];
                const int miss = max_i(abs(got.r - wanted.r), max_i(abs(got.g - wanted.g), abs(got.b - wanted.b)));
                CHECK(miss <= tolerance && got.a == wanted.a, "pixel %d is off by %d", i, miss);
            }
        }
    arena_free(&arena);
}

TEST(kitty_gets_every_pixel_within_the_tolerance) {
    check_within_tolerance(GRAPHICS_KITTY);
}

TEST(iterm2_gets_every_pixel_within_the_tolerance_or_names_the_missing_package) {
    Error error;
    if (graphics_is_built_in(GRAPHICS_ITERM2, &error))
        check_within_tolerance(GRAPHICS_ITERM2);
    else
        assert_contains(error.message, "zlib1g-dev");
}

/* Multiples of 51 are whole percentages, so they lose nothing; this shows that layers overpaint each other rightly. */
TEST(sixel_keeps_a_picture_of_few_colours_exactly) {
    Random random = {3, 0};
    for (int trial = 0; trial < 30; trial++) {
        const Bitmap bitmap =
            bitmap_create(&arena, 1 + (int)(random_bits(&random) % 70), 1 + (int)(random_bits(&random) % 20));
        uint32_t bits = 0;
        for (size_t i = 0; i < bitmap_area(&bitmap); i++) {
            bits = random_bits(&random) % (1 + (unsigned)trial) == 0 ? random_bits(&random) : bits;
            const Rgba8 color = {bits & 1 ? 255 : 51, bits & 2 ? 204 : 0, bits & 4 ? 255 : 0, 255};
            bitmap.pixels[i] = bits >> 3 & 7 ? color : (Rgba8){0};
        }
        assert_memory_equal(round_trip(GRAPHICS_SIXEL, &bitmap, 0, 256).pixels, bitmap.pixels,
                            bitmap_area(&bitmap) * sizeof(Rgba8));
    }
    arena_free(&arena);
}

TEST(sixel_is_close_to_a_shaded_picture_and_trades_error_for_bytes) {
    const Bitmap bitmap = make_test_bitmap(200, 100, 0, false, &arena);
    const Bitmap fine = round_trip(GRAPHICS_SIXEL, &bitmap, 0, 256);
    const size_t fine_size = last_size;
    const Bitmap rough = round_trip(GRAPHICS_SIXEL, &bitmap, 3, 256);
    assert_true(bitmap_delta_e(&fine, &bitmap) < 2);
    assert_true(bitmap_delta_e(&rough, &bitmap) < 5 && last_size < fine_size * 2 / 3);
    const Bitmap random = noise(100, 30);
    round_trip(GRAPHICS_SIXEL, &random, 0, 256);
    arena_free(&arena);
}

TEST(the_quantizer_finds_the_entry_that_a_plain_search_finds) {
    const Bitmap bitmap = noise(60, 60);
    Quantizer quantizer;
    quantizer_init(&quantizer, &arena);
    quantizer_train(&quantizer, &bitmap, 1, (QuantizerSettings){37, 256, 0});
    assert_int_equal(quantizer.count, 37);
    bitmap.pixels[0] = (Rgba8){255, 255, 255, 255};
    for (size_t i = 0; i < bitmap_area(&bitmap); i++) {
        const Lab color = lab_from_rgba8(bitmap.pixels[i]);
        const float found = lab_distance2(color, quantizer.labs[quantizer_nearest(&quantizer, bitmap.pixels[i])]);
        for (int entry = 0; entry < quantizer.count; entry++)
            assert_true(found <= 1.001F * lab_distance2(color, quantizer.labs[entry]));
    }
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kitty_gets_every_pixel_within_the_tolerance),
        cmocka_unit_test(iterm2_gets_every_pixel_within_the_tolerance_or_names_the_missing_package),
        cmocka_unit_test(sixel_keeps_a_picture_of_few_colours_exactly),
        cmocka_unit_test(sixel_is_close_to_a_shaded_picture_and_trades_error_for_bytes),
        cmocka_unit_test(the_quantizer_finds_the_entry_that_a_plain_search_finds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
