/* A glTF file's JSON and its binary data. Buffers are read, and unpacked, when they are first used. No error names the
 * file, but for those of gltf_file_open. */
#pragma once

#include "base/file.h"
#include "import/gltf/json.h"
#include "import/model.h"

enum {
    GLTF_MAX_JSON_BYTES = 1 << 30,
    GLTF_FREE_BYTES = 256 << 20, /* any file may unpack to this much, */
    GLTF_MAX_GROWTH = 256,       /* and to this many times its own size beyond that */
};

typedef struct BufferView {
    const char *bytes;
    size_t size;
    size_t stride; /* 0 if its elements are packed tightly */
} BufferView;

typedef enum ComponentType {
    COMPONENT_INT8 = 5120,
    COMPONENT_UINT8,
    COMPONENT_INT16,
    COMPONENT_UINT16,
    COMPONENT_UINT32 = 5125,
    COMPONENT_FLOAT,
} ComponentType;

/* An array whose every element is known to lie inside its buffer. Zeroed, it stands for one that the file lacks. */
typedef struct Accessor {
    const char *bytes;
    size_t count, stride;
    size_t width; /* components in an element */
    ComponentType type;
    bool is_normalized;
} Accessor;

typedef struct GltfFile {
    Model *model;
    Error *error;
    Arena arena; /* for all that is needed only while it is read */
    json_t *root;
    bool is_version_1; /* and so not parsed any further */
    FileData binary_chunk;
    FileData *buffers;
    BufferView *views;
    Accessor *accessors;
    double allowance; /* see gltf_spend */
} GltfFile;

/* Close it even if this fails. */
bool gltf_file_open(GltfFile *file, Model *model);
void gltf_file_close(GltfFile *file);

/* Of a top-level array, such as "meshes". */
static inline size_t gltf_count(const GltfFile *file, const char *list) {
    return json_array_size(json_object_get(file->root, list));
}

static inline const json_t *gltf_item(const GltfFile *file, const char *list, size_t index) {
    return json_array_get(json_object_get(file->root, list), index);
}

static inline bool gltf_index(const GltfFile *file, const char *list, const json_t *index, size_t *index_out) {
    return json_read_index(file->root, list, index, index_out, file->error);
}

static inline bool gltf_requires(const GltfFile *file, const char *extension) {
    return json_lists(json_object_get(file->root, "extensionsRequired"), extension);
}

/* Puts an item's place, such as "meshes[2]", before the error. */
#define FAIL_IN(file, list, index) FAIL((file)->error, "%s[%zu]: %s", list, (size_t)(index), (file)->error->message)

/* Call it before making `count` things of `size` bytes. A few bytes can ask for any amount of work, by referring to the
 * same data many times, so this fails once the file has grown out of all proportion. It also fails when cancelled. */
bool gltf_spend(GltfFile *file, size_t count, size_t size);

/* Zeroed, after gltf_spend. NULL on failure. */
void *gltf_allocate(GltfFile *file, Arena *arena, size_t count, size_t size);

#define GLTF_ARRAY(file, arena, Type, count) ((Type *)gltf_allocate(file, arena, count, sizeof(Type)))

/* The bytes of a data URI, or of a local file. No URI leads anywhere else. */
bool gltf_read_uri(GltfFile *file, const char *uri, FileData *data_out);

bool gltf_buffer_view(GltfFile *file, const json_t *index, BufferView *view_out);
