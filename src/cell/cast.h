/* Writes asciicast v2, the format of asciinema. Each event goes to the file whole, in one write, so the file is valid
 * at any moment. After a write that fails, it is cut back to its last whole event. */
#pragma once

#include "base/error.h"
#include "base/text.h"

typedef struct Cast {
    int fd;
    bool has_frames;
    size_t size; /* of what has been written whole */
} Cast;

/* The terminal bytes that cast_write_frame adds to a frame. */
enum { CAST_FRAME_OVERHEAD = 16 };

/* The room that cast_write_frame needs for a frame of `bytes` bytes. */
size_t cast_capacity(size_t bytes);

/* On failure these give the system's reason, without the file's name. */
bool cast_write_header(Cast *cast, int columns, int rows, const char *title, Error *error);

/* One event, so that no player can show half of the frame. It wraps the changes as a synchronized update. */
bool cast_write_frame(Cast *cast, double time_s, Span changes, char *scratch, Error *error);

bool cast_write_resize(Cast *cast, double time_s, int columns, int rows, Error *error);

/* Leaves the player's terminal as it was, with the cursor below the picture. */
bool cast_write_end(Cast *cast, double time_s, int rows, Error *error);
