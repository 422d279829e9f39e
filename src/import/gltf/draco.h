/* KHR_draco_mesh_compression, through one run of the program raytty-draco for the whole file. */
#pragma once

#include <sys/types.h>

#include "import/draco_wire.h"
#include "import/gltf/accessor.h"

#define DRACO_EXTENSION "KHR_draco_mesh_compression"

/* Zeroed, it has not been started yet. */
typedef struct DracoDecoder {
    pid_t child;
    Stream replies;
} DracoDecoder;

typedef struct DracoMesh {
    Accessor indices; /* none for points */
    const char *names[DRACO_MAX_ATTRIBUTES];
    Accessor attributes[DRACO_MAX_ATTRIBUTES];
    size_t attribute_count;
} DracoMesh;

/* For a primitive that has the extension. The data goes in `arena`. */
bool draco_decode(DracoDecoder *decoder, GltfFile *file, const json_t *primitive, Arena *arena, DracoMesh *mesh_out);

void draco_stop(DracoDecoder *decoder);
