/* A cast in the making, live or offline, and the size that it is held to. A zeroed one is not recording. */
#pragma once

#include "cell/ansi.h"
#include "cell/cast.h"

typedef struct Recorder {
    Arena arena;
    Cast cast;
    char *scratch;
    CellGrid blank; /* of the screen's size; with `whole`, for drawing all of it in the first frame */
    char *whole;
    double growth; /* bytes in the file for each byte of terminal output */
} Recorder;

/* `fd` stays the caller's. Errors here and below give the reason without the file's name. */
bool recorder_start(Recorder *recorder, int fd, Size size, const char *title, Error *error);

static inline bool recorder_is_on(const Recorder *recorder) {
    return recorder->scratch;
}

/* Records the changes that have led to `screen`, and a resize first if its size is new. */
bool recorder_add(Recorder *recorder, double time_s, const CellGrid *screen, Span changes, Error *error);

/* The terminal bytes a second that keep the file to its default size: 7.2 MB for 30 s, more above 3000 cells. */
double recorder_default_rate(const Recorder *recorder);

/* Writes the closing event, unless `error` is NULL, and frees the recorder. */
bool recorder_finish(Recorder *recorder, double time_s, Error *error);
