/* An asciinema cast that is rendered offline, at a steady frame rate. */
#include "output/cells.h"
#include "output/formats.h"
#include "output/recorder.h"

typedef struct CastOutput {
    CellOutput cells;
    OutputSettings settings;
    Recorder recorder;
    long frames;
} CastOutput;

/* The first frame is whole, so that it can stand for the cast as a poster. */
static bool encode(Output *output, const Framebuffer *frame, EncodeRequest request, Encoded *encoded_out,
                   Error *error) {
    CastOutput *cast = (CastOutput *)output;
    const OutputSettings *settings = &cast->settings;
    const bool is_first = cast->frames == 0;
    if (is_first && !recorder_start(&cast->recorder, output->fd, settings->cells, settings->title, error))
        return false;
    const double cap = settings->bandwidth > 0 ? settings->bandwidth : recorder_default_rate(&cast->recorder);
    const size_t allowed = bytes_under_cap(cap, 1 / settings->fps);
    request = is_first ? (EncodeRequest){SIZE_MAX, true}
                       : (EncodeRequest){allowed - min_size(allowed, CAST_FRAME_OVERHEAD), request.is_still};
    CELL_OUTPUT.encode(output, frame, request, encoded_out, error);
    encoded_out->size += CAST_FRAME_OVERHEAD;
    return recorder_add(&cast->recorder, (double)cast->frames++ / settings->fps, &cast->cells.encoder.shown,
                        encoded_out->bytes, error);
}

static bool finish(Output *output, Error *error) {
    CastOutput *cast = (CastOutput *)output;
    return recorder_finish(&cast->recorder, (double)cast->frames / cast->settings.fps, error);
}

Output *cast_output_create(const OutputSettings *settings, Pool *pool, Arena *arena) {
    static const OutputType CAST = {cell_output_take, encode, NULL, finish};
    CastOutput *cast = ARENA_ARRAY(arena, CastOutput, 1);
    if (cast) {
        cell_output_init(&cast->cells, settings, pool, arena);
        cast->cells.output.type = &CAST;
        cast->settings = *settings;
    }
    return (Output *)cast;
}
