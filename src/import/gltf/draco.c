#ifdef HAVE_JANSSON

#include "import/gltf/draco.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "import/helper_program.h"

_Static_assert((int)DRACO_FD == (int)HELPER_FD, "the helper finds its socket where it is put");

static bool start(DracoDecoder *decoder, const Model *model) {
    int ends[2];
    if (model->starts_no_helper)
        return FAIL(model->error, "it needs the program " DRACO_HELPER ", and --kiosk starts no other program");
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return FAIL(model->error, "%s", strerror(errno));
    for (int i = 0; i < 2; i++)
        fcntl(ends[i], F_SETFD, FD_CLOEXEC);
    pid_t child = 0;
    const int result = helper_program_start((char *[]){DRACO_HELPER, NULL}, ends[1], &child);
    close(ends[1]);
    if (result == 0) {
        *decoder = (DracoDecoder){child, {.fd = ends[0], .progress = model->progress, .error = model->error}};
        return true;
    }
    close(ends[0]);
    return result == ENOENT ? FAIL(model->error, "it needs the program " DRACO_HELPER
                                                 "; install libdraco-dev and g++, and build raytty again")
                            : FAIL(model->error, DRACO_HELPER ": %s", strerror(result));
}

void draco_stop(DracoDecoder *decoder) {
    if (decoder->child) {
        stream_close(&decoder->replies);
        helper_program_finish(decoder->child, true);
    }
    *decoder = (DracoDecoder){0};
}

/* If the helper has gone, its reply says why, or its silence does. */
static void send_all(const DracoDecoder *decoder, const char *bytes, size_t size) {
    while (size > 0) {
        const ssize_t count = send(decoder->replies.fd, bytes, size, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR)
            return;
        bytes += max_i(0, (int)count);
        size -= (size_t)max_i(0, (int)count);
    }
}

static bool receive(DracoDecoder *decoder, char *bytes_out, size_t size) {
    enum { PIECE_BYTES = 64 << 10 };
    for (size_t at = 0; at < size; at += PIECE_BYTES) {
        const char *piece = stream_take(&decoder->replies, min_size(size - at, PIECE_BYTES));
        if (!piece)
            return progress_is_cancelled(decoder->replies.progress)
                       ? FAIL_CANCELLED(decoder->replies.error)
                       : FAIL(decoder->replies.error, "Draco crashed, or passed its limits; the data may be damaged");
        memcpy(bytes_out + at, piece, min_size(size - at, PIECE_BYTES));
    }
    return true;
}

/* The helper's own limits bound how much it sends, so what it sends counts as part of the file. */
static bool receive_elements(DracoDecoder *decoder, GltfFile *file, Arena *arena, size_t count, Accessor *accessor) {
    char *bytes = arena_alloc(arena, count, accessor->stride);
    accessor->bytes = bytes;
    accessor->count = count;
    file->allowance += 16 * (double)count * (double)accessor->stride;
    return (bytes || FAIL_MEMORY(file->error)) && receive(decoder, bytes, count * accessor->stride);
}

static bool list_attributes(GltfFile *file, const json_t *primitive, DracoRequest *request, DracoMesh *mesh) {
    json_t *ids = json_object_get(json_extension(primitive, DRACO_EXTENSION), "attributes");
    for (void *entry = json_object_iter(ids); entry; entry = json_object_iter_next(ids, entry)) {
        const char *name = json_object_iter_key(entry);
        const json_t *accessor = json_object_get(json_object_get(primitive, "attributes"), name);
        size_t id = 0;
        size_t index = 0;
        if (!accessor)
            continue;
        if (mesh->attribute_count == DRACO_MAX_ATTRIBUTES)
            return FAIL(file->error, "more attributes than the limit of %d", DRACO_MAX_ATTRIBUTES);
        Accessor *layout = &mesh->attributes[mesh->attribute_count];
        if (!json_read_size(ids, name, &id, file->error) || !gltf_index(file, "accessors", accessor, &index) ||
            !gltf_accessor_layout(file, gltf_item(file, "accessors", index), layout))
            return false;
        mesh->names[mesh->attribute_count++] = name;
        request->attributes[request->attribute_count++] =
            (DracoAttribute){(uint32_t)id, layout->type, (uint32_t)layout->width};
    }
    return true;
}

bool draco_decode(DracoDecoder *decoder, GltfFile *file, const json_t *primitive, Arena *arena, DracoMesh *mesh_out) {
    DracoRequest request = {.version = DRACO_VERSION};
    BufferView packed;
    *mesh_out = (DracoMesh){0};
    if (!gltf_buffer_view(file, json_object_get(json_extension(primitive, DRACO_EXTENSION), "bufferView"), &packed) ||
        !list_attributes(file, primitive, &request, mesh_out) || (!decoder->child && !start(decoder, file->model)))
        return false;
    request.size = (uint32_t)min_size(packed.size, INT32_MAX);
    send_all(decoder, (const char *)&request, sizeof request);
    send_all(decoder, packed.bytes, request.size);
    DracoReply reply;
    if (!gltf_spend(file, packed.size, GLTF_MAX_GROWTH / 8) || !receive(decoder, (char *)&reply, sizeof reply))
        return false;
    if (*reply.failure)
        return FAIL(file->error, "Draco says: %.*s", (int)sizeof reply.failure, reply.failure);
    if (reply.vertex_count > MESH_MAX_VERTICES || reply.triangle_count > MESH_MAX_ELEMENTS)
        return FAIL(file->error, "more triangles than the limit of %d", MESH_MAX_ELEMENTS);
    mesh_out->indices = (Accessor){.stride = sizeof(uint32_t), .width = 1, .type = COMPONENT_UINT32};
    bool ok = reply.triangle_count == 0 ||
              receive_elements(decoder, file, arena, 3 * (size_t)reply.triangle_count, &mesh_out->indices);
    for (size_t i = 0; ok && i < mesh_out->attribute_count; i++)
        ok = receive_elements(decoder, file, arena, reply.vertex_count, &mesh_out->attributes[i]);
    return ok;
}

#endif
