/* Typed arrays that grow. A zeroed one is empty; free(array.items) releases it. Each macro is false if memory ran out,
 * and may evaluate its arguments more than once. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/scalar.h"

#define ARRAY_OF(Type)                                                                                                 \
    struct {                                                                                                           \
        Type *items;                                                                                                   \
        size_t count, capacity;                                                                                        \
    }

#define ARRAY_END(array) END_OF((array).items, (array).count)

/* Makes room for that many items in all. */
#define ARRAY_RESERVE(array, total)                                                                                    \
    ((total) <= (array).capacity ||                                                                                    \
     ((array).items = array_grow((array).items, &(array).capacity, total, sizeof *(array).items),                      \
      (total) <= (array).capacity))

/* Appends a value, which must not point into the array. */
#define ARRAY_PUSH(array, ...)                                                                                         \
    (ARRAY_RESERVE(array, (array).count + 1) && ((array).items[(array).count] = (__VA_ARGS__), (array).count++, true))

/* Sets the count. New items are zero. */
#define ARRAY_RESIZE(array, total)                                                                                     \
    ((total) == (array).count ||                                                                                       \
     (ARRAY_RESERVE(array, total) && array_pad((array).items, &(array).count, total, sizeof *(array).items)))

#define ARRAY_FREE(array) (free((array).items), (array).items = NULL, (array).count = (array).capacity = 0)

/* At least doubles the capacity. If memory runs out, it leaves the items and the capacity as they were. */
void *array_grow(void *items, size_t *capacity, size_t needed, size_t item_size);

bool array_pad(void *items, size_t *count, size_t wanted, size_t item_size);
