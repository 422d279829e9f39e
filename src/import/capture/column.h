/* One number of each record in a table, and how to get it out of the record's bytes. */
#pragma once

#include "base/text.h"

typedef enum NumberType {
    NUMBER_NONE,
    NUMBER_INT8,
    NUMBER_UINT8,
    NUMBER_INT16,
    NUMBER_UINT16,
    NUMBER_INT32,
    NUMBER_UINT32,
    NUMBER_INT64,
    NUMBER_UINT64,
    NUMBER_FLOAT32,
    NUMBER_FLOAT64,
} NumberType;

static inline size_t number_size(NumberType type) {
    static const uint8_t SIZES[] = {0, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
    return SIZES[type];
}

enum { COLUMN_NAME_BYTES = 32, MAX_COLUMNS = 256 };

typedef struct Column {
    char name[COLUMN_NAME_BYTES];
    NumberType type;
    size_t offset, stride; /* in bytes: of the first record's number, and from one record's to the next */
    bool big_endian;
    uint8_t mask;       /* the bits of a NUMBER_UINT8 that hold it; 0 for all */
    double scale, bias; /* it means number * scale + bias, unless the scale is 0 */
} Column;

Column column_of(Span name, NumberType type, size_t offset, size_t stride);

/* For rows that are arrays of `width` doubles in memory. */
Column column_of_doubles(Span name, size_t index, size_t width);

void column_decode(const Column *column, const char *records, size_t first, size_t count, double *numbers_out);

/* The first column with that name in any letter case, or NULL. */
const Column *column_find(const Column *columns, size_t count, const char *name);
