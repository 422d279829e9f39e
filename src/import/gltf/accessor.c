#ifdef HAVE_JANSSON

#include "import/gltf/accessor.h"

static bool read_component_type(GltfFile *file, const json_t *owner, ComponentType *type_out) {
    size_t code = 0;
    if (!json_read_size(owner, "componentType", &code, file->error))
        return false;
    const bool is_known = code >= COMPONENT_INT8 && code <= COMPONENT_FLOAT && code != COMPONENT_UINT32 - 1;
    *type_out = is_known ? (ComponentType)code : COMPONENT_FLOAT;
    return is_known || FAIL(file->error, "%zu is no 'componentType' of glTF's", code);
}

bool gltf_accessor_layout(GltfFile *file, const json_t *accessor, Accessor *accessor_out) {
    static const struct {
        const char *name;
        size_t width;
    } TYPES[] = {{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT2", 4}, {"MAT3", 9}, {"MAT4", 16}};
    Accessor layout = {.is_normalized = json_is_true(json_object_get(accessor, "normalized"))};
    for (size_t i = 0; i < COUNT_OF(TYPES); i++)
        layout.width = strcmp(json_text(accessor, "type"), TYPES[i].name) == 0 ? TYPES[i].width : layout.width;
    if (layout.width == 0)
        return FAIL(file->error, "expected a type such as SCALAR or VEC3, found '%.20s'", json_text(accessor, "type"));
    if (!read_component_type(file, accessor, &layout.type) ||
        !json_read_size(accessor, "count", &layout.count, file->error))
        return false;
    layout.stride = layout.width * component_bytes(layout.type);
    *accessor_out = layout;
    return true;
}

/* `place` has a buffer view and an offset in it. The accessor comes with the stride of tight packing. */
static bool locate_elements(GltfFile *file, const json_t *place, Accessor *accessor) {
    const size_t element_bytes = accessor->stride;
    BufferView view;
    size_t offset = 0;
    if (!gltf_buffer_view(file, json_object_get(place, "bufferView"), &view) ||
        !json_read_size(place, "byteOffset", &offset, file->error))
        return false;
    if (view.stride > 0 && view.stride < element_bytes)
        return FAIL(file->error, "its elements have %zu bytes, but lie only %zu apart", element_bytes, view.stride);
    accessor->stride = max_size(view.stride, element_bytes);
    const size_t room =
        offset + element_bytes <= view.size ? (view.size - offset - element_bytes) / accessor->stride + 1 : 0;
    if (accessor->count > room)
        return FAIL(file->error, "it counts %zu elements, but its buffer view has room for %zu", accessor->count, room);
    accessor->bytes = view.bytes + min_size(offset, view.size);
    return true;
}

static bool apply_sparse(GltfFile *file, const json_t *sparse, Accessor *accessor) {
    const size_t element_bytes = accessor->width * component_bytes(accessor->type);
    Accessor indices = {.width = 1};
    if (!json_read_size(sparse, "count", &indices.count, file->error) ||
        !read_component_type(file, json_object_get(sparse, "indices"), &indices.type))
        return false;
    indices.stride = component_bytes(indices.type);
    Accessor values = {.count = indices.count, .stride = element_bytes};
    if (!(accessor_holds_indices(&indices) || FAIL(file->error, "its sparse indices are not unsigned integers")) ||
        !locate_elements(file, json_object_get(sparse, "indices"), &indices) ||
        !locate_elements(file, json_object_get(sparse, "values"), &values) ||
        !gltf_spend(file, values.count, element_bytes))
        return false;
    char *dense = gltf_allocate(file, &file->arena, accessor->count, element_bytes);
    if (!dense)
        return false;
    for (size_t i = 0; accessor->stride > 0 && i < accessor->count; i++)
        memcpy(dense + i * element_bytes, accessor->bytes + i * accessor->stride, element_bytes);
    for (size_t i = 0; i < indices.count; i++) {
        const size_t index = accessor_index(&indices, i);
        if (index >= accessor->count)
            return FAIL(file->error, "it changes element %zu, but has %zu, counted from 0", index, accessor->count);
        memcpy(dense + index * element_bytes, values.bytes + i * values.stride, element_bytes);
    }
    accessor->bytes = dense;
    accessor->stride = element_bytes;
    return true;
}

/* Without a buffer view, every element is zero. */
static bool read_accessor(GltfFile *file, const json_t *json, Accessor *accessor_out) {
    static const char ZEROS[16 * sizeof(float)];
    if (!gltf_accessor_layout(file, json, accessor_out))
        return false;
    if (!json_object_get(json, "bufferView")) {
        accessor_out->bytes = ZEROS;
        accessor_out->stride = 0;
    } else if (!locate_elements(file, json, accessor_out)) {
        return false;
    }
    return !json_object_get(json, "sparse") || apply_sparse(file, json_object_get(json, "sparse"), accessor_out);
}

bool gltf_accessor(GltfFile *file, const json_t *index_json, size_t least_width, Accessor *accessor_out) {
    size_t index = 0;
    if (!gltf_index(file, "accessors", index_json, &index))
        return false;
    *accessor_out = file->accessors[index];
    if (!accessor_out->bytes && !read_accessor(file, gltf_item(file, "accessors", index), accessor_out))
        return FAIL_IN(file, "accessors", index);
    file->accessors[index] = *accessor_out;
    return accessor_out->width >= least_width ||
           FAIL(file->error, "accessors[%zu] has %zu numbers in an element, and %zu are needed", index,
                accessor_out->width, least_width);
}

#endif
