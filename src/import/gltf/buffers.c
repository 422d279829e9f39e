/* Buffers, the URIs that they come from, and views of them, which meshopt may have compressed. */
#ifdef HAVE_JANSSON

#ifdef HAVE_MESHOPT
#include <meshoptimizer.h>
#endif

#include "base/system.h"
#include "import/fields.h"
#include "import/gltf/file.h"
#include "import/locate.h"

static const char *const MESHOPT_EXTENSIONS[] = {"EXT_meshopt_compression", "KHR_meshopt_compression"};

/* Either alphabet of RFC 4648. Returns the number of bytes, or SIZE_MAX at a character that is in neither. */
static size_t decode_base64(const char *text, char *bytes_out) {
    static const char ALPHABET[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/-_";
    uint8_t digits[256];
    memset(digits, UINT8_MAX, sizeof digits);
    for (uint8_t i = 0; ALPHABET[i]; i++)
        digits[(uint8_t)ALPHABET[i]] = i < 64 ? i : i - 2;
    size_t size = 0;
    for (uint32_t bits = 0, bit_count = 0; *text && *text != '='; text++) {
        if (digits[(uint8_t)*text] == UINT8_MAX) {
            if (!is_blank(*text))
                return SIZE_MAX;
            continue;
        }
        bits = bits << 6 | digits[(uint8_t)*text];
        bit_count += 6;
        if (bit_count >= 8)
            bytes_out[size++] = (char)(bits >> (bit_count -= 8));
    }
    return size;
}

static bool read_data_uri(GltfFile *file, const char *uri, FileData *data_out) {
    static const char MARK[] = ";base64";
    const char *comma = strchr(uri, ',');
    if (!comma || comma - uri < (ptrdiff_t)strlen(MARK) || !span_is((Span){comma - strlen(MARK), strlen(MARK)}, MARK))
        return FAIL(file->error, "its data URI is not in base64");
    char *bytes = arena_string(&file->arena, comma + 1, strlen(comma + 1));
    if (!bytes)
        return FAIL_MEMORY(file->error);
    if (strchr(bytes, '%'))
        uri_decode(bytes);
    *data_out = (FileData){bytes, decode_base64(bytes, bytes)};
    return data_out->size != SIZE_MAX || FAIL(file->error, "its data URI has a character that base64 does not use");
}

bool gltf_read_uri(GltfFile *file, const char *uri, FileData *data_out) {
    char path[PATH_MAX];
    if (span_is((Span){uri, strnlen(uri, strlen("data:"))}, "data:"))
        return read_data_uri(file, uri, data_out);
    if (locate_file(file->model->path, span_of(uri), path))
        return (ARRAY_PUSH(file->model->scene->image_paths, model_keep_name(file->model, span_of(path))) ||
                FAIL_MEMORY(file->error)) &&
               file_read(path, system_usable_memory_bytes(), &file->arena, data_out, file->error);
    const bool is_remote = strstr(uri, "://") && strncmp(uri, "file:", strlen("file:")) != 0;
    return FAIL(file->error, "'%.200s' is %s", uri,
                is_remote ? "on the network, from which nothing is fetched; put the file beside the model" : "missing");
}

static bool read_buffer(GltfFile *file, size_t index, FileData *data_out) {
    const json_t *buffer = gltf_item(file, "buffers", index);
    const char *uri = json_text(buffer, "uri");
    size_t size = 0;
    FileData data = file->binary_chunk;
    if (!*uri && (index > 0 || !data.bytes))
        return FAIL(file->error, "it has no 'uri', and is not a GLB's binary chunk");
    if (!json_read_size(buffer, "byteLength", &size, file->error) || (*uri && !gltf_read_uri(file, uri, &data)))
        return false;
    if (data.size < size)
        return FAIL(file->error, "%.*s is cut short: it has %zu bytes, and should have %zu",
                    SPAN_ARGS(span_of(*uri && !strchr(uri, ',') ? uri : "its data")), data.size, size);
    file->allowance += *uri ? GLTF_MAX_GROWTH * (double)data.size : 0;
    *data_out = data;
    return true;
}

/* `range` has a buffer, an offset, a length and perhaps a stride. */
static bool read_range(GltfFile *file, const json_t *range, BufferView *view_out) {
    size_t index = 0;
    size_t offset = 0;
    BufferView view = {0};
    if (!gltf_index(file, "buffers", json_object_get(range, "buffer"), &index) ||
        !json_read_size(range, "byteOffset", &offset, file->error) ||
        !json_read_size(range, "byteLength", &view.size, file->error) ||
        !json_read_size(range, "byteStride", &view.stride, file->error))
        return false;
    FileData *buffer = &file->buffers[index];
    if (!buffer->bytes && !read_buffer(file, index, buffer))
        return FAIL_IN(file, "buffers", index);
    if (offset + view.size > buffer->size)
        return FAIL(file->error, "it ends at byte %zu of a buffer of %zu", offset + view.size, buffer->size);
    view.bytes = buffer->bytes + offset;
    *view_out = view;
    return true;
}

#ifdef HAVE_MESHOPT

/* The library asserts what this checks. */
static bool suits_mode(const char *mode, size_t count, size_t stride) {
    if (strcmp(mode, "ATTRIBUTES") == 0)
        return stride > 0 && stride <= 256 && stride % 4 == 0;
    return (stride == 2 || stride == 4) &&
           (strcmp(mode, "INDICES") == 0 || (strcmp(mode, "TRIANGLES") == 0 && count % 3 == 0));
}

static bool undo_filter(const char *filter, char *bytes, size_t count, size_t stride, Error *error) {
    if (strcmp(filter, "OCTAHEDRAL") == 0 && (stride == 4 || stride == 8))
        meshopt_decodeFilterOct(bytes, count, stride);
    else if (strcmp(filter, "QUATERNION") == 0 && stride == 8)
        meshopt_decodeFilterQuat(bytes, count, stride);
    else if (strcmp(filter, "EXPONENTIAL") == 0 && stride % 4 == 0)
        meshopt_decodeFilterExp(bytes, count, stride);
    else if (*filter && strcmp(filter, "NONE") != 0)
        return FAIL(error, "the filter '%.20s' with a stride of %zu is not read", filter, stride);
    return true;
}

static bool decode_meshopt(GltfFile *file, const json_t *packing, BufferView *view_out) {
    const char *mode = json_text(packing, "mode");
    BufferView packed;
    size_t count = 0;
    if (!read_range(file, packing, &packed) || !json_read_size(packing, "count", &count, file->error))
        return false;
    if (!suits_mode(mode, count, packed.stride))
        return FAIL(file->error, "%zu elements of %zu bytes cannot have the mode '%.20s'", count, packed.stride, mode);
    char *bytes = gltf_allocate(file, &file->arena, count, packed.stride);
    if (!bytes)
        return false;
    const int status = (*mode == 'A'   ? meshopt_decodeVertexBuffer
                        : *mode == 'T' ? meshopt_decodeIndexBuffer
                                       : meshopt_decodeIndexSequence)(bytes, count, packed.stride,
                                                                      (const unsigned char *)packed.bytes, packed.size);
    if (status != 0)
        return FAIL(file->error, status == -1 ? "its data is damaged, or needs a newer libmeshoptimizer"
                                              : "its data is damaged or cut short");
    *view_out = (BufferView){bytes, count * packed.stride, 0};
    return undo_filter(json_text(packing, "filter"), bytes, count, packed.stride, file->error);
}

#else

static bool decode_meshopt(GltfFile *file, const json_t *packing, BufferView *view_out) {
    (void)packing, (void)view_out;
    return FAIL(file->error, "this raytty was built without meshoptimizer; install libmeshoptimizer-dev and rebuild");
}

#endif

/* Where the compression is not required, the view itself has the same data uncompressed. */
static bool read_view(GltfFile *file, const json_t *view, BufferView *view_out) {
    for (size_t i = 0; i < COUNT_OF(MESHOPT_EXTENSIONS); i++) {
        const char *name = MESHOPT_EXTENSIONS[i];
        if (!json_extension(view, name))
            continue;
        if (!decode_meshopt(file, json_extension(view, name), view_out)) {
            const Error cause = *file->error;
            return (!gltf_requires(file, name) && read_range(file, view, view_out)) ||
                   FAIL(file->error, "%s: %s", name, cause.message);
        }
        return json_read_size(view, "byteStride", &view_out->stride, file->error);
    }
    return read_range(file, view, view_out);
}

bool gltf_buffer_view(GltfFile *file, const json_t *index_json, BufferView *view_out) {
    size_t index = 0;
    if (!gltf_index(file, "bufferViews", index_json, &index))
        return false;
    *view_out = file->views[index];
    if (!view_out->bytes && !read_view(file, gltf_item(file, "bufferViews", index), view_out))
        return FAIL_IN(file, "bufferViews", index);
    file->views[index] = *view_out;
    return true;
}

#endif
