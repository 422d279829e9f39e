/* What the live view says and writes. None of it may end the view: a failure becomes a message. */
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#include "app/live.h"
#include "base/clock.h"
#include "base/file.h"

static const double MESSAGE_S = 2;
static const double ERROR_S = 6;

void live_say(Live *live, bool is_error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(live->message.message, sizeof live->message.message, format, arguments);
    va_end(arguments);
    live->message_is_error = is_error;
    live->message_until_s = clock_now_s() + (is_error ? ERROR_S : MESSAGE_S);
}

static bool write_cells(int fd, const CellGrid *grid, Error *error) {
    Arena arena = {0};
    char *bytes = ARENA_ARRAY(&arena, char, ansi_capacity(grid));
    const bool ok = bytes ? file_write(fd, bytes, ansi_write_lines(grid, bytes).length, error) : FAIL_MEMORY(error);
    arena_free(&arena);
    return ok;
}

bool live_may_write(Live *live) {
    if (live->context->options.kiosk)
        live_say(live, false, "nothing can be saved on this server");
    return !live->context->options.kiosk;
}

void live_save(Live *live, bool as_png) {
    if (!live_may_write(live))
        return;
    const Renderer *renderer = &live->renderer;
    OutputFile file;
    Error error = {"there is no picture yet"};
    bool ok = renderer->fitter.best.cells && renderer->fitter.best.cells[0].code != CELL_UNKNOWN &&
              output_open_new(&file, as_png ? ".png" : ".ans", &error);
    if (ok)
        ok = output_close(&file,
                          as_png ? write_png(file.fd, &renderer->picture, &error)
                                 : write_cells(file.fd, &renderer->fitter.best, &error),
                          &error);
    live_say(live, !ok, ok ? "saved %s" : "not saved: %s", ok ? file.path : error.message);
}

/* A recording is written in place, so that it is there however the program ends. */
bool live_start_recording(Live *live, const char *path, Size size, Error *error) {
    OutputFile *file = &live->recording;
    if (path) {
        snprintf(file->path, sizeof file->path, "%s", path);
        file->fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
        if (file->fd < 0)
            return FAIL(error, "%s: %s", path, strerror(errno));
    } else if (!output_open_new(file, ".cast", error)) {
        return false;
    }
    live->recording_began_s = clock_now_s();
    Error cause;
    if (!recorder_start(&live->recorder, file->fd, size.columns, size.rows, path_name(live->loading.name), &cause)) {
        live_lose_output(live, file->path, &cause);
        close(file->fd);
    }
    return true;
}

void live_lose_output(Live *live, const char *path, const Error *cause) {
    error_format(&live->lost_output, "stopped writing %s%s%s", path ? path : "", path ? ": " : "", cause->message);
    live_say(live, true, "%s", live->lost_output.message);
}

void live_record_frame(Live *live, Span changes) {
    Error cause;
    if (!recorder_is_on(&live->recorder) || recorder_add(&live->recorder, clock_now_s() - live->recording_began_s,
                                                         &live->renderer.encoder.shown, changes, &cause))
        return;
    recorder_finish(&live->recorder, 0, NULL);
    close(live->recording.fd);
    live_lose_output(live, live->recording.path, &cause);
}

void live_stop_recording(Live *live) {
    if (!recorder_is_on(&live->recorder))
        return;
    Error cause;
    if (recorder_finish(&live->recorder, clock_now_s() - live->recording_began_s, &cause))
        live_say(live, false, "saved %s", live->recording.path);
    else
        live_lose_output(live, live->recording.path, &cause);
    close(live->recording.fd);
}
