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

/* Start it as {text, {1, 1}}, on text that ends in a NUL. */
typedef struct Lexer {
    const char *cursor;
    TextLocation place;
} Lexer;

Token lexer_next(Lexer *lexer);
