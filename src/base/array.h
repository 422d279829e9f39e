/* Typed arrays that grow. A zeroed one is empty; free(array.items) releases it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define ARRAY_OF(Type)                                                                                                 \
    struct {                                                                                                           \
        Type *items;                                                                                                   \
        size_t count, capacity;                                                                                        \
    }

/* Appends a value, which must not point into the array. False if memory ran out. */
#define ARRAY_PUSH(array, ...)                                                                                         \
    (((array).count < (array).capacity ||                                                                              \
      ((array).items = array_grow((array).items, &(array).capacity, sizeof *(array).items),                            \
       (array).count < (array).capacity)) &&                                                                           \
     ((array).items[(array).count] = (__VA_ARGS__), (array).count++, true))

/* Doubles the capacity. If memory runs out, it leaves the items and the capacity as they were. */
void *array_grow(void *items, size_t *capacity, size_t item_size);
