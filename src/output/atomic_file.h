/* Files that are written whole or not at all. */
#pragma once

#include <limits.h>

#include "base/error.h"

typedef struct OutputFile {
    int fd;
    char path[PATH_MAX];
    char temporary[PATH_MAX + 8]; /* empty if it is written in place, as a pipe or a device is */
} OutputFile;

/* What is at `path` stays until output_close. NULL is standard output. */
bool output_open(OutputFile *file, const char *path, Error *error);

/* Creates raytty-NNNN.extension in the working directory, under the first number that is free. */
bool output_open_new(OutputFile *file, const char *extension, Error *error);

/* If `written`, puts the file in place; else takes it away and adds its name to the error. Returns the outcome. */
bool output_close(OutputFile *file, bool written, Error *error);
