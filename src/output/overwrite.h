/* Guards against an output that would replace something precious, as when an option's own file name is forgotten. */
#pragma once

#include "base/error.h"

typedef struct FileKind {
    const char *name;      /* for messages, with its article */
    const char *signature; /* how such a file starts; NULL for a picture made of characters */
} FileKind;

extern const FileKind CAST_FILE, STATS_FILE;

/* Fails if a file is there that holds something, and not of that kind. */
bool overwrite_check_kind(const char *path, const FileKind *kind, Error *error);

/* Fails if the two are one file, under any names. Either may be NULL. */
bool overwrite_check_input(const char *path, const char *input, Error *error);
