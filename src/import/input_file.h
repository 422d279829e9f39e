/* Whatever a user may name as a model, as a regular file of plain bytes in a known format. Readers seek, and need the
 * size, so a pipe or a gzip file is first copied to a temporary file, which has no name and cannot be left behind. */
#pragma once

#include "base/error.h"
#include "base/progress.h"

/* The format of a folder, which may hold a model in several files. */
#define INPUT_FOLDER "/"

typedef struct InputFile {
    const char *name; /* as the user gave it; "-" is standard input */
    char format[16];  /* the usual extension of its format, such as ".ply"; empty if nothing tells it */
    bool is_binary;
    int copy; /* the descriptor of the temporary file, or -1 */
    char copy_path[24];
} InputFile;

/* Whether the bytes come from a descriptor or a pipe, so that there is no file to watch or to find others beside. */
bool input_is_piped(const char *name);

/* The format is that of the name's extension, less any ".gz", if `is_known` says so of it, and else that of the file's
 * signature. A pipe that is named by its descriptor can be opened again later. Close it even if this fails. */
bool input_file_open(InputFile *input, const char *name, bool is_known(const char *format), Progress *progress,
                     Error *error);
void input_file_close(InputFile *input);

/* What to open for its bytes, until it is closed. Programs that this one starts can open it too. */
static inline const char *input_file_path(const InputFile *input) {
    return input->copy >= 0 ? input->copy_path : input->name;
}

/* The extension in lower case, looking past a last ".gz". Empty if there is none. */
void input_format_of_name(const char *name, char format_out[16]);
