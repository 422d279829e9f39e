#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/system.h"
#include "import/bytes.h"
#include "import/helper/helper.h"

enum { OLDEST_FBX = 7100 };

/* A binary file's top-level records each say where they end, and one that says 0 closes the list. */
static void screen_fbx(FileData file) {
    static const char MAGIC[] = "Kaydara FBX Binary  ";
    enum { HEADER_BYTES = 27 };
    const bool is_binary = file.size >= HEADER_BYTES && memcmp(file.bytes, MAGIC, sizeof MAGIC) == 0;
    const char *label = is_binary ? NULL : strstr(file.bytes, "FBXVersion:");
    const long version = is_binary ? (long)load_32(file.bytes + 23, false)
                         : label   ? strtol(strchr(label, ':') + 1, NULL, 10)
                                   : OLDEST_FBX;
    if (version < OLDEST_FBX)
        send_failure("FBX %ld.%ld is not read; save it as FBX 2011 (7.1) or later", version / 1000, version / 100 % 10);
    for (size_t at = HEADER_BYTES, end = 1; is_binary && end != 0 && file.size <= UINT32_MAX; at = end) {
        end = at + 4 <= file.size ? load_32(file.bytes + at, false) : SIZE_MAX;
        if (end > file.size || (end != 0 && end <= at))
            send_failure("byte %zu: the file is cut short, or a record's length is wrong", at);
    }
    long depth = 0;
    for (const char *at = file.bytes; !is_binary && (at = strpbrk(at, "{}\";")); at++) {
        depth += (*at == '{') - (*at == '}');
        at = *at == '"' ? at + strcspn(at + 1, "\"\n") + 1 : *at == ';' ? at + strcspn(at, "\n") : at;
        if (!*at)
            break;
    }
    if (depth > 0)
        send_failure("byte %zu: the file is cut short, inside a block", file.size);
}

void check_fbx(const char *path) {
    Arena arena = {0};
    FileData file;
    Error error;
    if (!file_read(path, system_usable_memory_bytes() / 4, &arena, &file, &error))
        send_failure("%s", error.message);
    screen_fbx(file);
    arena_free(&arena);
}
