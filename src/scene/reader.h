/* The grammar that all blocks share: braces round words, each followed by its value. It checks what WORDS says of a
 * value and reports mistakes by place. After the first mistake every loop over a block ends, so parsers need not check
 * each step. */
#pragma once

#include "scene/lexer.h"
#include "scene/words.h"

typedef struct Reader {
    const char *text; /* of the file at hand */
    Lexer lexer;
    Token next;
    Lexer taken; /* as it was at the end of the token before that */
    unsigned depth;
    bool failed;
    Error *error;
} Reader;

typedef struct Value {
    WordId word;
    TextLocation place;
    Vec3 numbers; /* a single one is in all three; a turn is its axis, as long as its angle in radians */
    Span text;
} Value;

enum { BLOCK_MAX_VALUES = 16 };

typedef struct Block {
    const char *title;   /* NULL for the file itself, which has no braces */
    const WordId *words; /* those that it takes, up to WORD_NONE */
    TextLocation place;
    TextLocation word_place; /* of the word that block_next has just returned */
    size_t value_count;
    Value values[BLOCK_MAX_VALUES];
} Block;

Reader reader_start(const char *path, const char *text, Error *error);

/* Goes on with an included file. Returns the reader as it was, which reader_leave_file takes at that file's end. */
Reader reader_enter_file(Reader *reader, const char *path, const char *text);
void reader_leave_file(Reader *reader, const Reader *outer);

/* Keeps the first mistake only. */
void reader_fail(Reader *reader, TextLocation place, const char *format, ...) PRINTF_LIKE(3);

/* Fails unless `allocated`, and returns it. */
bool reader_has_memory(Reader *reader, bool allocated);

/* These take one value. `owner` is the word that it belongs to, for messages. */
float reader_number(Reader *reader, const char *owner, float low, float high);
Vec2 reader_pair(Reader *reader, const char *owner, float largest);
Vec3 reader_turn(Reader *reader, const char *owner);
Token reader_text(Reader *reader, const char *owner);   /* a name or a path */
Token reader_string(Reader *reader, const char *owner); /* any text, even none */
WordId reader_choice(Reader *reader, const char *owner, const WordId *choices);

/* Takes the opening brace. */
Block block_open(Reader *reader, const char *title, const WordId *words);

/* Stores values until it meets a VALUE_OWN word, which it returns. At the block's end, returns WORD_NONE. */
WordId block_next(Reader *reader, Block *block);

/* A whole block that has no VALUE_OWN words. */
Block block_read(Reader *reader, const char *title, const WordId *words);

/* NULL if the block leaves the word out. */
const Value *block_find(const Block *block, WordId word);

/* Where the word is or, without it, the block. */
TextLocation block_place(const Block *block, WordId word);

float block_number(const Block *block, WordId word, float otherwise);
Vec3 block_vector(const Block *block, WordId word, Vec3 otherwise);
Rgb block_color(const Block *block, WordId word, Rgb otherwise);
