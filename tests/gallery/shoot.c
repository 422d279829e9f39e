/* Photographs a program on a pseudo-terminal, as libvterm shows it.
 * Usage: shoot FONT COLUMNS ROWS FRAMES PREFIX COMMAND
 * With no FRAMES it waits for a still picture. Else it takes that many, at twelve a second. */
#include <fcntl.h>
#include <stb_truetype.h>
#include <unistd.h>

#include "base/clock.h"
#include "output/atomic_file.h"
#include "output/formats.h"
#include "support/check.h"
#include "support/pty.h"
#include "support/scratch.h"

enum { WIDTH = 8, HEIGHT = 16, BASELINE = 12, FPS = 12 };

typedef unsigned char Cover[HEIGHT][WIDTH];

/* Terminals draw the Block Primitives themselves, so that they meet with no gap. */
static bool block_covers(uint32_t code, int x, int y) {
    static const unsigned QUADRANTS[] = {4, 8, 1, 13, 9, 7, 11, 2, 6, 14}; /* from U+2596; bits in reading order */
    if (code >= 0x2596)
        return QUADRANTS[code - 0x2596] >> (2 * x / WIDTH + 2 * (2 * y / HEIGHT)) & 1;
    if (code >= 0x2581 && code <= 0x2588)
        return y >= HEIGHT - (int)(code - 0x2580) * HEIGHT / 8;
    if (code >= 0x2589 && code <= 0x258F)
        return x < (int)(0x2590 - code) * WIDTH / 8;
    return code == 0x2580   ? y < HEIGHT / 2
           : code == 0x2590 ? x >= WIDTH / 2
           : code == 0x2594 ? y < HEIGHT / 8
                            : x >= WIDTH * 7 / 8;
}

static void draw_glyph(const stbtt_fontinfo *font, uint32_t code, Cover cover_out) {
    const bool is_block = code >= 0x2580 && code <= 0x259F && (code < 0x2591 || code > 0x2593);
    const float scale = stbtt_ScaleForPixelHeight(font, HEIGHT - 0.5F);
    int width = 0;
    int height = 0;
    int left = 0;
    int top = 0;
    unsigned char *ink =
        is_block ? NULL : stbtt_GetCodepointBitmap(font, scale, scale, (int)code, &width, &height, &left, &top);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            const int row = y - BASELINE - top;
            const bool is_inked = ink && x >= left && x < left + width && row >= 0 && row < height;
            cover_out[y][x] = is_block ? 255 * block_covers(code, x, y) : is_inked ? ink[row * width + x - left] : 0;
        }
    stbtt_FreeBitmap(ink, NULL);
}

static Rgb color_at(const Emulator *emulator, VTermColor color) {
    vterm_screen_convert_color_to_rgb(emulator->screen, &color);
    return rgb_from_srgb8((Srgb8){color.rgb.red, color.rgb.green, color.rgb.blue});
}

static void draw_screen(const Emulator *emulator, const stbtt_fontinfo *font, const Image *picture) {
    for (int row = 0; row < emulator->rows; row++)
        for (int column = 0; column < emulator->columns; column++) {
            VTermScreenCell cell;
            Cover cover;
            vterm_screen_get_cell(emulator->screen, (VTermPos){row, column}, &cell);
            draw_glyph(font, cell.chars[0] ? cell.chars[0] : ' ', cover);
            const Rgb ink = color_at(emulator, cell.attrs.reverse ? cell.bg : cell.fg);
            const Rgb paper = color_at(emulator, cell.attrs.reverse ? cell.fg : cell.bg);
            for (int y = 0; y < HEIGHT; y++)
                for (int x = 0; x < WIDTH; x++)
                    image_row(picture, row * HEIGHT + y)[column * WIDTH + x] =
                        float4_lerp(paper, ink, (float)cover[y][x] / 255);
        }
}

/* So that no frame is caught half drawn. */
static void await_whole_frame(Pty *pty, double time_s) {
    pty_pump(pty, time_s - clock_now_s());
    while (pty_pump(pty, 0.003) > 0)
        continue;
}

int main(int count, char **arguments) {
    CHECK(count == 7, "usage: shoot FONT COLUMNS ROWS FRAMES PREFIX COMMAND");
    const int columns = (int)strtol(arguments[2], NULL, 10);
    const int rows = (int)strtol(arguments[3], NULL, 10);
    const int frames = (int)strtol(arguments[4], NULL, 10);
    stbtt_fontinfo font;
    CHECK(stbtt_InitFont(&font, (const unsigned char *)read_all(arguments[1]).bytes, 0), "that is not a font");
    CHECK(scratch_enter(NULL) == 0, "no scratch folder");
    Pty *pty = pty_start(columns, rows, arguments[6]);
    pty_await_frames(pty, frames ? 20 : 1);
    if (frames == 0)
        pty_await_still(pty);
    Arena arena = {0};
    const Image film = image_create(&arena, columns * WIDTH, rows * HEIGHT * max_i(frames, 1));
    CHECK(!arena.failed, "out of memory");
    const double start_s = clock_now_s();
    for (int pass = 0; pass < 2; pass++) /* the files are written last, as that is slow */
        for (int i = 0; i < max_i(frames, 1); i++) {
            const Image picture = {film.width, rows * HEIGHT, film.stride, image_row(&film, i * rows * HEIGHT)};
            char path[PATH_MAX];
            OutputFile file;
            Error error;
            snprintf(path, sizeof path, "%s%03d.png", arguments[5], i);
            if (pass == 0) {
                await_whole_frame(pty, start_s + (double)i / FPS);
                draw_screen(&pty->emulator, &font, &picture);
            } else {
                CHECK(output_open(&file, path, &error) &&
                          output_close(&file, write_png(file.fd, &picture, false, &error), &error),
                      "%s", error.message);
            }
        }
    pty_close(pty);
    arena_free(&arena);
    return scratch_leave(NULL);
}
