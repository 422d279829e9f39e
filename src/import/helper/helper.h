/* raytty-assimp reads one model with Assimp and sends it to raytty as the records of wire.h. It never releases
 * Assimp's scene: it ends at once, and Assimp aborts while releasing some. */
#pragma once

#include <assimp/cfileio.h>
#include <assimp/scene.h>

#include "import/wire.h"

typedef struct Conversion {
    const struct aiScene *scene;
    bool is_fbx;
    Lookup node_names;
    ARRAY_OF(const struct aiNode *) nodes; /* as `node_names` numbers them */
} Conversion;

/* send.c */
void send_open(void);
void send_bytes(const void *bytes, size_t size);
void send_record(WireKind kind, const void *record, size_t size);
void send_warning(const char *text);
_Noreturn void send_failure(const char *format, ...) PRINTF_LIKE(1);
_Noreturn void send_end(WireEnd end);
void copy_name(const struct aiString *name, char *name_out, size_t capacity);

#define SEND(kind, record) send_record(kind, &(record), sizeof(record))

typedef struct ModelPaths {
    const char *name; /* tells the format, and the folder of the files that it refers to */
    const char *file; /* has the bytes */
} ModelPaths;

/* files.c: Assimp gets regular files only, and time and memory in proportion to them. */
struct aiFileIO confined_files(const ModelPaths *paths);

/* Refuses an FBX file that Assimp would get wrong in silence. */
void check_fbx(const char *path);

/* materials.c */
void send_materials(const Conversion *conversion);

/* Which texture coordinates a material uses, and how it scales and then shifts them. */
typedef struct UvUse {
    unsigned channel;
    Vec2 scale, offset;
} UvUse;

UvUse uv_use_of(const struct aiMaterial *material);

/* meshes.c. One with bones comes in the space of the whole model. */
void send_meshes(const Conversion *conversion);

/* nodes.c */
void index_nodes(Conversion *conversion, const struct aiNode *node);
Affine affine_of_matrix(const struct aiMatrix4x4 *matrix);

/* Returns the number of the first camera's node, or 0. */
uint32_t send_nodes(const Conversion *conversion);

/* keys.c: the channels' keys on one time line, which spans the whole animation. Returns how many there are. */
size_t merge_keys(const struct aiAnimation *animation, const struct aiNodeAnim *channel, Keyframe **keys_out);

static inline Vec3 vec3_of_vector(struct aiVector3D v) {
    return vec3(v.x, v.y, v.z);
}

static inline Span span_of_string(const struct aiString *string) {
    return (Span){string->data, string->length};
}
