/* What the helper program sends down its pipe: records, each a WireKind and then the struct for that kind. Both ends
 * are built together, so structs go as they lie in memory. The reader trusts no count, index or number. */
#pragma once

#include "import/model.h"

#define WIRE_HELPER "raytty-assimp"

enum { WIRE_FD = 3, WIRE_VERSION = 2, WIRE_NAME_BYTES = 128, WIRE_TEXT_BYTES = 1024, WIRE_MAX_KEYS = 1 << 20 };

#define WIRE_NONE UINT32_MAX

/* Images, materials and meshes are numbered in order from 0, and nodes from 1. Each comes before its first use. */
typedef enum WireKind {
    WIRE_FAILURE, /* WireText; it keeps this number in every version */
    WIRE_WARNING, /* WireText */
    WIRE_IMAGE,   /* a uint32_t, and an image file of that many bytes */
    WIRE_MATERIAL,
    WIRE_MESH, /* then its vertices, and for each face a uint32_t and that many more */
    WIRE_NODE, /* then its keys */
    WIRE_OBJECT,
    WIRE_LIGHT,
    WIRE_END,
} WireKind;

typedef struct WireText {
    char text[WIRE_TEXT_BYTES];
} WireText;

typedef struct WireMap {
    char file[WIRE_TEXT_BYTES]; /* empty if there is no map */
    uint32_t image;             /* WIRE_NONE unless that file is inside the model */
    uint32_t wraps[2];
} WireMap;

enum { WIRE_PLAIN = 1, WIRE_CUTOUT = 2 };

typedef struct WireMaterial {
    char name[WIRE_NAME_BYTES];
    uint32_t flags;
    double color[3], specular[3], emit[3];
    float shininess, opacity;
    WireMap color_map, emit_map, normal_map;
} WireMaterial;

enum { WIRE_NORMALS = 1, WIRE_UVS = 2, WIRE_COLORS = 4 };

typedef struct WireMesh {
    char name[WIRE_NAME_BYTES];
    uint32_t material, flags, vertex_count, face_count;
} WireMesh;

typedef struct WireVertex {
    Vec3 position, normal, color; /* sRGB, up to 1 */
    Vec2 uv;
} WireVertex;

typedef struct WireNode {
    char name[WIRE_NAME_BYTES];
    uint32_t parent, key_count; /* keys take the place of the placement */
    Affine placement;
} WireNode;

typedef struct WireObject {
    uint32_t node, mesh;
} WireObject;

typedef struct WireLight {
    uint32_t node, kind;
    Vec3 direction;
    double color[3];
    float inner_angle, outer_angle;
} WireLight;

typedef struct WireEnd {
    uint32_t up, camera_node, counts_meshes_once;
} WireEnd;
