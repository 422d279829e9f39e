#include "cell/text_width.h"

#include "cell/character.h"

static int read_columns(const char **cursor) {
    return character_is_wide(character_read(cursor)) ? 2 : 1;
}

int text_columns(Span text) {
    int columns = 0;
    for (const char *at = text.start; at < text.start + text.length;)
        columns += read_columns(&at);
    return columns;
}

Span text_start_within(const char *text, int columns) {
    const char *end = text;
    for (const char *next = text; *next && (columns -= read_columns(&next)) >= 0;)
        end = next;
    return (Span){text, (size_t)(end - text)};
}

Span text_end_within(const char *text, int columns) {
    for (int excess = text_columns(span_of(text)) - columns; *text && excess > 0;)
        excess -= read_columns(&text);
    return span_of(text);
}

Span text_first_line(const char *text, int columns) {
    const char *end = text + text_start_within(text, columns).length;
    if (*end && end == text)
        character_read(&end);
    const char *space = end;
    while (*end && space > text && *space != ' ')
        space--;
    return (Span){text, (size_t)((space > text ? space : end) - text)};
}
