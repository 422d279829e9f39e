/* Writes an animation that loops, as GIF89a. All frames share one palette, and a pixel that does not change is not
 * drawn again, so nothing flickers. */
#pragma once

#include "base/error.h"
#include "output/bitmap.h"

enum { GIF_MAX_FPS = 50 }; /* browsers slow down anything faster */

typedef struct GifSettings {
    double fps;
    size_t bytes;   /* the size to aim for; the error that it may add to get there is limited */
    bool has_alpha; /* pixels that are not solid show what lies behind the picture */
    bool is_exact;  /* every pixel gets its nearest colour, whatever the size */
} GifSettings;

/* The frames have one size, with sides below 65536. The error gives the reason without the file's name. */
bool gif_write(int fd, const Bitmap *frames, size_t count, GifSettings settings, Pool *pool, Error *error);
