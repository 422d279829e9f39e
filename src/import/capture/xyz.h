/* Points in text. */
#pragma once

#include <stdbool.h>

/* Whether a file whose name does not tell holds rows of points, and is not a scene. */
bool xyz_is_meant(const char *path);
