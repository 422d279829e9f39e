/* Typed arrays in a glTF file's buffers. */
#pragma once

#include "import/bytes.h"
#include "import/gltf/file.h"
#include "import/numbers.h"

/* One whose elements have at least `least_width` components. A sparse one comes with its changes made. */
bool gltf_accessor(GltfFile *file, const json_t *index, size_t least_width, Accessor *accessor_out);

/* Its count and the type of its elements, without any data. */
bool gltf_accessor_layout(GltfFile *file, const json_t *accessor, Accessor *accessor_out);

static inline size_t component_bytes(ComponentType type) {
    return type <= COMPONENT_UINT8 ? 1 : type <= COMPONENT_UINT16 ? 2 : 4;
}

static inline bool accessor_holds_indices(const Accessor *accessor) {
    return accessor->type == COMPONENT_UINT8 || accessor->type == COMPONENT_UINT16 ||
           accessor->type == COMPONENT_UINT32;
}

/* For one that holds indices. */
static inline uint32_t accessor_index(const Accessor *accessor, size_t element) {
    const char *at = accessor->bytes + element * accessor->stride;
    return accessor->type == COMPONENT_UINT32   ? load_32(at, false)
           : accessor->type == COMPONENT_UINT16 ? load_16(at, false)
                                                : (uint8_t)*at;
}

/* May be NaN or infinite. */
static inline float accessor_raw(const Accessor *accessor, size_t element, size_t component) {
    const char *at = accessor->bytes + element * accessor->stride;
    if (accessor->type == COMPONENT_FLOAT)
        return float_of_bits(load_32(at + 4 * component, false));
    float value = 0;
    float largest = 0;
    switch (accessor->type) {
    case COMPONENT_INT8: value = (int8_t)at[component], largest = INT8_MAX; break;
    case COMPONENT_UINT8: value = (uint8_t)at[component], largest = UINT8_MAX; break;
    case COMPONENT_INT16: value = (int16_t)load_16(at + 2 * component, false), largest = INT16_MAX; break;
    case COMPONENT_UINT16: value = load_16(at + 2 * component, false), largest = UINT16_MAX; break;
    default: value = (float)load_32(at + 4 * component, false), largest = 0x1p32F; break;
    }
    return accessor->is_normalized ? max_f(value / largest, -1) : value;
}

/* Always finite. */
static inline float accessor_number(const Accessor *accessor, size_t element, size_t component) {
    return finite_or_zero((double)accessor_raw(accessor, element, component));
}

static inline Vec3 accessor_vec3(const Accessor *accessor, size_t element) {
    return vec3(accessor_number(accessor, element, 0), accessor_number(accessor, element, 1),
                accessor_number(accessor, element, 2));
}
