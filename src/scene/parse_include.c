/* `include`: another scene file, read as if it stood here. */
#include <sys/stat.h>

#include "base/file.h"
#include "scene/parser.h"

/* Returns its index among the included files. Two paths may lead to one file, so the file system says which it is. */
static size_t find_or_read(Parser *parser, FileReference reference) {
    Includes *includes = &parser->includes;
    struct stat status = {0};
    const bool exists = stat(reference.path, &status) == 0;
    for (size_t i = 0; exists && i < includes->files.count; i++)
        if (includes->files.items[i].device == status.st_dev && includes->files.items[i].inode == status.st_ino)
            return i;
    FileData data;
    Error cause;
    if (file_read_text(reference.path, SCENE_MAX_BYTES, &includes->texts, &data, &cause))
        reader_has_memory(&parser->reader,
                          ARRAY_PUSH(includes->files, (IncludedFile){reference.path, data.bytes, data.size,
                                                                     status.st_dev, status.st_ino, false}) &&
                              ARRAY_PUSH(parser->scene->includes, reference.path));
    else
        reader_fail(&parser->reader, reference.place, "%s", cause.message);
    return includes->files.count - 1;
}

static bool may_enter(Parser *parser, const IncludedFile *file, TextLocation place) {
    Includes *includes = &parser->includes;
    Reader *reader = &parser->reader;
    if (file->is_open)
        reader_fail(reader, place, "%s includes itself", file->path);
    if (reader->depth >= SCENE_MAX_NESTING)
        reader_fail(reader, place, "blocks and includes are nested deeper than the limit of %d", SCENE_MAX_NESTING);
    if (++includes->count > SCENE_MAX_INCLUDES)
        reader_fail(reader, place, "more includes than the limit of %d", SCENE_MAX_INCLUDES);
    if ((includes->bytes += file->size) > SCENE_MAX_BYTES)
        reader_fail(reader, place, "more included text than the limit of %d MiB", SCENE_MAX_BYTES >> 20);
    return !reader->failed;
}

void parse_include(Parser *parser, uint32_t group) {
    Reader *reader = &parser->reader;
    Includes *includes = &parser->includes;
    const Token name = reader_text(reader, "include");
    const FileReference reference = parser_resolve(parser, name.text, name.place);
    const size_t index = reference.path ? find_or_read(parser, reference) : 0;
    if (reader->failed || !may_enter(parser, &includes->files.items[index], name.place))
        return;
    const Reader outer =
        reader_enter_file(reader, includes->files.items[index].path, includes->files.items[index].text);
    includes->files.items[index].is_open = true;
    includes->depth++;
    parse_file(parser, group);
    includes->depth--;
    includes->files.items[index].is_open = false;
    reader_leave_file(reader, &outer);
}
