/* The file of --stats: a line of JSON for each frame, written as the frame ends. */
#pragma once

#include "base/error.h"
#include "sample/settings.h"

typedef struct Stats {
    const char *path; /* NULL if there is no file, and then nothing is written */
    int fd;
} Stats;

typedef struct FrameStats {
    long frame;
    double time_s, duration_s;
    SampleReport sampled;
    size_t bytes;
} FrameStats;

bool stats_open(Stats *stats, const char *path, Error *error);

/* A failure also closes the file. */
bool stats_write(Stats *stats, const FrameStats *frame, Error *error);

void stats_close(Stats *stats);
