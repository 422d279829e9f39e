/* The header of a PLY file (Turk, "The PLY Polygon File Format", 1994): what its records hold. */
#pragma once

#include "import/capture/column.h"
#include "import/model.h"
#include "import/stream.h"

enum { PLY_MAX_ELEMENTS = 64, PLY_MAX_PROPERTIES = 4096 };

typedef enum PlyEncoding { PLY_TEXT, PLY_LITTLE_ENDIAN, PLY_BIG_ENDIAN } PlyEncoding;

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
    ROLE_PACKED_POSITION,
    ROLE_TEXTURE,
    ROLE_INDICES, /* from here on they are lists */
    ROLE_UVS,
    ROLE_COUNT
} PlyRole;

typedef struct PlyProperty {
    char name[COLUMN_NAME_BYTES];
    PlyRole role;
    NumberType type;
    NumberType count_type; /* NUMBER_NONE unless it is a list */
} PlyProperty;

typedef enum PlyKind { PLY_OTHERS, PLY_VERTICES, PLY_FACES, PLY_STRIPS } PlyKind;

typedef struct PlyElement {
    PlyKind kind;
    char name[32];
    size_t count;
    ARRAY_OF(PlyProperty) properties;
    NumberType type_of[ROLE_COUNT];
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

/* For when all the records have been read. */
void ply_warn_of_excess(Model *model, const Stream *stream, const PlyHeader *header);
