/* Gathers the primitives of a glTF mesh into one mesh of ours, so that they share one tree. */
#pragma once

#include "import/gltf/gltf.h"

typedef enum PrimitiveMode {
    PRIMITIVE_POINTS,
    PRIMITIVE_TRIANGLES = 4, /* those between are lines */
    PRIMITIVE_STRIP,
    PRIMITIVE_FAN,
} PrimitiveMode;

typedef ARRAY_OF(MorphDelta) MorphDeltaList;

/* Start it with its use, and free it whatever happens. */
typedef struct GltfMeshBuilder {
    Gltf *gltf;
    MeshUse use;
    Mesh mesh; /* with a normal for each vertex, until it is closed */
    bool has_submeshes;

    ARRAY_OF(Influence) influences;
    size_t influences_per_vertex;
    MorphDeltaList *targets;
    size_t target_count;
} GltfMeshBuilder;

/* One primitive, while it is added. */
typedef struct GltfPrimitive {
    GltfFile *file;
    const json_t *json;
    DracoMesh draco;     /* empty unless it is compressed */
    size_t stored_count; /* of the vertices in its accessors */

    /* Those of them that are kept: `count` in a row from `first` or, with `picked`, those that it lists. */
    size_t first, count;
    const uint32_t *picked;
    size_t first_in_mesh;
} GltfPrimitive;

static inline size_t primitive_vertex(const GltfPrimitive *primitive, size_t kept) {
    return primitive->picked ? primitive->picked[kept] : primitive->first + kept;
}

/* Looks `name` up in the primitive's own attributes or, given a morph target, in that. It may be absent. */
bool primitive_attribute(const GltfPrimitive *primitive, const json_t *target, const char *name, size_t least_width,
                         Accessor *accessor_out);

/* primitive.c */
bool gltf_builder_add(GltfMeshBuilder *builder, const json_t *primitive, PrimitiveMode mode,
                      const GltfMaterial *material, uint32_t submesh);

/* Hands the mesh to the scene. */
bool gltf_builder_close(GltfMeshBuilder *builder, uint32_t *index_out);
void gltf_builder_free(GltfMeshBuilder *builder);

/* attributes.c: all that the vertices have but what deforms them. The primitive's triangles are the mesh's last. */
bool gltf_add_attributes(GltfMeshBuilder *builder, const GltfPrimitive *primitive, const GltfMaterial *material,
                         size_t first_triangle);

/* deformation.c. The first goes before any primitive; the last poses the mesh at time 0. */
bool gltf_start_deformation(GltfMeshBuilder *builder);
bool gltf_add_deformation(GltfMeshBuilder *builder, const GltfPrimitive *primitive);
bool gltf_close_deformation(GltfMeshBuilder *builder);
