/* The commands. Each leaves the printing of its error to app_main. */
#pragma once

#include "app/document.h"
#include "app/note.h"
#include "app/options.h"

/* What every command may use. */
typedef struct Context {
    Options options;
    Pool *pool;
    const Kernel *kernel;
} Context;

Status command_live(const Context *context, Error *error);
Status command_render(const Context *context, Error *error);
Status command_info(const Context *context, Error *error);
Status command_scenes(const Context *context, Error *error);
Status command_bake(const Context *context, Error *error);
Status command_bench(const Context *context, Error *error);
Status command_doctor(const Context *context, Error *error);

/* All of the program. Returns its exit status. */
int app_main(int argument_count, char **arguments);

static inline Request request_for(const Context *context, const char *name) {
    const Options *options = &context->options;
    return (Request){name,        context->kernel, {context->pool, NULL, (float)options->island_share, options->kiosk},
                     options->up, options->look,   options->stops};
}

/* For a command that has no screen. It prints any warnings. */
static inline Document *load_aloud(const Context *context, Error *error) {
    Document *document = document_load(request_for(context, context->options.scene), error);
    if (document)
        document_print_warnings(document);
    return document;
}

/* Likewise. It gives the subject its baked light, if that is the kind to use. */
bool light_aloud(const Context *context, Document *document, Error *error);

static inline Status status_from(bool ok) {
    return ok ? STATUS_DONE : STATUS_FAILED;
}

/* The options' choices, and `automatic` where they have none. */
static inline CellStyle style_chosen(CellStyle chosen, CellStyle automatic) {
    const ColorMode color = chosen.color ? chosen.color : automatic.color;
    const GlyphMode glyphs = color == COLOR_MONO ? GLYPHS_ASCII : automatic.glyphs; /* it has many more tones */
    return (CellStyle){chosen.glyphs ? chosen.glyphs : glyphs, color};
}

/* --size, or --pixels as cells, or `otherwise`. */
static inline Size cells_chosen(const Options *options, Size otherwise) {
    if (!options->pixels.columns)
        return options->cells.columns ? options->cells : otherwise;
    return (Size){clamp_i(options->pixels.columns / CELL_WIDTH, 1, GRID_MAX_SIDE),
                  clamp_i(options->pixels.rows / CELL_HEIGHT, 1, GRID_MAX_SIDE)};
}

static inline Size points_of_cells(Size cells) {
    return (Size){cells.columns * CELL_WIDTH, cells.rows * CELL_HEIGHT};
}
