/* Reads a file or a pipe through a buffer, as bytes or as lines, and knows its place for messages. Nothing is mapped:
 * a file that shrinks meanwhile is an error and not a signal, and a huge one takes no more memory than a small one. */
#pragma once

#include <stddef.h>

#include "base/error.h"
#include "base/progress.h"
#include "base/text.h"

enum { STREAM_MAX_LINE = 64 << 20 };

typedef struct Stream {
    const char *path;
    int fd;
    size_t size; /* 0 for a pipe */
    Progress *progress;
    Error *error;
    char *buffer;
    size_t capacity;
    char *at, *end;         /* what has been read and not yet taken; a NUL follows it */
    size_t end_offset;      /* in the file */
    size_t line;            /* the one last taken, counted from 1; 0 where the file is binary */
    bool ended, failed;     /* `failed` tells an error from the end of the file */
    bool after_bare_return; /* the last line ended in CR alone */
} Stream;

typedef struct StreamPlace {
    size_t offset, line;
} StreamPlace;

/* Close it even if this fails. */
bool stream_open(Stream *stream, const char *path, Progress *progress, Error *error);
void stream_close(Stream *stream);

/* Reads until that many bytes are in hand. False if the file ends first, which is not yet an error. */
bool stream_fill(Stream *stream, size_t count);

/* The next bytes, which last until the next call. NULL, with the error set, if there are fewer. */
static inline const char *stream_take(Stream *stream, size_t count) {
    if ((size_t)(stream->end - stream->at) < count && !stream_fill(stream, count)) {
        if (!stream->failed)
            error_format(stream->error, "the file is cut short");
        return NULL;
    }
    stream->at += count;
    return stream->at - count;
}

/* The next line, without a byte order mark or its LF, CRLF or CR. NULL at the end, or on failure. */
char *stream_line(Stream *stream);

static inline StreamPlace stream_place(const Stream *stream) {
    return (StreamPlace){stream->end_offset - (size_t)(stream->end - stream->at), stream->line};
}

static inline size_t stream_bytes_left(const Stream *stream) {
    return stream->size > stream_place(stream).offset ? stream->size - stream_place(stream).offset : 0;
}

bool stream_seek(Stream *stream, StreamPlace place);

/* Puts the file's name, and the line or byte, before the error. Returns false. */
bool stream_fail_here(const Stream *stream);
