/* The zip archive of a 3MF file, within limits. */
#pragma once

#include "base/file.h"
#include "base/progress.h"
#include "base/text.h"

#define PACKAGE_MAX_BYTES ((uint64_t)16 << 30) /* unzipped, in all */

typedef struct Package Package;

/* NULL on failure, with `name` in the error. Later errors go to the same place, and do not name the file. */
Package *package_open(const char *path, const char *name, Progress *progress, Error *error);
void package_close(Package *package);

/* Starts on the part that a URI names, in any letter case. */
bool package_select(Package *package, const char *uri);

/* The next of its bytes, which last until the next call; none at its end. */
bool package_read(Package *package, Span *bytes_out);

/* All of a part of at most `limit` bytes. */
bool package_read_all(Package *package, const char *uri, size_t limit, Arena *arena, FileData *data_out);
