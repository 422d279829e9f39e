/* The picture as glyphs and colours, sent as changes to what a terminal already shows. */
#pragma once

#include "cell/encoder.h"
#include "output/settings.h"

typedef struct CellOutput {
    Output output;
    Pool *pool;
    Fitter fitter;
    Encoder encoder;
    const CellGrid *overlay; /* text to lay over the picture, CELL_UNKNOWN where there is none; may be NULL */
} CellOutput;

extern const OutputType CELL_OUTPUT;

/* `settings` gives the size in cells, the style and the cell shape. If memory runs out, the arena says so. */
void cell_output_init(CellOutput *cells, const OutputSettings *settings, Pool *pool, Arena *arena);

/* For outputs that are built on this one. */
void cell_output_take(Output *output, const Framebuffer *frame);
Encoded cell_output_encode(CellOutput *cells, EncodeRequest request);

/* The best fit, whole, as lines of text. */
bool cell_output_write_lines(const CellOutput *cells, int fd, size_t *size_out, Error *error);
