#include "import/stream.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/scalar.h"

enum { BUFFER_BYTES = 256 << 10, CANCEL_CHECK_MS = 50 };

bool stream_open(Stream *stream, const char *path, Progress *progress, Error *error) {
    *stream = (Stream){.path = path, .progress = progress, .error = error};
    stream->fd = file_open(path, SIZE_MAX, &stream->size, error);
    return stream->fd >= 0 && (stream->size > 0 || FAIL(error, "%s: is empty", path));
}

void stream_close(Stream *stream) {
    if (stream->fd >= 0)
        close(stream->fd);
    free(stream->buffer);
}

static bool make_room(Stream *stream, size_t count) {
    const size_t held = (size_t)(stream->end - stream->at);
    if (held > 0)
        memmove(stream->buffer, stream->at, held);
    const size_t capacity = count > stream->capacity ? max_size(BUFFER_BYTES, 2 * count) : stream->capacity;
    char *buffer = capacity > stream->capacity ? realloc(stream->buffer, capacity + 1) : stream->buffer;
    if (buffer) {
        stream->buffer = buffer;
        stream->capacity = capacity;
    }
    stream->at = stream->buffer;
    stream->end = stream->buffer + held;
    return buffer || FAIL_MEMORY(stream->error);
}

static bool read_more(Stream *stream) {
    const double share = stream->size ? (double)stream->end_offset / (double)stream->size : -1;
    do {
        if (!progress_report(stream->progress, "reading", share))
            return FAIL_CANCELLED(stream->error);
    } while (poll(&(struct pollfd){stream->fd, POLLIN, 0}, 1, CANCEL_CHECK_MS) == 0);
    const ssize_t count = read(stream->fd, stream->end, stream->capacity - (size_t)(stream->end - stream->buffer));
    if (count < 0)
        return errno == EINTR || FAIL(stream->error, "%s", strerror(errno));
    stream->ended = count == 0;
    stream->end += count;
    stream->end_offset += (size_t)count;
    return true;
}

bool stream_fill(Stream *stream, size_t count) {
    if ((size_t)(stream->end - stream->at) < count && !stream->ended && !stream->failed) {
        stream->failed = !make_room(stream, count);
        while (!stream->failed && !stream->ended && (size_t)(stream->end - stream->at) < count)
            stream->failed = !read_more(stream);
        if (stream->end)
            *stream->end = 0;
    }
    return (size_t)(stream->end - stream->at) >= count && !stream->failed;
}

/* Brings a whole line into the buffer, with the byte after its end, and returns its length. */
static size_t find_line_end(Stream *stream) {
    for (size_t length = 0;;) {
        length += strcspn(stream->at + length, "\r\n");
        const size_t held = (size_t)(stream->end - stream->at);
        if (length < held && stream->at[length] == 0)
            stream->failed = !FAIL(stream->error, "holds NUL bytes, so it is binary or UTF-16; expected UTF-8 text");
        else if (length > STREAM_MAX_LINE)
            stream->failed = !FAIL(stream->error, "a line is longer than the limit of %d MiB", STREAM_MAX_LINE >> 20);
        if (length + 1 < held || stream->ended || stream->failed)
            return length;
        stream_fill(stream, held + 1);
    }
}

char *stream_line(Stream *stream) {
    if (stream->line == 0 && stream_fill(stream, 3) && memcmp(stream->at, "\xEF\xBB\xBF", 3) == 0)
        stream->at += 3;
    if (stream->at == stream->end && !stream_fill(stream, 1))
        return NULL;
    stream->line++;
    const size_t length = find_line_end(stream);
    char *line = stream->at;
    stream->after_bare_return = line[length] == '\r' && line[length + 1] != '\n';
    stream->at += length + (line[length] != 0) + (line[length] == '\r' && !stream->after_bare_return);
    line[length] = 0;
    return stream->failed ? NULL : line;
}

bool stream_seek(Stream *stream, StreamPlace place) {
    stream->at = stream->end = stream->buffer;
    stream->end_offset = place.offset;
    stream->line = place.line;
    stream->ended = false;
    return lseek(stream->fd, (off_t)place.offset, SEEK_SET) >= 0 || FAIL(stream->error, "%s", strerror(errno));
}

bool stream_fail_here(const Stream *stream) {
    Error *error = stream->error;
    return stream->line ? FAIL(error, "%s:%zu: %s", stream->path, stream->line, error->message)
                        : FAIL(error, "%s: at byte %zu: %s", stream->path, stream_place(stream).offset, error->message);
}
