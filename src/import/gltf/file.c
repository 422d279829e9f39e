/* The two containers: JSON alone, and GLB, which is a header, a chunk of JSON and a chunk of binary data. */
#ifdef HAVE_JANSSON

#include "import/gltf/file.h"

#include "base/system.h"
#include "import/bytes.h"

enum { GLB_HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8 };

bool gltf_spend(GltfFile *file, size_t count, size_t size) {
    file->allowance -= (double)count * (double)size;
    if (progress_is_cancelled(file->model->progress))
        return FAIL_CANCELLED(file->error);
    return file->allowance >= 0 ||
           FAIL(file->error, "it unpacks to more than the limit of %d MiB and %d times its size", GLTF_FREE_BYTES >> 20,
                GLTF_MAX_GROWTH);
}

void *gltf_allocate(GltfFile *file, Arena *arena, size_t count, size_t size) {
    if (!gltf_spend(file, count, size))
        return NULL;
    void *items = arena_alloc(arena, count, size);
    if (!items)
        error_out_of_memory(file->error);
    return items;
}

/* Chunks of other types belong to extensions, and are passed over. */
static bool split_chunks(GltfFile *file, FileData glb, FileData *json_out) {
    const size_t size = glb.size >= GLB_HEADER_BYTES ? load_32(glb.bytes + 8, false) : GLB_HEADER_BYTES;
    if (glb.size < size)
        return FAIL(file->error, "at byte %zu: the file is cut short; it should have %zu", glb.size, size);
    const uint32_t version = load_32(glb.bytes + 4, false);
    file->is_version_1 = version == 1;
    if (version != 2)
        return file->is_version_1 || FAIL(file->error, "GLB version %u is not read", version);
    *json_out = (FileData){0};
    for (size_t at = GLB_HEADER_BYTES; at + CHUNK_HEADER_BYTES <= size;) {
        const FileData chunk = {glb.bytes + at + CHUNK_HEADER_BYTES, load_32(glb.bytes + at, false)};
        if (chunk.size > size - at - CHUNK_HEADER_BYTES)
            return FAIL(file->error, "at byte %zu: the file is cut short, or a chunk's length is wrong", at);
        if (!json_out->bytes && memcmp(glb.bytes + at + 4, "JSON", 4) == 0)
            *json_out = chunk;
        if (!file->binary_chunk.bytes && memcmp(glb.bytes + at + 4, "BIN", 4) == 0)
            file->binary_chunk = chunk;
        at += CHUNK_HEADER_BYTES + chunk.size;
    }
    return json_out->bytes || FAIL(file->error, "it has no JSON chunk");
}

/* Editors add a byte order mark, and some writers pad the chunk with NULs in place of spaces. */
static bool parse_json(GltfFile *file, FileData text) {
    const char *path = file->model->path;
    if (text.size >= 2 && (load_16(text.bytes, false) == 0xFEFF || load_16(text.bytes, true) == 0xFEFF))
        return FAIL(file->error, "%s: is UTF-16; save it as UTF-8 text", path);
    if (text.size >= 3 && memcmp(text.bytes, "\xEF\xBB\xBF", 3) == 0)
        text = (FileData){text.bytes + 3, text.size - 3};
    while (text.size > 0 && text.bytes[text.size - 1] == 0)
        text.size--;
    if (text.size > GLTF_MAX_JSON_BYTES)
        return FAIL(file->error, "%s: its JSON is larger than the limit of %d MiB", path, GLTF_MAX_JSON_BYTES >> 20);
    json_error_t cause;
    file->root = json_loadb(text.bytes, text.size, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &cause);
    if (!file->root && json_error_code(&cause) == json_error_premature_end_of_input)
        return FAIL(file->error, "%s:%d: the file is cut short", path, cause.line);
    return file->root || FAIL(file->error, "%s:%d:%d: bad JSON: %s", path, cause.line, cause.column, cause.text);
}

/* A later 2.x is read, unless it says that it needs to be read as such. */
static bool check_version(GltfFile *file) {
    const json_t *asset = json_object_get(file->root, "asset");
    const char *version = json_text(asset, "version");
    const char *least = json_text(asset, "minVersion");
    file->is_version_1 = *version == '1' || json_is_object(json_object_get(file->root, "meshes"));
    if (!asset && !file->is_version_1)
        return FAIL(file->error, "is JSON, but not glTF: it has no 'asset'");
    if (*least && strcmp(least, "2.0") != 0)
        return FAIL(file->error, "it needs glTF %.20s, and only 2.0 is read", least);
    return file->is_version_1 || !*version || *version == '2' ||
           FAIL(file->error, "it is glTF %.20s, and only 2.0 is read", version);
}

bool gltf_file_open(GltfFile *file, Model *model) {
    *file = (GltfFile){.model = model, .error = model->error};
    FileData whole;
    if (!progress_report(model->progress, "reading", -1))
        return FAIL_CANCELLED(file->error);
    if (!file_read(model->file, system_usable_memory_bytes(), &file->arena, &whole, file->error))
        return false;
    if (whole.size == 0)
        return FAIL(file->error, "%s: is empty", model->path);
    file->allowance = GLTF_FREE_BYTES + GLTF_MAX_GROWTH * (double)whole.size;
    FileData text = whole;
    if (strncmp(whole.bytes, "glTF", min_size(whole.size, 4)) == 0 && !split_chunks(file, whole, &text))
        return FAIL(file->error, "%s: %s", model->path, file->error->message);
    if (file->is_version_1)
        return true;
    if (!parse_json(file, text))
        return false;
    file->buffers = ARENA_ARRAY(&file->arena, FileData, gltf_count(file, "buffers"));
    file->views = ARENA_ARRAY(&file->arena, BufferView, gltf_count(file, "bufferViews"));
    file->accessors = ARENA_ARRAY(&file->arena, Accessor, gltf_count(file, "accessors"));
    return ((!file->arena.failed || FAIL_MEMORY(file->error)) && check_version(file)) ||
           FAIL(file->error, "%s: %s", model->path, file->error->message);
}

void gltf_file_close(GltfFile *file) {
    json_decref(file->root);
    file->root = NULL;
    arena_free(&file->arena);
}

#endif
