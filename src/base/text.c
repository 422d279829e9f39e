#include "base/text.h"

#include <stdio.h>
#include <string.h>

#include "base/scalar.h"

Span span_of(const char *text) {
    return (Span){text, strlen(text)};
}

bool span_equal(Span a, Span b) {
    size_t same = 0;
    while (a.length == b.length && same < a.length && ascii_lower(a.start[same]) == ascii_lower(b.start[same]))
        same++;
    return a.length == b.length && same == a.length;
}

bool span_is(Span span, const char *word) {
    return span_equal(span, span_of(word));
}

/* Damerau's distance, in which swapping two neighbours is one slip. Letters past the first 32 count only by number. */
static size_t edit_distance(Span a, Span b) {
    enum { LETTERS = 32 };
    const size_t rows = min_size(a.length, LETTERS);
    const size_t columns = min_size(b.length, LETTERS);
    size_t table[LETTERS + 1][LETTERS + 1];
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            table[i][j] = i + j;
            if (i == 0 || j == 0)
                continue;
            const bool differs = ascii_lower(a.start[i - 1]) != ascii_lower(b.start[j - 1]);
            table[i][j] = min_size(table[i - 1][j - 1] + differs, min_size(table[i - 1][j], table[i][j - 1]) + 1);
            if (i > 1 && j > 1 && ascii_lower(a.start[i - 1]) == ascii_lower(b.start[j - 2]) &&
                ascii_lower(a.start[i - 2]) == ascii_lower(b.start[j - 1]))
                table[i][j] = min_size(table[i][j], table[i - 2][j - 2] + 1);
        }
    return max_size(table[rows][columns], max_size(a.length, b.length) - min_size(a.length, b.length));
}

/* A word is close if it has one slip in three letters at most, or if what was typed is its beginning. */
void suggestion_offer(Suggestion *suggestion, Span word) {
    const Span typed = suggestion->typed;
    size_t letters = typed.length;
    while (letters > 0 && typed.start[typed.length - letters] == '-')
        letters--;
    const size_t distance = edit_distance(typed, word);
    const bool is_beginning =
        letters >= 3 && word.length > typed.length && span_equal(typed, (Span){word.start, typed.length});
    const bool is_close = is_beginning || distance <= min_size(letters / 3, 3);
    suggestion->offered++;
    if (is_close && (!suggestion->nearest.start || distance < suggestion->distance)) {
        suggestion->nearest = word;
        suggestion->distance = distance;
    }
}

SuggestionHint suggestion_hint(const Suggestion *suggestion) {
    SuggestionHint hint = {""};
    if (suggestion->nearest.start)
        snprintf(hint.text, sizeof hint.text, "; did you mean '%.*s'?", SPAN_ARGS(suggestion->nearest));
    return hint;
}

int span_quoted_length(Span span) {
    enum { MOST_BYTES = 60 };
    if (span.length <= MOST_BYTES)
        return (int)span.length;
    int length = MOST_BYTES;
    while (length > MOST_BYTES - UTF8_MAX_BYTES && utf8_is_continuation(span.start[length]))
        length--;
    return length;
}

size_t utf8_write(uint32_t code, char *bytes_out) {
    static const uint8_t LEAD[] = {0, 0, 0xC0, 0xE0, 0xF0};
    const size_t length = utf8_length(code);
    for (size_t i = length - 1; i > 0; i--, code >>= 6)
        bytes_out[i] = (char)(0x80 | (code & 0x3F));
    bytes_out[0] = (char)(LEAD[length] | code);
    return length;
}

static bool is_printable(uint32_t code) {
    const bool control = code < 0x20 || (code >= 0x7F && code < 0xA0);
    const bool reorders = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return !control && !reorders && !surrogate && code <= 0x10FFFF;
}

/* Not mbrtowc: JSON and casts are UTF-8 whatever the locale, and a server's locale is often C. */
uint32_t text_next_printable(const char **cursor) {
    static const uint32_t SMALLEST[] = {0, 0x80, 0x800, 0x10000};
    const uint8_t lead = (uint8_t) * (*cursor)++;
    if (utf8_is_continuation((char)lead) || lead >= 0xF8)
        return REPLACEMENT_CHARACTER;
    const unsigned following = lead < 0x80 ? 0 : lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3;
    uint32_t code = following ? lead & (0x3FU >> following) : lead;
    for (unsigned i = 0; i < following; i++, ++*cursor) {
        if (!utf8_is_continuation(**cursor))
            return REPLACEMENT_CHARACTER;
        code = code << 6 | ((uint8_t) * *cursor & 0x3FU);
    }
    return code >= SMALLEST[following] && is_printable(code) ? code : REPLACEMENT_CHARACTER;
}

void text_sanitize(const char *text, char *safe_out, size_t capacity) {
    size_t length = 0;
    while (*text && length + UTF8_MAX_BYTES < capacity) {
        const uint32_t code = text_next_printable(&text);
        length += utf8_write(code == REPLACEMENT_CHARACTER ? '?' : code, safe_out + length);
    }
    safe_out[length] = 0;
}

size_t json_escape(Span text, char *escaped_out) {
    char *out = escaped_out;
    for (size_t i = 0; i < text.length; i++) {
        const uint8_t byte = (uint8_t)text.start[i];
        if (byte == '"' || byte == '\\' || byte < 0x20)
            *out++ = '\\';
        if (byte == '\n' || byte == '\r') {
            *out++ = byte == '\n' ? 'n' : 'r';
        } else if (byte < 0x20) {
            const char digits[] = {'u', '0', '0', (char)('0' + (byte >> 4)), "0123456789abcdef"[byte & 15]};
            memcpy(out, digits, sizeof digits);
            out += sizeof digits;
        } else {
            *out++ = (char)byte;
        }
    }
    return (size_t)(out - escaped_out);
}
