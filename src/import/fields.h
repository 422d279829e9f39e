/* The words and numbers of a text, up to its NUL or a '#'. */
#pragma once

#include "base/error.h"
#include "base/text.h"

typedef struct Fields {
    const char *at;
    bool has_commas; /* between its numbers */
} Fields;

static inline Fields fields_of(const char *text) {
    return (Fields){text, false};
}

static inline bool is_blank(char c) {
    return (unsigned char)(c - 1) < ' ';
}

/* The bytes of the blank or no-break space that the text starts with, or 0. */
static inline size_t blank_length(const char *text) {
    return is_blank(*text) ? 1 : is_no_break_space(text) ? NO_BREAK_SPACE_BYTES : 0;
}

Span without_last_blanks(Span text);

static inline bool is_digit(char c) {
    return (unsigned char)(c - '0') < 10;
}

/* Skips blanks, and says whether anything follows. */
static inline bool fields_more(Fields *fields) {
    for (size_t length; (length = blank_length(fields->at)) > 0;)
        fields->at += length;
    return *fields->at != 0 && *fields->at != '#';
}

/* Empty at the end. */
Span fields_word(Fields *fields);

/* All that is left, trimmed, and without quotes round it. A '#' starts a comment only as a word of its own. */
Span fields_rest(Fields *fields);

/* As strtod. Returns where the number ends, which is `start` if there is none. */
const char *number_parse(const char *start, double *number_out);

/* May be NaN or infinite. Commas may separate numbers, but "0,5" could be one or two, and is refused. */
bool fields_number(Fields *fields, double *number_out, Error *error);

/* Reads from `least` to `most` numbers, and returns how many; 0 on failure. `least` is at least 1. */
size_t fields_numbers(Fields *fields, size_t least, size_t most, double *numbers_out, Error *error);

/* Whether it is a whole number from 0 to below `count`. */
static inline bool is_index(double number, size_t count) {
    return number >= 0 && number < (double)count && number == (double)(int64_t)number;
}
