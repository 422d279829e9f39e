/* Reading and writing whole files, and the parts of a path. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

typedef struct FileData {
    const char *bytes; /* followed by a NUL */
    size_t size;
} FileData;

/* Refuses all but regular files, and those over `limit` bytes. Returns the descriptor, or -1. Errors name the path. */
int file_open(const char *path, size_t limit, size_t *size_out, Error *error);

/* All of a file that file_open takes. */
bool file_read(const char *path, size_t limit, Arena *arena, FileData *data_out, Error *error);

/* As file_read, less a byte order mark. Refuses a file with NUL bytes. */
bool file_read_text(const char *path, size_t limit, Arena *arena, FileData *data_out, Error *error);

/* Writes all of it. The error is the system's reason alone. */
bool file_write(int fd, const char *bytes, size_t size, Error *error);

/* What follows the last slash. */
const char *path_name(const char *path);

/* `extension` includes its dot, and matches in any letter case. */
bool path_has_extension(const char *path, const char *extension);

/* Where `reference` leads when it stands in the file `from`. Backslashes count as slashes. NULL without memory. */
char *path_resolve(Arena *arena, const char *from, const char *reference, size_t reference_length);
