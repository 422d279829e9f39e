/* What raytty and the program raytty-draco say to each other, over one socket. Draco is written in C++ and trusts its
 * input, so it runs in a program of its own. This header is both C and C++. */
#pragma once

#include <stdint.h>

#define DRACO_HELPER "raytty-draco"

enum { DRACO_FD = 3, DRACO_VERSION = 1, DRACO_MAX_ATTRIBUTES = 64 };

typedef struct DracoAttribute {
    uint32_t id;             /* in the compressed data */
    uint32_t component_type; /* wanted, by glTF's code */
    uint32_t width;
} DracoAttribute;

/* The compressed bytes follow it. */
typedef struct DracoRequest {
    uint32_t version, size, attribute_count;
    DracoAttribute attributes[DRACO_MAX_ATTRIBUTES];
} DracoRequest;

/* Unless it has a failure, the triangles' indices follow it, and then each attribute, packed tightly. */
typedef struct DracoReply {
    char failure[256];
    uint32_t vertex_count, triangle_count;
} DracoReply;
