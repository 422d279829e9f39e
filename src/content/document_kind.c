#include "content/document_kind.h"

#include <string.h>
#include <unistd.h>

#include "content/builtin.h"
#include "content/folder.h"
#include "import/capture/colmap.h"
#include "import/capture/xyz.h"
#include "import/import.h"

static bool is_known(const char *format) {
    return strcmp(format, ".scene") == 0 || strcmp(format, ".hdr") == 0 || import_has_reader(format);
}

static bool fail_unknown(const char *name, Error *error) {
    Suggestion suggestion = {.typed = span_of(name)};
    for (const BuiltinScene *builtin = BUILTIN_SCENES; builtin->name; builtin++)
        suggestion_offer(&suggestion, span_of(builtin->name));
    return FAIL(error, "%s: no such file or built-in scene%s", name, suggestion_hint(&suggestion).text);
}

/* Text that has no signature is a scene, which has none. Other bytes from a pipe may still be known to Assimp. */
static DocumentKind kind_of_input(const InputFile *input) {
    const bool is_text = !*input->format ? !(input->is_binary && input->copy >= 0)
                                         : strcmp(input->format, ".txt") == 0 && !colmap_is_file(input->name) &&
                                               !xyz_is_meant(input_file_path(input));
    if (is_text || strcmp(input->format, ".scene") == 0)
        return DOCUMENT_SCENE_FILE;
    return strcmp(input->format, ".hdr") == 0 ? DOCUMENT_PANORAMA : DOCUMENT_MODEL;
}

bool document_open_input(const char *name, Progress *progress, InputFile *input_out, DocumentKind *kind_out,
                         Error *error) {
    *input_out = (InputFile){.name = name, .copy = -1};
    *kind_out = !name ? DOCUMENT_EMPTY : builtin_find(name) ? DOCUMENT_BUILTIN : DOCUMENT_FOLDER;
    if (*kind_out != DOCUMENT_FOLDER || folder_is_browsed(name))
        return true;
    if (!strpbrk(name, "./") && !input_is_piped(name) && access(name, F_OK) != 0)
        return fail_unknown(name, error);
    const bool ok = input_file_open(input_out, name, is_known, progress, error);
    *kind_out = kind_of_input(input_out);
    return ok;
}
