#include "base/sort.h"

#include <stdlib.h>

static int compare_floats(const void *a, const void *b) {
    const float first = *(const float *)a;
    const float second = *(const float *)b;
    return (first > second) - (first < second);
}

void sort_floats(float *values, size_t count) {
    qsort(values, count, sizeof *values, compare_floats);
}
