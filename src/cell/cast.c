#include "cell/cast.h"

#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "cell/ansi.h"

enum { EVENT_OVERHEAD = 256, MAX_TITLE = 256 };

size_t cast_capacity(size_t bytes) {
    return 3 * bytes + EVENT_OVERHEAD; /* an escape grows by five bytes, and is at most one byte in three */
}

static bool write_line(Cast *cast, const char *line, size_t length, Error *error) {
    if (file_write(cast->fd, line, length, error)) {
        cast->size += length;
        return true;
    }
    if (ftruncate(cast->fd, (off_t)cast->size) != 0 && cast->size > 0)
        error_format(error, "%s; its last line may be cut short", error->message);
    return false;
}

static bool write_event(Cast *cast, double time_s, char code, const Span *parts, size_t part_count, char *scratch,
                        Error *error) {
    size_t length = (size_t)snprintf(scratch, EVENT_OVERHEAD, "[%.6f, \"%c\", \"", time_s, code);
    for (size_t i = 0; i < part_count; i++)
        length += json_escape(parts[i], scratch + length);
    length += (size_t)snprintf(scratch + length, 4, "\"]\n");
    return write_line(cast, scratch, length, error);
}

bool cast_write_header(Cast *cast, int columns, int rows, const char *title, Error *error) {
    char safe[MAX_TITLE];
    char escaped[MAX_TITLE * JSON_MAX_GROWTH];
    char line[sizeof escaped + EVENT_OVERHEAD];
    text_sanitize(title, safe, sizeof safe);
    const int title_length = (int)json_escape(span_of(safe), escaped);
    const int length = snprintf(
        line, sizeof line,
        "{\"version\": 2, \"width\": %d, \"height\": %d, \"title\": \"%.*s\", \"env\": {\"TERM\": \"xterm-256color\"}}\n",
        columns, rows, title_length, escaped);
    return write_line(cast, line, (size_t)length, error);
}

bool cast_write_frame(Cast *cast, double time_s, Span changes, char *scratch, Error *error) {
    const Span parts[] = {span_of(cast->has_frames ? ANSI_FRAME_BEGIN : ANSI_FRAME_BEGIN "\033[?25l"), changes,
                          span_of(ANSI_FRAME_END)};
    cast->has_frames = true;
    return write_event(cast, time_s, 'o', parts, COUNT_OF(parts), scratch, error);
}

bool cast_write_resize(Cast *cast, double time_s, int columns, int rows, Error *error) {
    char text[32];
    char scratch[EVENT_OVERHEAD];
    snprintf(text, sizeof text, "%dx%d", columns, rows);
    const Span part = span_of(text);
    return write_event(cast, time_s, 'r', &part, 1, scratch, error);
}

bool cast_write_end(Cast *cast, double time_s, int rows, Error *error) {
    char text[32];
    char scratch[EVENT_OVERHEAD];
    snprintf(text, sizeof text, "\033[m\033[%dH\033[?25h", rows);
    const Span part = span_of(text);
    return write_event(cast, time_s, 'o', &part, 1, scratch, error);
}
