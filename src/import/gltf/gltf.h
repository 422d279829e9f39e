/* glTF 2.0, from the specification and those of its extensions. This header is what the reader's files share: nodes.c
 * walks the scene, and the others make a mesh, a material or a skin when it is first used. */
#pragma once

#include "import/gltf/draco.h"
#include "import/maps.h"
#include "scene/deformer.h"

#define NO_NODE UINT32_MAX

typedef struct GltfNode {
    uint32_t parent;    /* NO_NODE for a root */
    Group group;        /* as the model and the skeletons have it, but for its parent */
    Vec3 coarse_offset; /* the part of a large translation that a float can hold; the placement has the rest */
    float scale;        /* from its space to the file's, at rest; negative if it mirrors */
    uint32_t index;     /* among the model's groups; 0 if it is not shown */
    uint32_t skeleton_mark, skeleton_index; /* the last skin that needed it, counted from 1, and its place there */
} GltfNode;

typedef struct GltfMaterial {
    bool is_made;
    uint32_t index;    /* in the scene */
    size_t uv_sets[2]; /* the n of each TEXCOORD_n that its textures use; a mesh keeps them in this order */
    uint8_t uv_set_count;
    bool uses_alpha, uses_tangents;
    float scale; /* of the node that it was made for, if it has a volume that absorbs; else 0 */
} GltfMaterial;

/* A mesh of the file is at most one object of triangles and one of points. */
typedef struct GltfMesh {
    bool is_made;
    Object objects[2];
    size_t object_count;
    float scale; /* as a material's */
} GltfMesh;

typedef struct Gltf {
    GltfFile file;
    Model *model;
    DracoDecoder draco;
    GltfNode *nodes;
    GltfMaterial *materials; /* and, after the file's own, the default one */
    GltfMesh *meshes;
    FileData *images;
    bool is_listing_images; /* so that gltf_texture only adds to the list below, and gives NULL */
    ARRAY_OF(MapSource) listed_images;
    const Skin **skins;
    Lookup geometries; /* the scene's meshes, by all that went into them */
} Gltf;

/* What one node makes of a mesh. */
typedef struct MeshUse {
    size_t index; /* of the mesh */
    const json_t *mesh;
    const json_t *weights; /* of its morph targets, at rest */
    const Skin *skin;
    const AnimatedNode *animated;
    float scale; /* the node's */
} MeshUse;

/* Whether a material that was made for `made_scale` serves at `scale` too. */
static inline bool scale_suits(float made_scale, float scale) {
    return made_scale == 0 || fabsf(fabsf(scale) - made_scale) <= 0.05F * made_scale;
}

static inline const char *gltf_name(const Gltf *gltf, const json_t *item) {
    return model_keep_name(gltf->model, span_of(json_text(item, "name")));
}

/* Its own name or, so that it can still be picked as a part, its place, such as nodes[3]. */
const char *gltf_part_name(const Gltf *gltf, const char *list, size_t index);

/* nodes.c. The first fills in `nodes`, and gives their indices with each parent before its children. */
bool gltf_read_hierarchy(Gltf *gltf, uint32_t **order_out);
Trs gltf_node_trs(const json_t *node);

/* scene.c */
bool gltf_add_scene(Gltf *gltf, const uint32_t *order);

/* animations.c: gives the nodes their motions, and the model its clips. */
bool gltf_read_animations(Gltf *gltf);

/* skins.c */
bool gltf_skin(Gltf *gltf, const json_t *index, const Skin **skin_out);

/* meshes.c. The objects are in group 0. */
bool gltf_mesh(Gltf *gltf, MeshUse use, GltfMesh *mesh_out);
size_t gltf_morph_target_count(const json_t *mesh);

/* materials.c. The first reads the images of all the materials that any mesh uses. In the second, a NULL index gives
 * the default material. */
bool gltf_preload_images(Gltf *gltf);
bool gltf_material(Gltf *gltf, const json_t *index, float scale, GltfMaterial *material_out);

/* textures.c, for a textureInfo object. Gives NULL, with a warning, if its image cannot be had. */
Texture *gltf_texture(Gltf *gltf, const json_t *info, MapUse use, GltfMaterial *material);
