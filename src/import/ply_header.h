/* The header of a PLY file (Turk, "The PLY Polygon File Format", 1994): what its records hold. */
#pragma once

#include "import/model.h"
#include "import/stream.h"

enum { PLY_MAX_ELEMENTS = 64, PLY_MAX_PROPERTIES = 4096 };

typedef enum PlyEncoding { PLY_TEXT, PLY_LITTLE_ENDIAN, PLY_BIG_ENDIAN } PlyEncoding;

typedef enum PlyType {
    PLY_NONE,
    PLY_INT8,
    PLY_UINT8,
    PLY_INT16,
    PLY_UINT16,
    PLY_INT32,
    PLY_UINT32,
    PLY_INT64,
    PLY_UINT64,
    PLY_FLOAT32,
    PLY_FLOAT64,
} PlyType;

static inline size_t ply_size_of(PlyType type) {
    static const uint8_t SIZES[] = {0, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
    return SIZES[type];
}

typedef enum PlyRole {
    ROLE_NONE,
    ROLE_X,
    ROLE_Y,
    ROLE_Z,
    ROLE_NX,
    ROLE_NY,
    ROLE_NZ,
    ROLE_RED,
    ROLE_GREEN,
    ROLE_BLUE,
    ROLE_U,
    ROLE_V,
    ROLE_SPLAT_RED,
    ROLE_SPLAT_GREEN,
    ROLE_SPLAT_BLUE,
    ROLE_PACKED_COLOR,
    ROLE_TEXTURE,
    ROLE_INDICES, /* from here on they are lists */
    ROLE_UVS,
    ROLE_COUNT
} PlyRole;

typedef struct PlyProperty {
    PlyRole role;
    PlyType type;
    PlyType count_type; /* PLY_NONE unless it is a list */
} PlyProperty;

typedef enum PlyKind { PLY_OTHERS, PLY_VERTICES, PLY_FACES, PLY_STRIPS } PlyKind;

typedef struct PlyElement {
    PlyKind kind;
    char name[32];
    size_t count;
    ARRAY_OF(PlyProperty) properties;
    PlyType type_of[ROLE_COUNT];
} PlyElement;

typedef struct PlyHeader {
    PlyEncoding encoding;
    PlyElement elements[PLY_MAX_ELEMENTS];
    size_t element_count;
    ARRAY_OF(const char *) textures;
} PlyHeader;

/* Leaves the stream at the first record, and refuses counts that the file is too small for. Free it even then. */
bool ply_header_read(Model *model, Stream *stream, PlyHeader *header);
void ply_header_free(PlyHeader *header);
