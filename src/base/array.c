#include "base/array.h"

#include <stdlib.h>

void *array_grow(void *items, size_t *capacity, size_t item_size) {
    const size_t wanted = *capacity ? *capacity * 2 : 16;
    void *grown = realloc(items, wanted * item_size);
    if (!grown)
        return items;
    *capacity = wanted;
    return grown;
}
