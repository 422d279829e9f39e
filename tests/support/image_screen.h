/* A terminal that shows images in all three protocols, over the cells of an Emulator. As in real terminals, text erases
 * the sixel and iTerm2 pixels under it, and kitty's images float above the text until they are removed. */
#pragma once

#include "support/decode_graphics.h"
#include "support/emulator.h"

typedef struct FloatingImage {
    KittyCommand command;
    int column, row;
} FloatingImage;

typedef struct ImageScreen {
    Emulator text;
    int cell_width, cell_height;
    Arena arena;
    Bitmap embedded;
    FloatingImage floating[256];
    size_t floating_count, images_received;
    bool is_in_display_mode; /* sixel images start at the corner */
    char *unread;            /* the start of an image that has not yet ended */
    size_t unread_length;
} ImageScreen;

void image_screen_open(ImageScreen *screen, int columns, int rows, int cell_width, int cell_height);
void image_screen_close(ImageScreen *screen);
void image_screen_feed(ImageScreen *screen, Span bytes);

/* What its images show, and transparent where the cells do. It lasts until the screen is closed. */
Bitmap image_screen_pixels(ImageScreen *screen);
