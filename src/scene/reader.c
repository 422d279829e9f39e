#include "scene/reader.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "scene/braces.h"

Reader reader_start(const char *path, const char *text, Error *error) {
    Reader reader = {.text = text, .lexer = lexer_start(path, text), .taken = lexer_start(path, text), .error = error};
    reader.next = lexer_next(&reader.lexer);
    return reader;
}

Reader reader_enter_file(Reader *reader, const char *path, const char *text) {
    const Reader outer = *reader;
    *reader = reader_start(path, text, outer.error);
    reader->depth = outer.depth + 1;
    reader->failed = outer.failed;
    return outer;
}

void reader_leave_file(Reader *reader, const Reader *outer) {
    const bool failed = reader->failed;
    *reader = *outer;
    reader->failed = failed;
}

void reader_fail(Reader *reader, TextLocation place, const char *format, ...) {
    if (reader->failed)
        return;
    reader->failed = true;
    char cause[sizeof reader->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    error_format(reader->error, "%s:%u:%u: %s", place.path, place.line, place.column, cause);
}

bool reader_has_memory(Reader *reader, bool allocated) {
    if (!allocated)
        reader_fail(reader, reader->next.place, "out of memory");
    return allocated;
}

static Token take(Reader *reader) {
    const Token token = reader->next;
    reader->taken = reader->lexer;
    reader->next = lexer_next(&reader->lexer);
    return token;
}

static void fail_expecting(Reader *reader, const char *expected, const char *owner) {
    const Token *found = &reader->next;
    const bool split_number = found->kind == TOKEN_NUMBER && found->follows_comma;
    if (found->kind == TOKEN_UNCLOSED_STRING)
        reader_fail(reader, found->place, "expected a closing quote on this line");
    else if (found->kind == TOKEN_END)
        reader_fail(reader, found->place, "expected %s '%s', found the end of the file", expected, owner);
    else
        reader_fail(reader, found->place, "expected %s '%s', found '%.*s'%s", expected, owner, SPAN_ARGS(found->text),
                    split_number ? " (a comma separates numbers; write decimals with a point)" : "");
}

float reader_number(Reader *reader, const char *owner, float low, float high) {
    if (reader->next.kind != TOKEN_NUMBER || !isfinite(reader->next.number)) {
        fail_expecting(reader, "a number for", owner);
        return low;
    }
    const Token token = take(reader);
    const float number = fabs(token.number) < 1e30 ? (float)token.number : INFINITY;
    if (number >= low && number <= high)
        return number;
    if (low == SCENE_MIN_SIZE && number <= 0)
        reader_fail(reader, token.place, "expected a number above 0 for '%s', found %.*s", owner,
                    SPAN_ARGS(token.text));
    else
        reader_fail(reader, token.place, "expected a number from %.7g to %.7g for '%s', found %.*s", (double)low,
                    (double)high, owner, SPAN_ARGS(token.text));
    return low;
}

static Vec3 read_vector(Reader *reader, const char *owner, float low, bool one_will_do) {
    Vec3 v = vec3_splat(reader_number(reader, owner, low, SCENE_MAX_NUMBER));
    if (one_will_do && reader->next.kind != TOKEN_NUMBER)
        return v;
    const Token second = reader->next;
    v.y = reader_number(reader, owner, low, SCENE_MAX_NUMBER);
    if (one_will_do && second.follows_comma && reader->next.kind != TOKEN_NUMBER)
        reader_fail(reader, second.place, "expected one number or three for '%s'; write decimals with a point", owner);
    v.z = reader_number(reader, owner, low, SCENE_MAX_NUMBER);
    return v;
}

Vec2 reader_pair(Reader *reader, const char *owner, float largest) {
    Vec2 pair;
    pair.x = reader_number(reader, owner, -largest, largest);
    pair.y = reader_number(reader, owner, -largest, largest);
    if (reader->next.kind == TOKEN_NUMBER)
        fail_expecting(reader, "two numbers, as this is a 2D scene, for", owner);
    return pair;
}

static Vec3 read_direction(Reader *reader, const char *owner) {
    const TextLocation place = reader->next.place;
    const Vec3 v = read_vector(reader, owner, -SCENE_MAX_NUMBER, false);
    if (vec3_max_abs(v) < SCENE_MIN_SIZE)
        reader_fail(reader, place, "expected a direction for '%s', found one of zero length", owner);
    return v;
}

static Vec3 read_factors(Reader *reader, const char *owner) {
    const TextLocation place = reader->next.place;
    const Vec3 v = read_vector(reader, owner, -SCENE_MAX_NUMBER, true);
    if (min_f(fabsf(v.x), min_f(fabsf(v.y), fabsf(v.z))) < SCENE_MIN_SIZE)
        reader_fail(reader, place, "expected numbers other than zero for '%s'", owner);
    return v;
}

Vec3 reader_turn(Reader *reader, const char *owner) {
    const Vec3 axis = vec3_normalize(read_direction(reader, owner));
    return vec3_scale(axis, radians(reader_number(reader, owner, -1e6F, 1e6F)));
}

static Vec3 read_color(Reader *reader, const char *owner) {
    if (reader->next.kind == TOKEN_NUMBER)
        return read_vector(reader, owner, 0, true);
    Lexer unquoted = reader->taken;
    if (reader->next.kind != TOKEN_STRING && lexer_next_color(&unquoted, &reader->next))
        reader->lexer = unquoted;
    const Span text = reader->next.text;
    if (reader->next.kind != TOKEN_STRING || text.length == 0 || hex_color_length(text.start) != text.length) {
        const char *rest = reader->taken.cursor + strspn(reader->taken.cursor, " \t");
        if (*rest == '#')
            reader_fail(reader, reader->taken.place, "expected a colour such as #ff8000 for '%s', found '%.*s'", owner,
                        SPAN_ARGS(((Span){rest, strcspn(rest, " \t\r\n}")})));
        fail_expecting(reader, "one number, three numbers or #rrggbb for", owner);
        return vec3_splat(0);
    }
    const unsigned long code = strtoul(take(reader).text.start + 1, NULL, 16);
    const unsigned bits = text.length == 7 ? 8 : 4;
    const unsigned long most = (1UL << bits) - 1;
    return vec3(linear_from_srgb((float)(code >> 2 * bits) / (float)most),
                linear_from_srgb((float)(code >> bits & most) / (float)most),
                linear_from_srgb((float)(code & most) / (float)most));
}

Token reader_text(Reader *reader, const char *owner) {
    const TokenKind kind = reader->next.kind;
    if ((kind != TOKEN_WORD && kind != TOKEN_STRING) || reader->next.text.length == 0)
        fail_expecting(reader, "a name after", owner);
    return take(reader);
}

Token reader_string(Reader *reader, const char *owner) {
    const TokenKind kind = reader->next.kind;
    if (kind != TOKEN_STRING && kind != TOKEN_WORD && kind != TOKEN_NUMBER)
        fail_expecting(reader, "text in quotes after", owner);
    return take(reader);
}

/* What other programs and plain English call our words. */
static Span our_word_for(Span typed, const WordId *choices) {
    static const struct {
        const char *name;
        WordId word;
    } SYNONYMS[] = {{"cube", WORD_BOX},
                    {"ball", WORD_SPHERE},
                    {"ring", WORD_TORUS},
                    {"donut", WORD_TORUS},
                    {"floor", WORD_PLANE},
                    {"model", WORD_MESH},
                    {"subtract", WORD_DIFFERENCE},
                    {"merge", WORD_UNION},
                    {"import", WORD_INCLUDE},
                    {"lamp", WORD_LIGHT},
                    {"background", WORD_SKY},
                    {"radius", WORD_ROUND},
                    {"position", WORD_CENTER},
                    {"position", WORD_TRANSLATE},
                    {"center", WORD_POSITION},
                    {"target", WORD_LOOK_AT},
                    {"ior", WORD_GLASS},
                    {"directional", WORD_SUN}};
    for (; *choices; choices++)
        for (size_t i = 0; i < COUNT_OF(SYNONYMS); i++)
            if (SYNONYMS[i].word == *choices && span_is(typed, SYNONYMS[i].name))
                return span_of(WORDS[*choices].name);
    return (Span){0};
}

static void fail_unknown_word(Reader *reader, const char *relation, const char *owner, const WordId *choices) {
    Suggestion suggestion = {.typed = reader->next.text, .nearest = our_word_for(reader->next.text, choices)};
    char list[400] = "";
    for (size_t length = 0; *choices && length < sizeof list; choices++) {
        suggestion_offer(&suggestion, span_of(WORDS[*choices].name));
        length += (size_t)snprintf(list + length, sizeof list - length, "%s%s",
                                   length == 0  ? ""
                                   : choices[1] ? ", "
                                                : " or ",
                                   WORDS[*choices].name);
    }
    reader_fail(reader, reader->next.place, "unknown word '%.*s' %s %s%s (expected %s)", SPAN_ARGS(suggestion.typed),
                relation, owner, suggestion_hint(&suggestion).text, list);
}

static WordId find_word(Span text, const WordId *choices) {
    while (*choices && !span_is(text, WORDS[*choices].name))
        choices++;
    return *choices;
}

static WordId take_word(Reader *reader, const char *relation, const char *owner, const WordId *choices) {
    const WordId word = find_word(reader->next.text, choices);
    if (word)
        take(reader);
    else
        fail_unknown_word(reader, relation, owner, choices);
    return word;
}

WordId reader_choice(Reader *reader, const char *owner, const WordId *choices) {
    if (reader->next.kind == TOKEN_WORD)
        return take_word(reader, "after", owner, choices);
    char expected[64];
    snprintf(expected, sizeof expected, "a kind, such as '%s', after", WORDS[*choices].name);
    fail_expecting(reader, expected, owner);
    return WORD_NONE;
}

static Value read_value(Reader *reader, WordId id, TextLocation place) {
    const Word *word = &WORDS[id];
    Value value = {.word = id, .place = place};
    switch (word->kind) {
    case VALUE_NUMBER: value.numbers = vec3_splat(reader_number(reader, word->name, word->low, word->high)); break;
    case VALUE_PAIR: {
        const Vec2 pair = reader_pair(reader, word->name, word->high);
        value.numbers = vec3(pair.x, pair.y, 0);
        break;
    }
    case VALUE_VECTOR: value.numbers = read_vector(reader, word->name, -SCENE_MAX_NUMBER, false); break;
    case VALUE_DIRECTION: value.numbers = read_direction(reader, word->name); break;
    case VALUE_FACTORS: value.numbers = read_factors(reader, word->name); break;
    case VALUE_COLOR: value.numbers = read_color(reader, word->name); break;
    case VALUE_TURN: value.numbers = reader_turn(reader, word->name); break;
    case VALUE_TEXT:
        value.place = reader->next.place;
        value.text = reader_text(reader, word->name).text;
        break;
    case VALUE_FLAG:
    case VALUE_OWN: break;
    }
    return value;
}

Block block_open(Reader *reader, const char *title, const WordId *words) {
    const Block block = {.title = title, .words = words, .place = reader->next.place};
    if (reader->next.kind != TOKEN_OPEN)
        fail_expecting(reader, "'{' after", title);
    if (++reader->depth > SCENE_MAX_NESTING)
        reader_fail(reader, block.place, "blocks are nested deeper than the limit of %d", SCENE_MAX_NESTING);
    take(reader);
    return block;
}

/* What does not belong in a block is most often there because a brace before it is missing. */
static void fail_if_left_open(Reader *reader, const Block *block) {
    const BraceBalance balance = braces_balance(reader->next.place.path, reader->text);
    const TextLocation found = reader->next.place;
    if (!balance.lacks_closing)
        return;
    if (balance.open_place.line > 0 && balance.due_line <= found.line)
        reader_fail(reader, balance.open_place, "expected '}' to close this '%.*s' before line %u",
                    SPAN_ARGS(balance.open_word), balance.due_line);
    else if (reader->next.kind == TOKEN_END)
        reader_fail(reader, block->place, "expected '}' to close this '%s', found the end of the file", block->title);
    else if (reader->next.kind == TOKEN_OPEN || word_opens_block(reader->next.text))
        reader_fail(reader, block->place, "expected '}' to close this '%s' before the '%.*s' in line %u", block->title,
                    SPAN_ARGS(reader->next.text), found.line);
}

/* Whether the block goes on with a word. If it does not, this has taken its end or has failed. */
static bool has_word(Reader *reader, const Block *block) {
    const TokenKind kind = reader->next.kind;
    if (reader->failed || kind == TOKEN_WORD)
        return !reader->failed;
    if (!block->title) {
        if (kind == TOKEN_CLOSE)
            reader_fail(reader, reader->next.place, "found '}', but no block is open here");
        else if (kind != TOKEN_END)
            fail_expecting(reader, "a word such as", WORDS[block->words[0]].name);
    } else if (kind == TOKEN_CLOSE) {
        take(reader);
        reader->depth--;
    } else {
        fail_if_left_open(reader, block);
        fail_expecting(reader, "a word or '}' in", block->title);
    }
    return false;
}

WordId block_next(Reader *reader, Block *block) {
    while (has_word(reader, block)) {
        block->word_place = reader->next.place;
        const WordId known = find_word(reader->next.text, block->words);
        if (block->title && (!known || block_find(block, known)))
            fail_if_left_open(reader, block);
        const WordId word = take_word(reader, "in", block->title ? block->title : "the scene", block->words);
        if (WORDS[word].kind == VALUE_OWN)
            return word;
        const Value *earlier = block_find(block, word);
        if (earlier)
            reader_fail(reader, block->word_place, "expected one '%s' in this '%s', and line %u has one already",
                        WORDS[word].name, block->title, earlier->place.line);
        else
            block->values[block->value_count++] = read_value(reader, word, block->word_place);
    }
    return WORD_NONE;
}

Block block_read(Reader *reader, const char *title, const WordId *words) {
    Block block = block_open(reader, title, words);
    block_next(reader, &block);
    return block;
}

const Value *block_find(const Block *block, WordId word) {
    for (size_t i = 0; i < block->value_count; i++)
        if (block->values[i].word == word)
            return &block->values[i];
    return NULL;
}

TextLocation block_place(const Block *block, WordId word) {
    const Value *value = block_find(block, word);
    return value ? value->place : block->place;
}

Vec3 block_vector(const Block *block, WordId word, Vec3 otherwise) {
    const Value *value = block_find(block, word);
    return value ? value->numbers : otherwise;
}

float block_number(const Block *block, WordId word, float otherwise) {
    return block_vector(block, word, vec3_splat(otherwise)).x;
}

Rgb block_color(const Block *block, WordId word, Rgb otherwise) {
    const Value *value = block_find(block, word);
    return value ? rgb(value->numbers.x, value->numbers.y, value->numbers.z) : otherwise;
}
