/* The terminal, and the output that suits its present size and abilities. */
#pragma once

#include "output/cells.h"
#include "term/terminal.h"
#include "ui/graphics.h"

typedef struct Display {
    Terminal terminal;
    CellStyle chosen_style;       /* by the user */
    GraphicsMode chosen_graphics; /* likewise */
    bool wants_graphics;          /* wherever the terminal has them; a key turns this on and off */
    size_t max_pixels;
    bool needs_reset; /* of the screen, which may also have a new size */
    bool uses_curses;
    Arena arena;
    CellOutput *cells; /* NULL until the first display_update */
    Graphics graphics;
    float cell_shape;
    CellGrid hud, hud_sent; /* the text for the next frame, and that of the last */
} Display;

/* Sets what the user has chosen, in a zeroed one. */
void display_choose(Display *display, const OutputSettings *settings, size_t max_pixels);
void display_free(Display *display);

/* The output for the workspace's pipeline. */
Output *display_output(const Display *display);

/* What the terminal offers in the mode that is chosen or found. */
GraphicsSupport display_graphics(const Display *display);

Size display_size(const OutputSettings *settings);
CellStyle display_style(const Display *display);

/* Whether the size, the style or the graphics have changed, and the terminal is ready to follow. */
bool display_is_outdated(Display *display, const OutputSettings *settings);

/* Makes a new output for them. This is where memory is taken, so that frames need none. */
bool display_update(Display *display, const OutputSettings *settings, Pool *pool, Error *error);

/* What the output may make of a frame that is to take so many bytes on the wire. */
size_t display_output_bytes(const Display *display, size_t wire_bytes);

/* Returns the bytes that it takes on the wire. */
size_t display_send(Display *display, const Encoded *encoded);
