/* Bytes and error a frame, beside chafa at its best on the same pictures. Both outputs are played on libvterm, and its
 * screen is compared with the picture at 4x8 points a cell. */
#include "base/image.h"
#include "cell/glyphs.h"
#include "cell/palette.h"
#include "import/image.h"
#include "support/check.h"
#include "support/emulator.h"
#include "support/scratch.h"

enum { COLUMNS = 160, ROWS = 48, CLIPS = 4, FRAMES = 30, CLIP_SPACING = 225 };

#define CLIP "--tour --frames 30 --start %d"

typedef struct Score {
    double bytes, distance2; /* means over the frames */
} Score;

static Palette palette;
static Emulator emulator;
static char event[4 << 20];

/* Of the pixel (x, y) of an 8x16 cell, by Unicode's Block Primitives. */
static float cover_at(uint32_t code, int x, int y) {
    for (unsigned pattern = 0; pattern < 16; pattern++)
        if (code == glyph_of_parts(pattern, 2))
            return (float)(pattern >> (y / 8 * 2 + x / 4) & 1);
    if (code > 0x2580 && code < FULL_BLOCK)
        return y >= 16 - 2 * (int)(code - 0x2580);
    if (code > FULL_BLOCK && code < 0x2590)
        return x < (int)(0x2590 - code);
    if (code >= LIGHT_SHADE && code <= DARK_SHADE)
        return (float)(code - 0x2590) / 4;
    CHECK(code == 0x2594 || code == 0x2595, "U+%X is not a block element", code);
    return code == 0x2594 ? y < 2 : x == 7;
}

static Rgb light_of(Ink ink) {
    return rgb_from_lab(palette_lab(&palette, ink == INK_DEFAULT ? ink_indexed(0) : ink));
}

static double screen_distance2(const Image *reference) {
    double sum = 0;
    for (int i = 0; i < COLUMNS * ROWS; i++) {
        const Cell cell = emulator_cell(&emulator, i % COLUMNS, i / COLUMNS);
        const Rgb fg = light_of(cell.fg);
        const Rgb bg = light_of(cell.bg);
        for (int point = 0; point < CELL_POINTS; point++) {
            const int x = point % CELL_WIDTH;
            const int y = point / CELL_WIDTH;
            const float cover = (cover_at(cell.code, 2 * x, 2 * y) + cover_at(cell.code, 2 * x + 1, 2 * y)) / 2;
            const Rgb wanted = image_row(reference, i / COLUMNS * CELL_HEIGHT + y)[i % COLUMNS * CELL_WIDTH + x];
            sum += lab_distance2(lab_from_rgb(float4_lerp(bg, fg, cover)), lab_from_rgb(wanted));
        }
    }
    return sum / (COLUMNS * ROWS * CELL_POINTS);
}

/* A clip's first frame has no past, so its bytes are left out. */
static void add_frame(Score *score, Span bytes, int clip, int frame) {
    char path[32];
    snprintf(path, sizeof path, "%04d.png", clip * CLIP_SPACING + frame);
    Arena arena = {0};
    Pixels file;
    Error error;
    CHECK(image_read(path, &file, &error), "%s", error.message);
    const Image reference = image_create(&arena, COLUMNS * CELL_WIDTH, ROWS * CELL_HEIGHT);
    for (size_t i = 0; i < image_area(&reference); i++)
        reference.pixels[i] = rgb_from_srgb8((Srgb8){file.rgba[4 * i], file.rgba[4 * i + 1], file.rgba[4 * i + 2]});
    free(file.rgba);
    emulator_feed(&emulator, bytes);
    score->distance2 += screen_distance2(&reference) / (CLIPS * FRAMES);
    score->bytes += frame > 0 ? (double)bytes.length / (CLIPS * (FRAMES - 1)) : 0;
    arena_free(&arena);
}

static Score score_chafa(void) {
    Score score = {0};
    for (int clip = 0; clip < CLIPS; clip++) {
        shell(
            "seq -f %%04.0f %d %d | xargs -P 2 -I N sh -c 'chafa -f symbols -c full --symbols block+space -s %dx%d --stretch -w 9 -O 9 --polite on N.png >N.out'",
            clip * CLIP_SPACING, clip * CLIP_SPACING + FRAMES - 1, COLUMNS, ROWS);
        for (int frame = 0; frame < FRAMES; frame++)
            add_frame(
                &score,
                span_of(shell("printf '\\033[H%%s' \"$(sed '$!s/$/\\r/' %04d.out)\"", clip * CLIP_SPACING + frame).out),
                clip, frame);
    }
    return score;
}

static void compare(const char *scene, double bits_per_s, Score chafa) {
    Score score = {0};
    for (int clip = 0; clip < CLIPS; clip++) {
        const char *cursor = shell("raytty render %s " CLIP " --size %dx%d --bandwidth %.0f -o a.cast && cat a.cast",
                                   scene, clip * CLIP_SPACING, COLUMNS, ROWS, bits_per_s)
                                 .out;
        for (int frame = 0; frame < FRAMES; frame++) {
            double time_s = 0;
            char code = 0;
            Span data;
            CHECK(cast_next_event(&cursor, &time_s, &code, event, &data), "the cast is short");
            add_frame(&score, data, clip, frame);
        }
    }
    printf("  --bandwidth %5.0fk: %6.0f bytes, %4.1f times fewer, dE %.2f (%+.2f)\n", bits_per_s / 1e3, score.bytes,
           chafa.bytes / score.bytes, sqrt(score.distance2), sqrt(score.distance2) - sqrt(chafa.distance2));
    fflush(stdout);
}

int main(void) {
    static const char *const SCENES[] = {"court", "mirrors"};
    static Arena arena;
    CHECK(scratch_enter(NULL) == 0, "no scratch folder");
    palette_init(&palette, COLOR_256, false, &arena);
    emulator_open(&emulator, COLUMNS, ROWS);
    for (size_t i = 0; i < COUNT_OF(SCENES); i++) {
        for (int clip = 0; clip < CLIPS; clip++)
            shell("raytty render %s " CLIP " --pixels 640x384 -o %%04d.png", SCENES[i], clip * CLIP_SPACING);
        const Score chafa = score_chafa();
        printf("%s at 160x48, a frame\n  chafa:              %6.0f bytes, dE %.2f\n", SCENES[i], chafa.bytes,
               sqrt(chafa.distance2));
        compare(SCENES[i], chafa.bytes * 8 * 30 / 6, chafa);
        compare(SCENES[i], chafa.bytes * 8 * 30 / 10, chafa);
        compare(SCENES[i], 900e3, chafa);
    }
    emulator_close(&emulator);
    return scratch_leave(NULL);
}
