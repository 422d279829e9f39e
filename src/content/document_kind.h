/* What kind of document a name stands for. */
#pragma once

#include "import/input_file.h"

typedef enum DocumentKind {
    DOCUMENT_BUILTIN,
    DOCUMENT_SCENE_FILE,
    DOCUMENT_MODEL,
    DOCUMENT_PANORAMA,
    DOCUMENT_FOLDER, /* to browse */
    DOCUMENT_EMPTY
} DocumentKind;

/* Opens the input where the kind has one. Close it even if this fails. */
bool document_open_input(const char *name, Progress *progress, InputFile *input_out, DocumentKind *kind_out,
                         Error *error);
