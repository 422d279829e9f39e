/* stb takes the missing end of a Radiance picture for zeros, on which it never finishes. This looks first. */
#pragma once

#include "base/file.h"

/* For a file whose header gives that size. The error is the cause alone. */
bool radiance_check(FileData file, int width, int height, Error *error);
