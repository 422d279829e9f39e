#include "scene/braces.h"

#include "scene/words.h"

typedef struct OpenBlock {
    TextLocation place;
    Span word;
    uint32_t indent;   /* the column at which the line of its brace starts */
    uint32_t due_line; /* the first that starts no farther right; 0 until there is one */
} OpenBlock;

typedef struct BraceScan {
    OpenBlock blocks[SCENE_MAX_NESTING];
    size_t depth;
    OpenBlock suspect;
} BraceScan;

/* The earliest is to blame, and the innermost of those: a missing brace puts all the blocks round it out of step. */
static void suspect(BraceScan *scan, const OpenBlock *block) {
    if (block->due_line > 0 && (scan->suspect.due_line == 0 || block->due_line < scan->suspect.due_line))
        scan->suspect = *block;
}

static void start_line(BraceScan *scan, const Token *token) {
    OpenBlock *block = &scan->blocks[scan->depth - 1];
    const bool is_own_brace = token->kind == TOKEN_CLOSE && token->place.column == block->indent;
    if (is_own_brace) /* so the lines before it were just not indented */
        block->due_line = 0;
    else if (token->place.column <= block->indent && block->due_line == 0)
        block->due_line = token->place.line;
}

BraceBalance braces_balance(const char *path, const char *text) {
    BraceScan scan = {0};
    Lexer lexer = lexer_start(path, text);
    Token first_on_line = {0};
    Span word = {"", 0};
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END && scan.depth < SCENE_MAX_NESTING;) {
        const bool starts_line = token.place.line != first_on_line.place.line;
        first_on_line = starts_line ? token : first_on_line;
        if (starts_line && scan.depth > 0)
            start_line(&scan, &token);
        if (token.kind == TOKEN_OPEN)
            scan.blocks[scan.depth++] = (OpenBlock){token.place, word, first_on_line.place.column, 0};
        else if (token.kind == TOKEN_CLOSE && scan.depth > 0)
            suspect(&scan, &scan.blocks[--scan.depth]);
        if (token.kind != TOKEN_WORD)
            word = token.kind == TOKEN_OPEN || token.kind == TOKEN_CLOSE ? (Span){"", 0} : word;
        else if (word_takes_color(token.text))
            lexer_next_color(&lexer, &token);
        else if (word_opens_block(token.text) && (word.length == 0 || starts_line || !span_is(word, "light")))
            word = token.text;
    }
    const bool lacks_closing = scan.depth > 0;
    while (scan.depth > 0)
        suspect(&scan, &scan.blocks[--scan.depth]);
    return (BraceBalance){lacks_closing, scan.suspect.place, scan.suspect.word, scan.suspect.due_line};
}
