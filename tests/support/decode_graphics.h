/* Decoders for what the graphics protocols write, made from their specifications. Each fails the test on bad input. */
#pragma once

#include "base/text.h"
#include "output/bitmap.h"

/* Of the text between "ESC P" and the string terminator. Pixels that it leaves alone are transparent. */
Bitmap decode_sixel(Span body, Arena *arena);

Span decode_base64(Span text, Arena *arena);

/* Skips the test in a build without stb. */
Bitmap decode_png(Span file, Arena *arena);

typedef struct Animation {
    Bitmap *frames; /* whole, as a viewer shows them */
    int count;
    int duration_ms;
    bool loops;
} Animation;

/* Skips the test in a build without stb. */
Animation decode_gif(Span file, Arena *arena);

/* One of kitty's commands, with all its chunks. */
typedef struct KittyCommand {
    char action, target; /* the keys a and d */
    int id, layer, columns, rows;
    bool keeps_cursor;
    Bitmap bitmap;
} KittyCommand;

/* Reads from the "ESC _ G" at `*cursor`, and moves it past the command. */
KittyCommand decode_kitty(const char **cursor, Arena *arena);

/* Of the text between "ESC ]" and BEL. */
Bitmap decode_iterm2(Span body, int *columns_out, int *rows_out, Arena *arena);

/* Of the first image in a NUL-terminated stream, in any of the three protocols. */
Bitmap decode_first_image(const char *stream, Arena *arena);

/* A picture with gradients, edges and noise, that differs with `phase`. With `has_hole`, a disc in it is transparent.
 */
Bitmap make_test_bitmap(int width, int height, int phase, bool has_hole, Arena *arena);

bool bitmap_is_clear(const Bitmap *bitmap);

/* The root of the mean squared ΔE, over the pixels that are solid in `truth`. */
double bitmap_delta_e(const Bitmap *bitmap, const Bitmap *truth);
