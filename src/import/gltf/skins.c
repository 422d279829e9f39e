/* Each skin gets a skeleton of its own, so that posing it touches no other node. */
#ifdef HAVE_JANSSON

#include <stdlib.h>

#include "import/gltf/gltf.h"

typedef struct SkeletonBuilder {
    Gltf *gltf;
    uint32_t mark;
    ARRAY_OF(Group) groups;
    ARRAY_OF(uint32_t) chain; /* from a joint up to the first node that the skeleton has */
} SkeletonBuilder;

static bool add_joint(SkeletonBuilder *builder, uint32_t joint) {
    GltfNode *nodes = builder->gltf->nodes;
    for (uint32_t at = joint; at != NO_NODE && nodes[at].skeleton_mark != builder->mark; at = nodes[at].parent)
        if (!ARRAY_PUSH(builder->chain, at))
            return false;
    while (builder->chain.count > 0) {
        GltfNode *node = &nodes[builder->chain.items[--builder->chain.count]];
        Group group = node->group;
        group.parent = node->parent == NO_NODE ? 0 : nodes[node->parent].skeleton_index;
        group.placement.origin = vec3_add(group.placement.origin, node->coarse_offset);
        node->skeleton_mark = builder->mark;
        node->skeleton_index = (uint32_t)builder->groups.count;
        if (!ARRAY_PUSH(builder->groups, group))
            return false;
    }
    return true;
}

static Affine matrix_at(const Accessor *matrices, size_t index) {
    Vec3 columns[4];
    for (size_t i = 0; i < 4; i++)
        columns[i] = vec3(accessor_number(matrices, index, 4 * i), accessor_number(matrices, index, 4 * i + 1),
                          accessor_number(matrices, index, 4 * i + 2));
    return (Affine){columns[0], columns[1], columns[2], columns[3]};
}

/* Where the inverse bind matrices are left out, each is the identity. */
static bool read_skin(SkeletonBuilder *builder, const json_t *json, Skin *skin) {
    GltfFile *file = &builder->gltf->file;
    Arena *arena = &file->model->scene->arena;
    const json_t *nodes = json_object_get(json, "joints");
    const json_t *matrices_index = json_object_get(json, "inverseBindMatrices");
    Accessor matrices = {0};
    skin->joint_count = json_array_size(nodes);
    Joint *joints = GLTF_ARRAY(file, arena, Joint, skin->joint_count);
    if (!joints || (matrices_index && !gltf_accessor(file, matrices_index, 16, &matrices)))
        return false;
    if (matrices_index && matrices.count < skin->joint_count)
        return FAIL(file->error, "it has %zu joints, but %zu inverse bind matrices", skin->joint_count, matrices.count);
    if (!ARRAY_PUSH(builder->groups, (Group){.placement = affine_identity()}))
        return FAIL_MEMORY(file->error);
    for (size_t i = 0; i < skin->joint_count; i++) {
        size_t node = 0;
        if (!gltf_index(file, "nodes", json_array_get(nodes, i), &node) ||
            !(add_joint(builder, (uint32_t)node) || FAIL_MEMORY(file->error)))
            return false;
        joints[i] = (Joint){builder->gltf->nodes[node].skeleton_index,
                            matrices_index ? matrix_at(&matrices, i) : affine_identity()};
    }
    Group *groups = GLTF_ARRAY(file, arena, Group, builder->groups.count);
    if (!groups)
        return false;
    memcpy(groups, builder->groups.items, builder->groups.count * sizeof *groups);
    skin->joints = joints;
    skin->skeleton.groups.items = groups;
    skin->skeleton.groups.count = builder->groups.count;
    return true;
}

bool gltf_skin(Gltf *gltf, const json_t *index_json, const Skin **skin_out) {
    GltfFile *file = &gltf->file;
    size_t index = 0;
    if (!gltf_index(file, "skins", index_json, &index))
        return false;
    if (!gltf->skins[index]) {
        SkeletonBuilder builder = {gltf, .mark = (uint32_t)index + 1};
        Skin *skin = GLTF_ARRAY(file, &gltf->model->scene->arena, Skin, 1);
        const bool ok = skin && read_skin(&builder, gltf_item(file, "skins", index), skin);
        free(builder.groups.items);
        free(builder.chain.items);
        if (!ok)
            return FAIL_IN(file, "skins", index);
        gltf->skins[index] = skin;
    }
    *skin_out = gltf->skins[index];
    return true;
}

#endif
