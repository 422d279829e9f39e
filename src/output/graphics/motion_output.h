/* A changing picture on a terminal that can show real pixels. It is drawn in cells, after any tiles of the last resting
 * picture have been taken away. Where the link allows, each frame goes as one image instead, at the cells' resolution,
 * which the terminal stretches. Nothing allocates after motion_output_init. */
#pragma once

#include "output/graphics/still_output.h"

typedef struct MotionOutput {
    Output output;
    StillOutput *still; /* which has the cells */
    ImageEncoder encoder;
    Bitmap picture;
    char *bytes;
    bool is_moving;
    bool sends_images;
    bool is_fitted, is_sent; /* the picture in hand: to cells, and as an image */
    int tolerance;           /* of the next image */
    int overruns;            /* frames in a row that were too large even at the most tolerance */
    size_t frame_bytes;      /* that the link carries in a frame's time */
    size_t needed_bytes;     /* with fewer, cells look better */
} MotionOutput;

/* If memory runs out, the arena says so. */
void motion_output_init(MotionOutput *motion, StillOutput *still, Arena *arena);

/* Call before each frame is rendered. With `frame_bytes` 0, it keeps to cells. */
void motion_output_plan(MotionOutput *motion, size_t frame_bytes, bool is_moving);
