/* RFC 4648, with padding and without line breaks. */
#pragma once

#include "base/text.h"

static inline size_t base64_length(size_t bytes) {
    return (bytes + 2) / 3 * 4;
}

/* Returns the end of what it wrote. */
static inline char *base64_put(char *out, Span data) {
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const uint8_t *bytes = (const uint8_t *)data.start;
    for (size_t i = 0; i < data.length; i += 3) {
        const size_t left = data.length - i;
        const unsigned group = (unsigned)bytes[i] << 16 | (left > 1 ? (unsigned)bytes[i + 1] << 8 : 0U) |
                               (left > 2 ? (unsigned)bytes[i + 2] : 0U);
        *out++ = DIGITS[group >> 18];
        *out++ = DIGITS[group >> 12 & 63];
        *out++ = (char)(left > 1 ? DIGITS[group >> 6 & 63] : '=');
        *out++ = (char)(left > 2 ? DIGITS[group & 63] : '=');
    }
    return out;
}
