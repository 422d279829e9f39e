#pragma once

#include <stddef.h>

/* Into rising order. */
void sort_floats(float *values, size_t count);
