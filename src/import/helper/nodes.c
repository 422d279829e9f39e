#include <stdlib.h>

#include "import/helper/helper.h"

/* What refers to a node by its name. */
typedef struct Role {
    const struct aiAnimation *animation;
    const struct aiNodeAnim *channel;
    const struct aiLight *light;
    const struct aiCamera *camera;
} Role;

typedef struct NodeWalk {
    const Conversion *conversion;
    Role *roles; /* as the job numbers its nodes, and a spare one for names that none has */
    uint32_t sent, camera;
} NodeWalk;

void index_nodes(Conversion *conversion, const struct aiNode *node) {
    if (!lookup_add(&conversion->node_names, span_of_string(&node->mName), (uint32_t)conversion->nodes.count) ||
        !ARRAY_PUSH(conversion->nodes, node)) // NOLINT(bugprone-sizeof-expression)
        send_failure("out of memory");
    for (unsigned i = 0; i < node->mNumChildren; i++)
        index_nodes(conversion, node->mChildren[i]);
}

Affine affine_of_matrix(const struct aiMatrix4x4 *matrix) {
    const struct aiMatrix4x4 m = *matrix;
    return (Affine){{m.a1, m.b1, m.c1}, {m.a2, m.b2, m.c2}, {m.a3, m.b3, m.c3}, {m.a4, m.b4, m.c4}};
}

static Role *role_named(const NodeWalk *walk, const struct aiString *name) {
    return &walk->roles[min_size(lookup_find(&walk->conversion->node_names, span_of_string(name)),
                                 walk->conversion->nodes.count)];
}

/* Bones move nothing here, and would keep the picture from ever resting. */
static bool carries_mesh(const struct aiScene *scene, const struct aiNode *node) {
    for (unsigned i = 0; i < node->mNumMeshes; i++)
        if (node->mMeshes[i] < scene->mNumMeshes && scene->mMeshes[node->mMeshes[i]]->mNumBones == 0)
            return true;
    for (unsigned i = 0; i < node->mNumChildren; i++)
        if (carries_mesh(scene, node->mChildren[i]))
            return true;
    return false;
}

static void send_fittings(NodeWalk *walk, const Role *role, uint32_t node) {
    const struct aiLight *light = role->light;
    if (light && light->mType != aiLightSource_AMBIENT) {
        const struct aiColor3D color = light->mColorDiffuse;
        const WireLight record = {node,
                                  light->mType == aiLightSource_DIRECTIONAL ? LIGHT_SUN
                                  : light->mType == aiLightSource_SPOT      ? LIGHT_SPOT
                                                                            : LIGHT_POINT,
                                  vec3_of_vector(light->mDirection),
                                  {(double)color.r, (double)color.g, (double)color.b},
                                  light->mAngleInnerCone / 2,
                                  light->mAngleOuterCone / 2};
        SEND(WIRE_LIGHT, record);
    }
    if (role->camera && !walk->camera) {
        WireNode record = {.parent = node, .placement = affine_identity()};
        record.placement.z = vec3_scale(vec3_of_vector(role->camera->mLookAt), -1);
        SEND(WIRE_NODE, record);
        walk->camera = ++walk->sent;
    }
}

static void send_node(NodeWalk *walk, const struct aiNode *node, uint32_t parent) {
    const struct aiScene *scene = walk->conversion->scene;
    Role *claimed = role_named(walk, &node->mName);
    const Role role = *claimed;
    *claimed = (Role){0}; /* for any namesake */
    WireNode record = {.parent = parent, .placement = affine_of_matrix(&node->mTransformation)};
    Keyframe *keys = NULL;
    if (role.channel && carries_mesh(scene, node))
        record.key_count = (uint32_t)merge_keys(role.animation, role.channel, &keys);
    copy_name(&node->mName, record.name, sizeof record.name);
    SEND(WIRE_NODE, record);
    send_bytes(keys, record.key_count * sizeof *keys);
    free(keys);
    const uint32_t own = ++walk->sent;
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const bool has_skin = node->mMeshes[i] < scene->mNumMeshes && scene->mMeshes[node->mMeshes[i]]->mNumBones > 0;
        const WireObject object = {has_skin ? 0 : own, node->mMeshes[i]};
        SEND(WIRE_OBJECT, object);
    }
    send_fittings(walk, &role, own);
    for (unsigned i = 0; i < node->mNumChildren; i++)
        send_node(walk, node->mChildren[i], own);
}

uint32_t send_nodes(const Conversion *conversion) {
    const struct aiScene *scene = conversion->scene;
    NodeWalk walk = {conversion, .roles = calloc(conversion->nodes.count + 1, sizeof(Role))};
    if (!walk.roles)
        send_failure("out of memory");
    for (unsigned i = scene->mNumAnimations; i-- > 0;) /* all play at once, and the first to name a node has it */
        for (unsigned k = 0; k < scene->mAnimations[i]->mNumChannels; k++) {
            const struct aiNodeAnim *channel = scene->mAnimations[i]->mChannels[k];
            *role_named(&walk, &channel->mNodeName) = (Role){scene->mAnimations[i], .channel = channel};
        }
    for (unsigned i = 0; i < scene->mNumLights; i++)
        role_named(&walk, &scene->mLights[i]->mName)->light = scene->mLights[i];
    for (unsigned i = 0; i < scene->mNumCameras; i++)
        role_named(&walk, &scene->mCameras[i]->mName)->camera = scene->mCameras[i];
    send_node(&walk, scene->mRootNode, 0);
    free(walk.roles);
    return walk.camera;
}
