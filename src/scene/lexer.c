#include "scene/lexer.h"

#include <stdlib.h>
#include <string.h>

static void advance(Lexer *lexer, size_t count) {
    for (; count > 0; count--) {
        const char byte = *lexer->cursor++;
        if (byte == '\n' || (byte == '\r' && *lexer->cursor != '\n'))
            lexer->place = (TextLocation){lexer->place.line + 1, 1, lexer->place.path};
        else if (!utf8_is_continuation(byte))
            lexer->place.column++;
    }
}

/* The length of the separator at `text`, if any. */
static size_t separator_length(const char *text) {
    if (is_no_break_space(text))
        return NO_BREAK_SPACE_BYTES;
    return *text && strchr(" \t\r\n\f\v,;", *text) ? 1 : 0;
}

static void skip_blanks(Lexer *lexer) {
    for (;;) {
        const size_t length = *lexer->cursor == '#' ? strcspn(lexer->cursor, "\r\n") : separator_length(lexer->cursor);
        if (length == 0)
            return;
        advance(lexer, length);
    }
}

static void scan_string(Lexer *lexer, Token *token) {
    const char *start = lexer->cursor + 1;
    token->text = (Span){start, strcspn(start, "\"\r\n")};
    const bool closed = start[token->text.length] == '"';
    token->kind = closed ? TOKEN_STRING : TOKEN_UNCLOSED_STRING;
    advance(lexer, 1 + token->text.length + closed);
}

static void scan_word_or_number(Lexer *lexer, Token *token) {
    const char *end = lexer->cursor;
    while (!strchr("{}#\"", *end) && !separator_length(end))
        end++;
    token->text.length = (size_t)(end - lexer->cursor);
    char *number_end = NULL;
    if (strchr("+-.0123456789", *lexer->cursor))
        token->number = strtod(lexer->cursor, &number_end);
    token->kind = number_end == end ? TOKEN_NUMBER : TOKEN_WORD;
    advance(lexer, token->text.length);
}

Lexer lexer_start(const char *path, const char *text) {
    return (Lexer){text, {1, 1, path}};
}

size_t hex_color_length(const char *text) {
    const size_t digits = *text == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    const char *end = text + 1 + digits;
    return (digits == 3 || digits == 6) && (strchr("}#\"", *end) || separator_length(end)) ? 1 + digits : 0;
}

bool lexer_next_color(Lexer *lexer, Token *token_out) {
    const char *start = lexer->cursor;
    while (!strchr("\r\n", *start) && separator_length(start))
        start += separator_length(start);
    const size_t length = hex_color_length(start);
    if (length == 0)
        return false;
    advance(lexer, (size_t)(start - lexer->cursor));
    *token_out = (Token){.kind = TOKEN_STRING, .text = {start, length}, .place = lexer->place};
    advance(lexer, length);
    return true;
}

Token lexer_next(Lexer *lexer) {
    const char *before = lexer->cursor;
    skip_blanks(lexer);
    Token token = {.kind = TOKEN_END, .text = {lexer->cursor, 0}, .place = lexer->place};
    token.follows_comma = lexer->cursor == before + 1 && *before == ',';
    const char first = *lexer->cursor;
    if (first == '{' || first == '}') {
        token.kind = first == '{' ? TOKEN_OPEN : TOKEN_CLOSE;
        token.text.length = 1;
        advance(lexer, 1);
    } else if (first == '"') {
        scan_string(lexer, &token);
    } else if (first) {
        scan_word_or_number(lexer, &token);
    }
    return token;
}
