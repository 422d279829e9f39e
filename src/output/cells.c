#include "output/cells.h"

#include <stdlib.h>

#include "base/file.h"
#include "cell/ansi.h"
#include "cell/cutout.h"
#include "output/formats.h"

enum { USEFUL_RAYS_PER_BYTE = 6 };

void cell_output_init(CellOutput *cells, const OutputSettings *settings, Pool *pool, Arena *arena) {
    const Size size = settings->cells;
    const PictureFormat format = picture_format(settings, (Size){size.columns * CELL_WIDTH, size.rows * CELL_HEIGHT},
                                                (float)CELL_HEIGHT / CELL_WIDTH / settings->cell_shape);
    *cells = (CellOutput){.output = {&CELL_OUTPUT, format, -1}, .pool = pool};
    fitter_init(&cells->fitter, settings->style, size.columns, size.rows, arena);
    encoder_init(&cells->encoder, size.columns, size.rows, arena);
}

void cell_output_take(Output *output, const Framebuffer *frame) {
    CellOutput *cells = (CellOutput *)output;
    fitter_fit(&cells->fitter, &frame->color, cells->pool);
    if (picture_has_alpha(&output->format))
        cutout_apply(&cells->fitter, &frame->color, cells->pool);
}

Encoded cell_output_encode(CellOutput *cells, EncodeRequest request) {
    encoder_begin(&cells->encoder, &cells->fitter);
    if (cells->overlay)
        grid_lay_over(cells->overlay, &cells->encoder.wanted);
    const Encoding encoding =
        encoder_encode(&cells->encoder, &cells->fitter, request.bytes, request.is_still, cells->pool);
    const size_t size = encoding.changes.length;
    return (Encoded){encoding.changes, size, encoding.filled_budget, encoding.is_exact, .cell_bytes = size};
}

static bool encode_changes(Output *output, const Framebuffer *frame, EncodeRequest request, Encoded *encoded_out,
                           Error *error) {
    (void)frame, (void)error;
    *encoded_out = cell_output_encode((CellOutput *)output, request);
    return true;
}

static size_t useful_rays(const Output *output, size_t bytes) {
    return grid_area(&((const CellOutput *)output)->fitter.best) + USEFUL_RAYS_PER_BYTE * min_size(bytes, 1 << 29);
}

const OutputType CELL_OUTPUT = {cell_output_take, encode_changes, useful_rays, NULL};

/* The encoder's own buffer may still be on its way to the terminal. */
bool cell_output_write_lines(const CellOutput *cells, int fd, size_t *size_out, Error *error) {
    char *bytes = malloc(ansi_capacity(&cells->fitter.best));
    *size_out = bytes ? ansi_write_lines(&cells->fitter.best, bytes).length : 0;
    const bool ok = bytes ? file_write(fd, bytes, *size_out, error) : FAIL_MEMORY(error);
    free(bytes);
    return ok;
}

static bool encode_lines(Output *output, const Framebuffer *frame, EncodeRequest request, Encoded *encoded_out,
                         Error *error) {
    (void)frame, (void)request;
    return cell_output_write_lines((CellOutput *)output, output->fd, &encoded_out->size, error);
}

Output *ansi_output_create(const OutputSettings *settings, Pool *pool, Arena *arena) {
    static const OutputType LINES = {cell_output_take, encode_lines, NULL, NULL};
    CellOutput *cells = ARENA_ARRAY(arena, CellOutput, 1);
    if (cells) {
        cell_output_init(cells, settings, pool, arena);
        cells->output.type = &LINES;
    }
    return (Output *)cells;
}
