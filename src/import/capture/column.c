#include "import/capture/column.h"

#include <stdio.h>

#include "import/bytes.h"

Column column_of(Span name, NumberType type, size_t offset, size_t stride) {
    Column column = {.type = type, .offset = offset, .stride = stride};
    snprintf(column.name, sizeof column.name, "%.*s", SPAN_ARGS(name));
    return column;
}

Column column_of_doubles(Span name, size_t index, size_t width) {
    Column column = column_of(name, NUMBER_FLOAT64, index * sizeof(double), width * sizeof(double));
    column.big_endian = is_swapped(false);
    return column;
}

/* The type is chosen outside the loop, which then has no branch. */
#define DECODE_EACH(number)                                                                                            \
    for (double *out = numbers_out; out < numbers_out + count; out++, offset += stride)                                \
    (*out = (double)(number))

void column_decode(const Column *column, const char *records, size_t first, size_t count, double *numbers_out) {
    const size_t stride = column->stride;
    const bool big = column->big_endian;
    const unsigned mask = column->mask ? column->mask : UINT8_MAX;
    const int shift = __builtin_ctz(mask);
    size_t offset = column->offset + first * stride;
    switch (column->type) {
    case NUMBER_NONE: DECODE_EACH(NAN); break;
    case NUMBER_INT8: DECODE_EACH((int8_t)records[offset]); break;
    case NUMBER_UINT8: DECODE_EACH(((uint8_t)records[offset] & mask) >> shift); break;
    case NUMBER_INT16: DECODE_EACH((int16_t)load_16(records + offset, big)); break;
    case NUMBER_UINT16: DECODE_EACH(load_16(records + offset, big)); break;
    case NUMBER_INT32: DECODE_EACH((int32_t)load_32(records + offset, big)); break;
    case NUMBER_UINT32: DECODE_EACH(load_32(records + offset, big)); break;
    case NUMBER_INT64: DECODE_EACH((int64_t)load_64(records + offset, big)); break;
    case NUMBER_UINT64: DECODE_EACH(load_64(records + offset, big)); break;
    case NUMBER_FLOAT32: DECODE_EACH(float_of_bits(load_32(records + offset, big))); break;
    case NUMBER_FLOAT64: DECODE_EACH(load_double(records + offset, big)); break;
    }
    const double scale = column->scale;
    const double bias = column->bias;
    for (size_t i = 0; scale != 0 && i < count; i++)
        numbers_out[i] = numbers_out[i] * scale + bias;
}

const Column *column_find(const Column *columns, size_t count, const char *name) {
    for (const Column *column = columns; column < columns + count; column++)
        if (span_is(span_of(column->name), name))
            return column;
    return NULL;
}
