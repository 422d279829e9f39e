/* What one cell of text holds: a character, and up to two accents on it, packed into the 32 bits of Cell.code. */
#pragma once

#include "base/text.h"

enum {
    CHARACTER_MAX_CODES = 3,
    CHARACTER_MAX_BYTES = CHARACTER_MAX_CODES * UTF8_MAX_BYTES,
    CHARACTER_BITS = 21,                    /* of a code point */
    CHARACTER_WIDE = 1 << CHARACTER_BITS,   /* it also fills the next cell */
    CHARACTER_SECOND_HALF = CHARACTER_WIDE, /* what that next cell holds */
};

static inline bool character_is_wide(uint32_t character) {
    return character & CHARACTER_WIDE && character != CHARACTER_SECOND_HALF;
}

/* Takes a character and its accents from a NUL-terminated string, as macOS and others decompose them. One that is a
 * control, or to which the locale gives no width, becomes a question mark. */
uint32_t character_read(const char **cursor);

/* Its code points. Returns how many. */
size_t character_unpack(uint32_t character, uint32_t codes_out[CHARACTER_MAX_CODES]);
