#include "output/recorder.h"

/* Servers cap uploads, by default at 8 MB. */
static const double FILE_BYTES_A_SECOND = 240e3;
static const double CELLS_AT_THAT_RATE = 100 * 30;

static bool make_room(Recorder *recorder, int columns, int rows, Error *error) {
    arena_free(&recorder->arena);
    recorder->blank = grid_create(&recorder->arena, columns, rows);
    recorder->whole = ARENA_ARRAY(&recorder->arena, char, ansi_capacity(&recorder->blank));
    recorder->scratch = ARENA_ARRAY(&recorder->arena, char, cast_capacity(ansi_capacity(&recorder->blank)));
    return !recorder->arena.failed || FAIL_MEMORY(error);
}

bool recorder_start(Recorder *recorder, int fd, Size size, const char *title, Error *error) {
    *recorder = (Recorder){.cast.fd = fd, .growth = 1.5};
    if (make_room(recorder, size.columns, size.rows, error) &&
        cast_write_header(&recorder->cast, size.columns, size.rows, title, error))
        return true;
    recorder_finish(recorder, 0, NULL);
    return false;
}

bool recorder_add(Recorder *recorder, double time_s, const CellGrid *screen, Span changes, Error *error) {
    const bool resized = screen->columns != recorder->blank.columns || screen->rows != recorder->blank.rows;
    if (resized && !(make_room(recorder, screen->columns, screen->rows, error) &&
                     cast_write_resize(&recorder->cast, time_s, screen->columns, screen->rows, error)))
        return false;
    if (!recorder->cast.has_frames)
        changes = ansi_write_changes(&recorder->blank, NULL, screen, SIZE_MAX, recorder->whole);
    const size_t size_before = recorder->cast.size;
    if (!cast_write_frame(&recorder->cast, time_s, changes, recorder->scratch, error))
        return false;

    if (changes.length > 1000)
        recorder->growth +=
            ((double)(recorder->cast.size - size_before) / (double)(changes.length + CAST_FRAME_OVERHEAD) -
             recorder->growth) /
            4;
    return true;
}

double recorder_default_rate(const Recorder *recorder) {
    return FILE_BYTES_A_SECOND * fmax(1, (double)grid_area(&recorder->blank) / CELLS_AT_THAT_RATE) / recorder->growth;
}

bool recorder_finish(Recorder *recorder, double time_s, Error *error) {
    const bool ok = !error || cast_write_end(&recorder->cast, time_s, recorder->blank.rows, error);
    arena_free(&recorder->arena);
    *recorder = (Recorder){0};
    return ok;
}
