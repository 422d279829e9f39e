/* Finds a file that another refers to, as it may have been written on another system or before both were moved. */
#pragma once

#include <limits.h>

#include "base/text.h"

/* Tries the reference as a path and as a URI, beside the file `from`, in any letter case, and with fewer and fewer of
 * its folders. Only a regular file counts. */
bool locate_file(const char *from, Span reference, char path_out[PATH_MAX]);

/* Turns a URI into a path, in place. */
void uri_decode(char *text);
