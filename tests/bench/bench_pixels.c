/* Bytes for a still picture in each graphics protocol, beside chafa's at no more error; and the size, time and error of
 * a GIF. Every output is decoded and compared with the PNG of the same picture. */
#include "base/clock.h"
#include "output/graphics/protocol.h"
#include "support/check.h"
#include "support/decode_graphics.h"
#include "support/scratch.h"

enum { WIDTH = 800, HEIGHT = 480, MOST_TOLERANCE = 6, GIF_FRAMES = 100, GIF_CHECK_EVERY = 11 };

typedef struct StillScore {
    size_t bytes;
    double delta_e;
} StillScore;

static Arena arena;
static const char *scenes[] = {"court", "statues", "cornell"};

static Bitmap read_png(const char *path) {
    const FileData file = read_all(path);
    return decode_png((Span){file.bytes, file.size}, &arena);
}

static StillScore ours(GraphicsMode mode, const Bitmap *truth, int tolerance) {
    ImageEncoder encoder;
    image_encoder_init(&encoder, &(GraphicsSupport){.mode = mode, .sixel_colors = 256}, WIDTH, HEIGHT, &arena);
    char *bytes = ARENA_ARRAY(&arena, char, encoder.protocol->capacity(WIDTH, HEIGHT));
    const char *end = encoder.protocol->put_image(&encoder, &(ImageCommand){*truth, .tolerance = tolerance}, bytes);
    const Bitmap decoded = decode_first_image(bytes, &arena);
    return (StillScore){(size_t)(end - bytes), bitmap_delta_e(&decoded, truth)};
}

/* Without a terminal, chafa takes a cell for 8x8 pixels. In two of the protocols it sends the pixels as they are. */
static StillScore chafas(GraphicsMode mode, const Bitmap *truth) {
    const char *format = mode == GRAPHICS_KITTY ? "kitty" : mode == GRAPHICS_SIXEL ? "sixels" : "iterm";
    const char *stream = shell("chafa -f %s --size %dx%d --stretch still.png", format, WIDTH / 8, HEIGHT / 8).out;
    if (mode != GRAPHICS_SIXEL)
        return (StillScore){strlen(stream), 0};
    const Bitmap decoded = decode_first_image(stream, &arena);
    return (StillScore){strlen(stream), bitmap_delta_e(&decoded, truth)};
}

TEST(stills) {
    puts("A still of 800x480    chafa: bytes, dE    finest: bytes, dE    at chafa's dE or less: bytes, dE, share");
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        assert_int_equal(
            shell("raytty render %s --light direct --pixels %dx%d -o still.png", scenes[i], WIDTH, HEIGHT).status, 0);
        const Bitmap truth = read_png("still.png");
        for (GraphicsMode mode = GRAPHICS_KITTY; mode < GRAPHICS_MODE_COUNT; mode++) {
            const StillScore peer = chafas(mode, &truth);
            const StillScore finest = ours(mode, &truth, 0);
            StillScore matched = finest;
            for (int tolerance = 1; tolerance <= MOST_TOLERANCE; tolerance++) {
                const StillScore score = ours(mode, &truth, tolerance);
                if (score.delta_e > peer.delta_e)
                    break;
                matched = score;
            }
            printf("%-12.12s %-7s %12zu %5.2f %14zu %5.2f %24zu %5.2f %5.2f\n", path_name(scenes[i]),
                   GRAPHICS_NAMES[mode], peer.bytes, peer.delta_e, finest.bytes, finest.delta_e, matched.bytes,
                   matched.delta_e, (double)matched.bytes / (double)peer.bytes);
        }
        arena_free(&arena);
    }
}

TEST(gifs) {
    puts("\nA GIF of 4 s at 480x300: bytes, seconds, dE");
    for (size_t i = 0; i < COUNT_OF(scenes); i += 2) {
        const char *options = "--light direct --pixels 480x300 --fps 25 --tour";
        const double start_s = clock_now_s();
        assert_int_equal(shell("raytty render %s %s --frames %d -o a.gif", scenes[i], options, GIF_FRAMES).status, 0);
        const double took_s = clock_now_s() - start_s;
        const FileData file = read_all("a.gif");
        const Animation gif = decode_gif((Span){file.bytes, file.size}, &arena);
        double sum = 0;
        for (int frame = 0; frame < GIF_FRAMES; frame += GIF_CHECK_EVERY) {
            shell("raytty render %s %s --start %d -o frame.png", scenes[i], options, frame);
            const Bitmap truth = read_png("frame.png");
            sum += pow(bitmap_delta_e(&gif.frames[frame], &truth), 2);
        }
        printf("%-12.12s %9zu %6.1f %5.2f\n", path_name(scenes[i]), file.size, took_s,
               sqrt(sum / (double)groups_of(GIF_FRAMES, GIF_CHECK_EVERY)));
        arena_free(&arena);
    }
}

/* A model, if one is named, takes the last scene's place. */
int main(int count, char **arguments) {
    char *model = count > 1 ? realpath(arguments[1], NULL) : NULL;
    scenes[COUNT_OF(scenes) - 1] = model ? model : scenes[COUNT_OF(scenes) - 1];
    const struct CMUnitTest benchmarks[] = {cmocka_unit_test(stills), cmocka_unit_test(gifs)};
    const int failures = cmocka_run_group_tests(benchmarks, scratch_enter, scratch_leave);
    free(model);
    return failures;
}
