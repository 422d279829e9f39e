#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/system.h"
#include "import/bytes.h"
#include "import/helper/helper.h"

enum { GLB_HEADER_BYTES = 20, OLDEST_FBX = 7100 };

static void screen_json(const char *json) {
    static const char *const REFUSED[] = {"\"KHR_mesh_quantization\"", "\"EXT_meshopt_compression\"",
                                          "\"KHR_meshopt_compression\""};
    static const char *const DOUBTFUL[][2] = {
        {"\"STEP\"", "animation that should jump from key to key glides instead"},
        {"\"CUBICSPLINE\"", "animation along curves goes straight from key to key"},
        {"\"EXT_mesh_gpu_instancing\"", "EXT_mesh_gpu_instancing is not read; each such mesh is shown once"},
        {"\"KHR_texture_basisu\"", "KHR_texture_basisu textures are not read"},
        {"\"EXT_texture_webp\"", "EXT_texture_webp textures are not read"}};
    for (size_t i = COUNT_OF(REFUSED); i-- > 0;)
        if (strstr(json, REFUSED[i]))
            send_failure("glTF with %s is not read; export it without, or undo it with 'gltfpack -noq'", REFUSED[i]);
    for (size_t i = 0; i < COUNT_OF(DOUBTFUL); i++)
        if (strstr(json, DOUBTFUL[i][0]) && (i >= 2 || strstr(json, "\"interpolation\"")))
            send_warning(DOUBTFUL[i][1]);
}

static void screen_glb(FileData file, Arena *arena) {
    const size_t stated = file.size >= GLB_HEADER_BYTES ? load_32(file.bytes + 8, false) : GLB_HEADER_BYTES;
    if (file.size < stated)
        send_failure("byte %zu: the file is cut short; it should have %zu", file.size, stated);
    const char *json = arena_string(arena, file.bytes + GLB_HEADER_BYTES,
                                    min_size(load_32(file.bytes + 12, false), file.size - GLB_HEADER_BYTES));
    screen_json(json ? json : "");
}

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

Family check_file(const ModelPaths *paths) {
    const char *path = paths->name;
    const bool is_fbx = path_has_extension(path, ".fbx");
    if (!is_fbx && !path_has_extension(path, ".gltf") && !path_has_extension(path, ".glb") &&
        !path_has_extension(path, ".vrm"))
        return FAMILY_OTHER;
    Arena arena = {0};
    FileData file;
    Error error;
    if (!file_read(paths->file, system_memory_bytes() / 4, &arena, &file, &error))
        send_failure("%s", error.message);
    if (is_fbx)
        screen_fbx(file);
    else if (strncmp(file.bytes, "glTF", 4) == 0)
        screen_glb(file, &arena);
    else
        screen_json(file.bytes);
    arena_free(&arena);
    return is_fbx ? FAMILY_FBX : FAMILY_GLTF;
}
