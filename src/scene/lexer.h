/* Cuts scene text into tokens. */
#pragma once

#include "base/text.h"
#include "scene/scene.h"

typedef enum TokenKind {
    TOKEN_END,
    TOKEN_WORD,
    TOKEN_NUMBER,
    TOKEN_STRING, /* its text is without the quotes */
    TOKEN_UNCLOSED_STRING,
    TOKEN_OPEN,
    TOKEN_CLOSE,
} TokenKind;

typedef struct Token {
    TokenKind kind;
    Span text;
    TextLocation place;
    double number;
    bool follows_comma; /* directly, as the 5 of a decimal "0,5" does */
} Token;

typedef struct Lexer {
    const char *cursor;
    TextLocation place;
} Lexer;

/* The text ends in a NUL. The path goes into every location. */
Lexer lexer_start(const char *path, const char *text);

Token lexer_next(Lexer *lexer);

/* The length of the colour at the start of the text, which is #rrggbb or #rgb, or 0 if there is none. */
size_t hex_color_length(const char *text);

/* Takes an unquoted colour that comes next on the line as a string, where lexer_next would see a comment. */
bool lexer_next_color(Lexer *lexer, Token *token_out);
