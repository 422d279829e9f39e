/* Constructive solid geometry: a solid made of others by union, intersection and difference (Roth, "Ray Casting for
 * Modeling Solids", 1982). Its leaves are ordinary instances, and a hit names the leaf whose surface it is on, so each
 * leaf keeps its own material and textures. A plane is the half of space behind it, and a mesh has to be closed. */
#pragma once

#include "base/bounds.h"

typedef struct BvhInstance BvhInstance;

typedef struct CsgNode CsgNode;

/* Which side of a triangle a ray has met says whether the ray was inside the mesh. */
typedef struct CsgMesh {
    const Vec3 *positions;
    const Triangle *triangles;
    float orientation; /* 1 if its triangles wind counter-clockwise from outside, else -1 */
} CsgMesh;

struct CsgNode {
    CsgOperation operation; /* CSG_NONE for a leaf */
    uint32_t instance;      /* of a leaf; else that of its first leaf */
    CsgNode *operands[2];
    const CsgMesh *mesh; /* for a leaf that is one */
    Bounds bounds;       /* in the world; csg_refit sets them */
};

/* No bounds reach farther. Those of a solid that has no end reach as far as this. */
#define CSG_FARTHEST 1e17F

/* Brings the bounds, and the `to_local` of every leaf, up to date. */
void csg_refit(CsgNode *node, BvhInstance *instances);

static inline bool csg_is_empty(const CsgNode *node) {
    const Bounds box = node->bounds;
    return !(box.min.x <= box.max.x && box.min.y <= box.max.y && box.min.z <= box.max.z);
}

static inline bool csg_is_endless(const CsgNode *node) {
    return max_f(vec3_max_abs(node->bounds.min), vec3_max_abs(node->bounds.max)) >= CSG_FARTHEST;
}
