/* What bends a mesh over time: morph targets first, and then a skin, by linear blending. */
#pragma once

#include "base/pool.h"
#include "scene/world_transform.h"

/* How far one vertex moves when its target has a weight of 1. */
typedef struct MorphDelta {
    uint32_t vertex;
    Vec3 position, normal;
} MorphDelta;

/* It lists only the vertices that it moves. */
typedef struct MorphTarget {
    const MorphDelta *deltas;
    size_t count;
} MorphTarget;

typedef struct Joint {
    uint32_t group;      /* in the skeleton */
    Affine inverse_bind; /* from the mesh's space to the joint's */
} Joint;

typedef struct Skin {
    Contents skeleton; /* groups alone: the joints, and all that they hang from */
    const Joint *joints;
    size_t joint_count;
} Skin;

typedef struct Influence {
    uint32_t joint;
    float weight;
} Influence;

struct Deformer {
    /* For each vertex, before any of it is applied. */
    const Vec3 *positions;
    const Vec3 *normals;           /* zero where its faces are flat */
    const PackedTangent *tangents; /* NULL if the mesh has none */

    const MorphTarget *targets;
    const float *rest_weights;
    size_t target_count;
    const AnimatedNode *node; /* whose channels drive the weights; may be NULL */

    const Skin *skin;            /* may be NULL */
    const Influence *influences; /* a vertex's weights sum to 1, or are all 0 and leave it where it is */
    size_t influences_per_vertex;
};

/* A mesh at one moment. It has positions, normals, tangents and bounds of its own, and shares the rest. */
typedef struct PosedMesh {
    Mesh mesh;

    /* Working memory. */
    Vec3 *normals;
    PackedNormal *packed_normals;
    float *weights;
    WorldTransform *skeleton;
    Affine *joints;
} PosedMesh;

/* Whether that clip changes its shape over time. */
bool deformer_moves(const Deformer *deformer, ClipChoice clip);

/* For a mesh that has a deformer, and that outlasts the result. False if memory ran out. */
bool posed_mesh_init(PosedMesh *posed, const Mesh *mesh, Arena *arena);

/* Allocates nothing. `pool` may be NULL. */
void posed_mesh_update(PosedMesh *posed, ClipChoice clip, double time_s, Pool *pool);
