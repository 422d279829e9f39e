#include <stdlib.h>

#include "import/helper/helper.h"

/* A vertex's share of each bone's map, summed. */
typedef struct SkinMatrix {
    Affine map;
    float weight;
} SkinMatrix;

static Affine map_to_model(const struct aiNode *node) {
    Affine map = affine_identity();
    for (; node; node = node->mParent)
        map = affine_compose(affine_of_matrix(&node->mTransformation), map);
    return map;
}

static SkinMatrix *pose_skin(const Conversion *conversion, const struct aiMesh *mesh) {
    SkinMatrix *blends = calloc(mesh->mNumVertices + 1, sizeof *blends);
    if (!blends)
        send_failure("out of memory");
    for (unsigned i = 0; i < mesh->mNumBones; i++) {
        const struct aiBone *bone = mesh->mBones[i];
        const uint32_t node = lookup_find(&conversion->node_names, span_of_string(&bone->mName));
        const Affine map = affine_compose(map_to_model(node == LOOKUP_NONE ? NULL : conversion->nodes.items[node]),
                                          affine_of_matrix(&bone->mOffsetMatrix));
        for (unsigned k = 0; k < bone->mNumWeights; k++) {
            const float share = bone->mWeights[k].mWeight;
            SkinMatrix *blend = &blends[min_size(bone->mWeights[k].mVertexId, mesh->mNumVertices)];
            const Affine *sum = &blend->map;
            *blend = (SkinMatrix){{vec3_along(sum->x, map.x, share), vec3_along(sum->y, map.y, share),
                                   vec3_along(sum->z, map.z, share), vec3_along(sum->origin, map.origin, share)},
                                  blend->weight + share};
        }
    }
    return blends;
}

static WireVertex vertex_of(const struct aiMesh *mesh, unsigned index, const UvUse *use) {
    WireVertex vertex = {.position = mesh->mVertices ? vec3_of_vector(mesh->mVertices[index]) : vec3_splat(NAN)};
    if (mesh->mNormals)
        vertex.normal = vec3_of_vector(mesh->mNormals[index]);
    if (mesh->mTextureCoords[use->channel]) {
        const struct aiVector3D uv = mesh->mTextureCoords[use->channel][index];
        vertex.uv = (Vec2){use->scale.x * uv.x + use->offset.x, use->scale.y * uv.y + use->offset.y};
    }
    if (mesh->mColors[0])
        vertex.color = vec3(mesh->mColors[0][index].r, mesh->mColors[0][index].g, mesh->mColors[0][index].b);
    return vertex;
}

static void send_mesh(const Conversion *conversion, const struct aiMesh *mesh) {
    unsigned most_corners = 0;
    for (unsigned i = 0; i < mesh->mNumFaces; i++)
        most_corners = mesh->mFaces[i].mNumIndices > most_corners ? mesh->mFaces[i].mNumIndices : most_corners;
    UvUse use = {0};
    if (mesh->mMaterialIndex < conversion->scene->mNumMaterials)
        use = uv_use_of(conversion->scene->mMaterials[mesh->mMaterialIndex]);
    WireMesh record = {.material = mesh->mMaterialIndex,
                       .flags = (mesh->mNormals ? WIRE_NORMALS : 0U) |
                                (mesh->mTextureCoords[use.channel] ? WIRE_UVS : 0U) |
                                (mesh->mColors[0] ? WIRE_COLORS : 0U),
                       .vertex_count = most_corners == 2 || !mesh->mVertices ? 0 : mesh->mNumVertices,
                       .face_count = most_corners > 2 ? mesh->mNumFaces : 0};
    copy_name(&mesh->mName, record.name, sizeof record.name);
    if (most_corners == 2)
        send_warning("lines are not drawn");
    if (mesh->mNumBones + mesh->mNumAnimMeshes > 0)
        send_warning("skins and morphs are shown at rest");
    SEND(WIRE_MESH, record);
    SkinMatrix *blends = mesh->mNumBones ? pose_skin(conversion, mesh) : NULL;
    for (unsigned i = 0; i < record.vertex_count; i++) {
        WireVertex vertex = vertex_of(mesh, i, &use);
        if (blends && blends[i].weight > 0) {
            vertex.position = vec3_scale(affine_point(&blends[i].map, vertex.position), 1 / blends[i].weight);
            vertex.normal = affine_vector(&blends[i].map, vertex.normal);
        }
        send_bytes(&vertex, sizeof vertex);
    }
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + record.face_count; face++) {
        send_bytes(&face->mNumIndices, sizeof(uint32_t));
        send_bytes(face->mIndices, face->mNumIndices * sizeof(uint32_t));
    }
    free(blends);
}

void send_meshes(const Conversion *conversion) {
    for (unsigned i = 0; i < conversion->scene->mNumMeshes; i++)
        send_mesh(conversion, conversion->scene->mMeshes[i]);
}
