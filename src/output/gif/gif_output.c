/* An animated GIF, of pixels or of painted cells. The frames are kept until the end, as the palette must suit them all.
 */
#include "output/cells.h"
#include "output/formats.h"
#include "output/gif/cell_painter.h"
#include "output/gif/gif_writer.h"

/* 1.85 MB for 4 s at 480x300, which chat programs and code hosts take without complaint. */
static const double BYTES_A_PIXEL_A_SECOND = 3.2;

static const size_t MOST_PIXELS = (size_t)1 << 28; /* in all the frames: a gigabyte */
static const Size USUAL_PIXELS = {480, 300};

typedef struct GifOutput {
    CellOutput cells; /* of which only the Output is used for a GIF of pixels */
    CellPainter *painter;
    OutputSettings settings;
    Size size;
    Arena arena;
    Bitmap *frames;
    size_t count;
} GifOutput;

static Size picture_size(const OutputSettings *settings) {
    if (settings->wants_cells)
        return (Size){settings->cells.columns * PAINTED_WIDTH, settings->cells.rows * PAINTED_HEIGHT};
    return settings->pixels.columns ? settings->pixels : USUAL_PIXELS;
}

static bool make_room(GifOutput *gif, Error *error) {
    const size_t frames = (size_t)(gif->settings.frames + gif->settings.overlap);
    const size_t most_frames = MOST_PIXELS / ((size_t)gif->size.columns * (size_t)gif->size.rows);
    if (gif->settings.fps > GIF_MAX_FPS)
        return FAIL(error, "a GIF plays at most %d frames a second", GIF_MAX_FPS);
    if (frames > most_frames)
        return FAIL(error, "a GIF of %dx%d may have at most %zu frames, and this one has %zu", gif->size.columns,
                    gif->size.rows, most_frames, frames);
    gif->frames = ARENA_ARRAY(&gif->arena, Bitmap, frames);
    for (size_t i = 0; !gif->arena.failed && i < frames; i++)
        gif->frames[i] = bitmap_create(&gif->arena, gif->size.columns, gif->size.rows);
    return !gif->arena.failed || FAIL_MEMORY(error);
}

static bool keep_frame(Output *output, const Framebuffer *frame, EncodeRequest request, Encoded *encoded_out,
                       Error *error) {
    (void)request, (void)encoded_out;
    GifOutput *gif = (GifOutput *)output;
    if (!gif->frames && !make_room(gif, error))
        return false;
    const Bitmap *bitmap = &gif->frames[gif->count++];
    const Fitter *fitter = &gif->cells.fitter;
    if (gif->painter) {
        cell_output_take(output, frame);
        cell_painter_paint(gif->painter, &fitter->best, &fitter->palette, picture_has_alpha(&output->format), bitmap);
    } else {
        bitmap_from_image(bitmap, &frame->color, picture_has_alpha(&output->format), gif->cells.pool);
    }
    return true;
}

static uint8_t mix_channel(uint8_t from, uint8_t to, float share) {
    return (uint8_t)(lerp(from, to, share) + 0.5F);
}

/* Where the motion does repeat, the two are alike and this changes nothing. */
static void fade_in(const Bitmap *first, const Bitmap *past_end, float share) {
    for (size_t i = 0; i < bitmap_area(first); i++) {
        const Rgba8 from = past_end->pixels[i].a ? past_end->pixels[i] : first->pixels[i];
        const Rgba8 to = first->pixels[i].a ? first->pixels[i] : from;
        first->pixels[i] =
            (Rgba8){mix_channel(from.r, to.r, share), mix_channel(from.g, to.g, share),
                    mix_channel(from.b, to.b, share), mix_channel(past_end->pixels[i].a, first->pixels[i].a, share)};
    }
}

static bool finish(Output *output, Error *error) {
    GifOutput *gif = (GifOutput *)output;
    const OutputSettings *settings = &gif->settings;
    const size_t count = (size_t)settings->frames;
    for (size_t i = 0; error && count + i < gif->count; i++)
        fade_in(&gif->frames[i], &gif->frames[count + i], (float)(i + 1) / (float)(settings->overlap + 1));
    const double rate =
        settings->bandwidth > 0 ? settings->bandwidth : BYTES_A_PIXEL_A_SECOND * gif->size.columns * gif->size.rows;
    const GifSettings gif_settings = {settings->fps, (size_t)fmin(rate * (double)count / settings->fps, 1e12),
                                      picture_has_alpha(&output->format), gif->painter};
    const bool ok = !error || gif_write(output->fd, gif->frames, count, gif_settings, gif->cells.pool, error);
    arena_free(&gif->arena);
    return ok;
}

Output *gif_output_create(const OutputSettings *settings, Pool *pool, Arena *arena) {
    static const OutputType GIF = {.encode = keep_frame, .finish = finish};
    GifOutput *gif = ARENA_ARRAY(arena, GifOutput, 1);
    if (!gif)
        return NULL;
    gif->settings = *settings;
    gif->size = picture_size(settings);
    gif->cells = (CellOutput){.output.format = picture_format(settings, gif->size, 1), .pool = pool};
    if (settings->wants_cells) {
        gif->settings.cell_shape = (float)PAINTED_HEIGHT / PAINTED_WIDTH;
        cell_output_init(&gif->cells, &gif->settings, pool, arena);
        if ((gif->painter = ARENA_ARRAY(arena, CellPainter, 1)))
            cell_painter_init(gif->painter);
    }
    gif->cells.output.type = &GIF;
    return &gif->cells.output;
}
