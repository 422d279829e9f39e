/* A zip file's parts, through libzip. The static program has minizip instead, as Debian has no static libzip. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/text.h"

typedef struct Archive Archive;

/* NULL on failure. No error names the file. */
Archive *archive_open(const char *path, Error *error);
void archive_close(Archive *archive);

/* By its name in any letter case. */
bool archive_find(Archive *archive, const char *name, uint64_t *size_out);

/* Starts on the part that was last found. */
bool archive_start(Archive *archive, Error *error);

/* Returns how many bytes it read: 0 at the part's end, and less on failure. */
int64_t archive_read(Archive *archive, char *bytes_out, unsigned capacity, Error *error);
