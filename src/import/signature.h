/* Tells a file's format from its first bytes. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct FileHead {
    char bytes[16384]; /* a NUL follows them */
    size_t length;
    size_t file_size;
} FileHead;

bool signature_is_gzip(const FileHead *head);

/* The format's usual extension, or NULL. Rows of bare numbers are in many formats, and count as points only with
 * `takes_numbers`. */
const char *signature_format(const FileHead *head, bool takes_numbers);
