/* UTF-8 text from files and users: comparing it, and keeping it from acting as anything but text. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { UTF8_MAX_BYTES = 4, REPLACEMENT_CHARACTER = 0xFFFD };

/* A piece of a longer string; not NUL-terminated. Print it with "%.*s" and SPAN_ARGS. */
typedef struct Span {
    const char *start;
    size_t length;
} Span;

/* Cuts the span short, so that a message keeps room for what follows it. */
#define SPAN_ARGS(span) span_quoted_length(span), (span).start

/* At most 60 bytes, which end between two characters. */
int span_quoted_length(Span span);

Span span_of(const char *text);

/* Not tolower, by which I is no capital i in Turkey. */
static inline unsigned ascii_lower(char c) {
    return (unsigned char)c + (c >= 'A' && c <= 'Z' ? 0x20U : 0);
}

/* Text that is pasted from a web page has no-break spaces where it seems to have spaces. */
#define NO_BREAK_SPACE "\xC2\xA0"
enum { NO_BREAK_SPACE_BYTES = 2 };

static inline bool is_no_break_space(const char *text) {
    return text[0] == NO_BREAK_SPACE[0] && text[1] == NO_BREAK_SPACE[1];
}

/* Ignores ASCII letter case. */
bool span_equal(Span a, Span b);
bool span_is(Span span, const char *word);

/* The words that go after a count, as in "1 vertex is" and "2 vertices are". */
static inline const char *singular_or_plural(size_t count, const char *singular, const char *plural) {
    return count == 1 ? singular : plural;
}

/* Finds the known word that a mistyped one was meant to be. Start from {.typed = ...} and offer each word. */
typedef struct Suggestion {
    Span typed;
    Span nearest; /* its start is NULL while no word is close */
    size_t distance, offered;
} Suggestion;

typedef struct SuggestionHint {
    char text[96];
} SuggestionHint;

void suggestion_offer(Suggestion *suggestion, Span word);

/* "; did you mean 'word'?" for the end of a message, or nothing if no word is close. */
SuggestionHint suggestion_hint(const Suggestion *suggestion);

static inline size_t utf8_length(uint32_t code) {
    return code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
}

static inline bool utf8_is_continuation(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

/* Returns the number of bytes written. */
size_t utf8_write(uint32_t code, char *bytes_out);

/* Takes one character from a NUL-terminated string. Controls and broken bytes give REPLACEMENT_CHARACTER. */
uint32_t text_next_printable(const char **cursor);

/* Copies as much as fits, with a question mark for each character that is not printable. */
void text_sanitize(const char *text, char *safe_out, size_t capacity);

/* Writes the inside of a JSON string for valid UTF-8, in at most JSON_MAX_GROWTH times its length. */
enum { JSON_MAX_GROWTH = 6 };
size_t json_escape(Span text, char *escaped_out);
