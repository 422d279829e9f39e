#include "base/array.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/scalar.h"
#include "base/system.h"

void *array_grow(void *items, size_t *capacity, size_t needed, size_t item_size) {
    const size_t wanted = max_size(max_size(needed, 16), *capacity * 2);
    void *grown = wanted <= SIZE_MAX / item_size ? realloc(items, wanted * item_size) : NULL;
    if (!grown)
        return items;
    system_prefer_large_pages(grown, wanted * item_size);
    *capacity = wanted;
    return grown;
}

bool array_pad(void *items, size_t *count, size_t wanted, size_t item_size) {
    if (wanted > *count)
        memset((char *)items + *count * item_size, 0, (wanted - *count) * item_size);
    *count = wanted;
    return true;
}
