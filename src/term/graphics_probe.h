/* The part of probing that is about real pixels: which protocol, and how large a cell is. It does no I/O. */
#pragma once

#include "cell/graphics.h"
#include "cell/grid.h"

/* Sizes are in pixels, with the width as `columns`, and are 0 until they are known. */
typedef struct GraphicsProbe {
    bool lists_sixel; /* among its primary device attributes */
    int sixel_colors;
    Size sixel_limit;
    Size reported_cell; /* by a reply */
    Size window_cell;   /* by the window's size, which the caller sets */
} GraphicsProbe;

/* XTWINOPS 16, and then XTSMGRAPHICS for the colours and the largest image. A terminal without sixel may take the
 * latter for a command to scroll. */
#define ASK_CELL_SIZE "\033[16t"
#define ASK_SIXEL_LIMITS "\033[?1;1;0S\033[?2;1;0S"

void graphics_probe_take_reply(GraphicsProbe *probe, const char *reply);

/* Zero if the terminal does not say, or says what no font has. */
Size graphics_probe_cell(const GraphicsProbe *probe);

/* What the terminal offers in that mode. `version` is its answer to XTVERSION. */
GraphicsSupport graphics_probe_support(const GraphicsProbe *probe, GraphicsMode mode, const char *version);
