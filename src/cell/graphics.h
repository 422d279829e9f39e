/* The ways in which a terminal may show real pixels in place of glyphs. */
#pragma once

#include <stdbool.h>

typedef enum GraphicsMode {
    GRAPHICS_AUTO,
    GRAPHICS_OFF,
    GRAPHICS_KITTY,
    GRAPHICS_SIXEL,
    GRAPHICS_ITERM2,
    GRAPHICS_MODE_COUNT,
} GraphicsMode;

/* By GraphicsMode, then NULL. */
extern const char *const GRAPHICS_NAMES[];

/* The most pixels that are drawn for a window: those of a 4K screen. */
enum { MOST_SCREEN_PIXELS = 3840 * 2160 };

/* In pixels, for a terminal that does not say. */
enum { USUAL_CELL_WIDTH = 8 };

/* What one terminal offers. */
typedef struct GraphicsSupport {
    GraphicsMode mode;           /* never GRAPHICS_AUTO */
    int cell_width, cell_height; /* in pixels of the screen; 0 if the terminal does not say */
    int sixel_colors;            /* the size of an image's palette */
    int max_width, max_height;   /* of one sixel image */
    bool may_cover_last_row;     /* it has a way to put an image there without scrolling the screen */
} GraphicsSupport;

static inline bool graphics_support_equal(const GraphicsSupport *a, const GraphicsSupport *b) {
    return a->mode == b->mode && a->cell_width == b->cell_width && a->cell_height == b->cell_height &&
           a->sixel_colors == b->sixel_colors && a->max_width == b->max_width && a->max_height == b->max_height &&
           a->may_cover_last_row == b->may_cover_last_row;
}

/* Takes away every image that kitty's protocol has put on the screen, and frees the terminal's copies. */
#define KITTY_REMOVE_ALL "\033_Ga=d,d=A,q=2\033\\"
