#include "base/random.h"
#include "cell/cuts.h"
#include "cell/fit_ink.h"
#include "support/check.h"

enum { COLUMNS = 8, ROWS = 8, WIDTH = COLUMNS * CELL_WIDTH, HEIGHT = ROWS * CELL_HEIGHT };

static Arena arena;
static Fitter fitter;
static Rgb pixels[HEIGHT][WIDTH];

static void use(GlyphMode glyphs, ColorMode color) {
    arena_free(&arena);
    fitter_init(&fitter, (CellStyle){glyphs, color}, COLUMNS, ROWS, &arena);
}

static Cell fit(void) {
    fitter_fit(&fitter, &(Image){WIDTH, HEIGHT, WIDTH, pixels[0]}, NULL);
    return fitter.best.cells[0];
}

/* Bit 4y + x of the mask is a point of every cell. */
static Cell fit_mask(uint32_t mask, Rgb on, Rgb off) {
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            pixels[y][x] = mask >> (y % CELL_HEIGHT * CELL_WIDTH + x % CELL_WIDTH) & 1 ? on : off;
    return fit();
}

TEST(a_picture_of_a_block_element_gives_that_element) {
    static const uint32_t CASES[][2] = {
        {0xF0000000, 0x2581}, {0xFFF00000, 0x2583}, {0xFFFFFFF0, 0x2587}, {0x0000FFFF, 0x2580}, {0x11111111, 0x258E},
        {0x33333333, 0x258C}, {0x77777777, 0x258A}, {0x00003333, 0x2598}, {0x3333CCCC, 0x259E}, {0x3333FFFF, 0x259B}};
    use(GLYPHS_BLOCKS, COLOR_TRUE);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const Cell cell = fit_mask(CASES[i][0], rgb(1, 0, 0), rgb(0, 0, 1));
        assert_true(cell_looks_same(cell, (Cell){CASES[i][1], 0xFF0000, 0x0000FF}));
    }
    assert_true(cell_looks_same(fit_mask(0, rgb_grey(0), rgb_grey(0.2159F)), (Cell){' ', 0, 0x808080}));
    use(GLYPHS_HALF, COLOR_TRUE);
    assert_true(cell_looks_same(fit_mask(0xFFFF0000, rgb_grey(1), rgb_grey(0)), (Cell){0x2584, 0xFFFFFF, 0}));
    use(GLYPHS_BLOCKS, COLOR_MONO);
    assert_int_equal(fit_mask(0xFFFF0000, rgb_grey(1), rgb_grey(0)).code, 0x2584);
    assert_int_equal(fit_mask(0xFFFF0000, rgb_grey(0), rgb_grey(1)).code, 0x2580);
}

/* Unicode names each by the parts that it fills, counted from 1. */
TEST(patterns_have_the_characters_that_unicode_names) {
    assert_int_equal(glyph_of_parts(0x01, 3), 0x1FB00); /* SEXTANT-1 */
    assert_int_equal(glyph_of_parts(0x16, 3), 0x1FB14); /* SEXTANT-235 */
    assert_int_equal(glyph_of_parts(0x3E, 3), 0x1FB3B); /* SEXTANT-23456 */
    assert_int_equal(glyph_of_parts(0x2A, 3), 0x2590);  /* RIGHT HALF BLOCK */
    assert_int_equal(glyph_of_parts(0x04, 4), 0x1CD00); /* OCTANT-3 */
    assert_int_equal(glyph_of_parts(0x06, 4), 0x1CD01); /* OCTANT-23 */
    assert_int_equal(glyph_of_parts(0xFE, 4), 0x1CDE5); /* OCTANT-2345678 */
    assert_int_equal(glyph_of_parts(0xF0, 4), 0x2584);  /* LOWER HALF BLOCK */
    assert_int_equal(glyph_of_dots(0x55), 0x2847);      /* DOTS-1237 */
    assert_int_equal(glyph_of_dots(0x82), 0x2888);      /* DOTS-48 */
}

static float error_by_hand(const Lab points[CELL_POINTS], unsigned pattern, Lab fg, Lab bg) {
    float error = 0;
    for (int point = 0; point < CELL_POINTS; point++)
        error += lab_distance2(points[point], pattern >> (point / 8 * 2 + point % 4 / 2) & 1 ? fg : bg) -
                 lab_distance2(points[point], (Lab){0});
    return error;
}

static Lab random_lab(Random *random) {
    return (Lab){random_between(random, -20, 20), random_between(random, -20, 20), random_between(random, -20, 20), 0};
}

TEST(moments_price_every_octant_as_a_sum_over_points_does) {
    use(GLYPHS_OCTANT, COLOR_TRUE);
    const Mosaic *mosaic = &fitter.mosaic;
    for (Random random = {3, 0}; random.drawn < 3000;) {
        Lab points[CELL_POINTS];
        Lab mean = {0};
        for (int i = 0; i < CELL_POINTS; i++) {
            pixels[i / CELL_WIDTH][i % CELL_WIDTH] = rgb_from_lab((Lab){60, 0, 0, 0} + random_lab(&random));
            mean += (points[i] = lab_from_rgb(pixels[i / CELL_WIDTH][i % CELL_WIDTH])) / (float)CELL_POINTS;
        }
        for (int i = 0; i < CELL_POINTS; i++)
            points[i] -= mean;
        Moments moments[MOSAIC_MAX_GROUPS];
        CutBatch cut = {.count = 1, .means = fitter.means, .moments = moments};
        cut_finder(KERNEL_AUTO)(mosaic, &(Image){WIDTH, HEIGHT, WIDTH, pixels[0]}, 0, &cut);
        assert_near(lab_distance2(cut.means[0], mean), 0, 1e-4);
        Moments single[MOSAIC_MAX_GROUPS];
        mosaic_moments(mosaic, points, single);
        for (int glyph = 0; glyph < mosaic->glyph_count; glyph++)
            assert_near(lab_distance2(moment_of(moments, glyph), moment_of(single, glyph)), 0, 1e-3);
        const Lab fg = random_lab(&random) / 3;
        const Lab bg = random_lab(&random) / 3;
        Lab other;
        const Choice one = mosaic_best_with_one(mosaic, moments, (Lab){0}, fg, true, 0, &other);
        float least = INFINITY;
        for (unsigned pattern = 0; pattern < 256; pattern++) {
            least = min_f(least, error_by_hand(points, pattern, fg, bg));
            assert_true(one.error <= error_by_hand(points, pattern, fg, other) + 0.1F);
            if (glyph_of_parts(pattern, 4) == mosaic_code(mosaic, one.place))
                assert_near(one.error, error_by_hand(points, pattern, fg, other), 0.1);
            if (glyph_of_parts(pattern, 4) == mosaic->glyphs[cut.glyphs[0]].code)
                assert_near(-cut.gains[0], error_by_hand(points, pattern, cut.fgs[0] - mean, cut.bgs[0] - mean), 0.1);
        }
        assert_near(mosaic_best_with_both(mosaic, moments, (Lab){0}, fg, bg, 0, 0).error, least, 0.1);
        assert_true(-cut.gains[0] <= one.error + 0.1F && one.error <= least + 0.1F);
    }
}

TEST(every_kernel_cuts_cells_to_the_same_bits_and_inks_as_the_scalar_conversion) {
    enum { COUNT = COLUMNS - 1 };
    use(GLYPHS_BLOCKS, COLOR_TRUE);
    Random random = {9, 0};
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        pixels[i / WIDTH][i % WIDTH] =
            rgb_from_lab((Lab){12 + 2.5F * (float)(i % WIDTH), 0, 0, 0} + random_lab(&random));
    static Moments moments[2][COUNT * MOSAIC_MAX_GROUPS];
    static CutBatch batches[2];
    for (KernelKind kind = KERNEL_PLAIN; kind < KERNEL_KIND_COUNT; kind++) {
        CutBatch *batch = &batches[kind != KERNEL_PLAIN];
        *batch = (CutBatch){
            .column = 1, .row = 2, .count = COUNT, .means = fitter.means, .moments = moments[kind != KERNEL_PLAIN]};
        cut_finder(kernel_kind_resolve(kind))(&fitter.mosaic, &(Image){WIDTH, HEIGHT, WIDTH, pixels[0]}, 0, batch);
        assert_memory_equal(batch->moments, moments[0], sizeof moments[0]);
        assert_memory_equal(batch->glyphs, batches[0].glyphs, COUNT * sizeof(int32_t));
        assert_memory_equal(batch->fgs, batches[0].fgs, COUNT * sizeof(Lab));
        for (int i = 0; i < COUNT; i++) {
            assert_int_equal(batch->fg_inks[i], palette_ink(&fitter.palette, batch->fgs[i]));
            assert_int_equal(batch->bg_inks[i], palette_ink(&fitter.palette, batch->bgs[i]));
        }
    }
}

TEST(palette_entries_are_the_nearest_in_lab_and_mixes_are_nearer) {
    for (ColorMode mode = COLOR_256; mode <= COLOR_8; mode++) {
        use(GLYPHS_BLOCKS, mode);
        const Palette *palette = &fitter.palette;
        float single = 0;
        float mixed = 0;
        for (Random random = {5, 0}; random.drawn < 900;) {
            const Lab color =
                lab_from_rgb(rgb(square(random_between(&random, 0, 1)), square(random_between(&random, 0, 1)),
                                 square(random_between(&random, 0, 1))));
            float least = INFINITY;
            for (unsigned entry = mode == COLOR_256 ? 16 : 0; entry < (mode == COLOR_256  ? 256
                                                                       : mode == COLOR_16 ? 16
                                                                                          : 8);
                 entry++)
                least = min_f(least, lab_distance2(color, palette->labs[entry]));
            assert_true(mode != COLOR_256 || palette_nearest(palette, color) >= 16);
            assert_near(sqrtf(lab_distance2(color, palette->labs[palette_nearest(palette, color)])), sqrtf(least),
                        3.9); /* a box's diagonal */
            const Mix mix = palette_mix(palette, color);
            single += least;
            mixed += lab_distance2(
                color, lab_from_rgb(float4_lerp(palette->colors[mix.first], palette->colors[mix.second], mix.share)));
        }
        assert_true(mixed < single / 2);
    }
}

TEST(dither_does_not_crawl_when_another_cell_changes) {
    for (GlyphMode glyphs = GLYPHS_BLOCKS; glyphs < GLYPH_MODE_COUNT; glyphs++)
        for (ColorMode color = COLOR_256; color <= COLOR_MONO; color++) {
            use(glyphs, color);
            fit_mask(0, rgb_grey(0), rgb(0.21F, 0.33F, 0.47F));
            Cell before[COLUMNS * ROWS];
            memcpy(before, fitter.best.cells, sizeof before);
            for (int y = 0; y < CELL_HEIGHT; y++)
                pixels[y][0] = pixels[y][1] = pixels[y][2] = pixels[y][3] = rgb_grey(1);
            assert_false(cell_looks_same(fit(), before[0]));
            const size_t near = glyphs_are_mosaic(glyphs) ? 1 : COLUMNS * (SURROUND_ROWS + 1);
            assert_memory_equal(before + near, fitter.best.cells + near, sizeof before - near * sizeof(Cell));
        }
}

TEST(ascii_ink_rises_with_lightness_and_follows_lines) {
    use(GLYPHS_ASCII, COLOR_MONO);
    float ink = 0;
    for (int step = 0; step <= 50; step++) {
        const float cover = fitter.font.cover[fit_mask(0, rgb_grey(0), rgb_grey(square((float)step / 50))).code - ' '];
        assert_true(cover >= ink && (step > 0 || cover == 0));
        ink = cover;
    }
    assert_true(ink > 0.25F);
    use(GLYPHS_ASCII, COLOR_TRUE);
    assert_non_null(strchr("|!", (int)fit_mask(0x66666666, rgb_grey(0.3F), rgb_grey(0)).code));
    assert_int_equal(fit_mask(0x11224488, rgb_grey(1), rgb_grey(0)).code, '/');
    assert_int_equal(fit_mask(0x88442211, rgb_grey(1), rgb_grey(0)).code, '\\');
    assert_int_equal(fit_mask(0xF0000000, rgb_grey(1), rgb_grey(0)).code, '_');
    assert_int_equal(fit_mask(0x000F0000, rgb_grey(1), rgb_grey(0)).code, '-');
}

/* The two colours are equally light, so tone alone would show nothing. */
TEST(mono_ascii_outlines_a_shape_and_leaves_plain_areas_alone) {
    use(GLYPHS_ASCII, COLOR_MONO);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            const bool is_inside = x >= 6 && x < 26 && y >= 12 && 2 * x + y < 92;
            pixels[y][x] = rgb_from_lab((Lab){40, is_inside ? 30 : -30, 20, 0});
        }
    fit();
    assert_int_equal(grid_row(&fitter.best, 3)[1].code, '|');
    assert_int_equal(grid_row(&fitter.best, 1)[3].code, '-');
    assert_true(grid_row(&fitter.best, 6)[4].code == '/' || grid_row(&fitter.best, 6)[5].code == '/');
    assert_int_equal(grid_row(&fitter.best, 3)[3].code, ' ');
    assert_int_equal(grid_row(&fitter.best, 0)[7].code, ' ');
}

TEST(a_night_sky_in_256_colours_has_no_wide_bands) {
    use(GLYPHS_BLOCKS, COLOR_256);
    Lab before = {0};
    for (int step = 0; step <= 40; step++) {
        fit_mask(0, rgb_grey(0), float4_lerp(rgb(0.01F, 0.035F, 0.11F), rgb(0.03F, 0.09F, 0.24F), (float)step / 40));
        Rgb sum = {0};
        for (int i = 0; i < COLUMNS * ROWS; i++) {
            const Cell cell = fitter.best.cells[i];
            const float cover = cell.code == ' ' ? 0 : (float)(cell.code - LIGHT_SHADE + 1) / 4;
            sum += float4_lerp(fitter.palette.colors[cell.bg & 0xFF], fitter.palette.colors[cell.fg & 0xFF], cover);
        }
        const Lab mean = lab_from_rgb(sum / (COLUMNS * ROWS));
        CHECK(step == 0 || lab_distance2(mean, before) < square(5), "a step of %.1f",
              sqrtf(lab_distance2(mean, before)));
        before = mean;
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_picture_of_a_block_element_gives_that_element),
        cmocka_unit_test(patterns_have_the_characters_that_unicode_names),
        cmocka_unit_test(moments_price_every_octant_as_a_sum_over_points_does),
        cmocka_unit_test(every_kernel_cuts_cells_to_the_same_bits_and_inks_as_the_scalar_conversion),
        cmocka_unit_test(palette_entries_are_the_nearest_in_lab_and_mixes_are_nearer),
        cmocka_unit_test(dither_does_not_crawl_when_another_cell_changes),
        cmocka_unit_test(ascii_ink_rises_with_lightness_and_follows_lines),
        cmocka_unit_test(mono_ascii_outlines_a_shape_and_leaves_plain_areas_alone),
        cmocka_unit_test(a_night_sky_in_256_colours_has_no_wide_bands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
