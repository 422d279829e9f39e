/* Numbers in binary files, whatever this machine's byte order. Each compiles to one load. */
#pragma once

#include <stdbool.h>

#include "base/scalar.h"

static inline bool is_swapped(bool big_endian) {
    return big_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
}

static inline uint16_t load_16(const char *bytes, bool big_endian) {
    uint16_t value = 0;
    memcpy(&value, bytes, sizeof value);
    return is_swapped(big_endian) ? __builtin_bswap16(value) : value;
}

static inline uint32_t load_32(const char *bytes, bool big_endian) {
    uint32_t value = 0;
    memcpy(&value, bytes, sizeof value);
    return is_swapped(big_endian) ? __builtin_bswap32(value) : value;
}

static inline uint64_t load_64(const char *bytes, bool big_endian) {
    uint64_t value = 0;
    memcpy(&value, bytes, sizeof value);
    return is_swapped(big_endian) ? __builtin_bswap64(value) : value;
}

static inline double load_double(const char *bytes, bool big_endian) {
    const uint64_t bits = load_64(bytes, big_endian);
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}
