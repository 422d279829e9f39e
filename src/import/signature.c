#include "import/signature.h"

#include <string.h>

#include "import/bytes.h"
#include "import/fields.h"

enum { STL_HEADER_BYTES = 84, STL_FACET_BYTES = 50 };

typedef struct Signature {
    const char *start; /* of the file or, in text, of its first line that is not blank or a comment */
    const char *later; /* what must come after it in the head; may be NULL */
    const char *format;
} Signature;

static const Signature SIGNATURES[] = {
    {"glTF", NULL, ".glb"},       {"LASF", NULL, ".las"},
    {"NGSP", NULL, ".spz"},       {"Kaydara FBX Binary", NULL, ".fbx"},
    {"; FBX", NULL, ".fbx"},      {"FBXHeaderExtension", NULL, ".fbx"},
    {"#?RADIANCE", NULL, ".hdr"}, {"#?RGBE", NULL, ".hdr"},
    {"PK\3\4", "3D/", ".3mf"},    {"PK\3\4", "[Content_Types].xml", ".3mf"},
    {"PK\3\4", "_rels/", ".3mf"}, {"PK\3\4", "Metadata/", ".3mf"},
    {"ply", "format", ".ply"},    {"solid", "facet", ".stl"},
    {"SOLID", "FACET", ".stl"},   {"<", "<COLLADA", ".dae"},
    {"{", "\"", ".gltf"},         {"VERSION", "FIELDS", ".pcd"},
    {"FIELDS", "POINTS", ".pcd"},
};

bool signature_is_gzip(const FileHead *head) {
    return strncmp(head->bytes, "\x1F\x8B\x08", 3) == 0;
}

static bool holds(const FileHead *head, const char *text) {
    for (size_t at = 0; at + strlen(text) <= head->length; at++)
        if (memcmp(head->bytes + at, text, strlen(text)) == 0)
            return true;
    return false;
}

static const char *first_statement(const char *text) {
    text += strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    while (blank_length(text) || *text == '#')
        text += *text == '#' ? strcspn(text, "\r\n") : blank_length(text);
    return text;
}

static bool has_obj_vertex(const char *text) {
    for (const char *line = text; *line; line = first_statement(line + strcspn(line, "\r\n")))
        if (line[0] == 'v' && (line[1] == ' ' || line[1] == '\t' || is_no_break_space(line + 1)))
            return true;
    return false;
}

/* OFF's keyword may have ST, C and N before it, for what its vertices carry. */
static bool is_off(const char *text) {
    return strncmp(text + strspn(text, "STCN"), "OFF", 3) == 0;
}

static bool is_row_of_numbers(const char *text) {
    const size_t length = strcspn(text, "\r\n");
    return length > 0 && strspn(text, "0123456789+-.eE,; \t" NO_BREAK_SPACE) >= length;
}

const char *signature_format(const FileHead *head, bool takes_numbers) {
    if (head->length >= STL_HEADER_BYTES &&
        STL_HEADER_BYTES + (uint64_t)STL_FACET_BYTES * load_32(head->bytes + 80, false) == head->file_size)
        return ".stl";
    const char *text = first_statement(head->bytes);
    for (const Signature *row = SIGNATURES; row < SIGNATURES + COUNT_OF(SIGNATURES); row++) {
        const size_t length = strlen(row->start);
        if ((strncmp(head->bytes, row->start, length) == 0 || strncmp(text, row->start, length) == 0) &&
            (!row->later || holds(head, row->later)))
            return row->format;
    }
    if (is_off(text))
        return ".off";
    if (has_obj_vertex(text) && !strchr(text, '{')) /* `v` is a word of scenes too */
        return ".obj";
    const bool has_numbers =
        is_row_of_numbers(text) || is_row_of_numbers(first_statement(text + strcspn(text, "\r\n")));
    return takes_numbers && has_numbers && !strchr(text, '{') ? ".xyz" : NULL;
}
