/* Finds where a closing brace is missing, from how the text is indented. */
#pragma once

#include "scene/lexer.h"

typedef struct BraceBalance {
    bool lacks_closing;      /* the text has more opening braces than closing ones */
    TextLocation open_place; /* of the brace that seems to be left open; its line is 0 if the layout does not tell */
    Span open_word;
    uint32_t due_line; /* the first that is laid out as if that block had ended */
} BraceBalance;

BraceBalance braces_balance(const char *path, const char *text);
