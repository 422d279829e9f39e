/* A triangle mesh. */
#pragma once

#include "base/array.h"
#include "base/bounds.h"
#include "base/pool.h"
#include "base/shape.h"

enum { MESH_MAX_TRIANGLES = 1 << 27 };

/* A unit vector in three 10-bit fields. Zero stands for a normal that is not known. */
typedef uint32_t PackedNormal;

typedef struct CornerNormals {
    PackedNormal corner[3];
} CornerNormals;

typedef struct CornerUvs {
    Vec2 corner[3];
} CornerUvs;

typedef struct Mesh {
    ARRAY_OF(Vec3) positions; /* from `origin` */
    ARRAY_OF(Vec3) colors;    /* linear; one for each position, or none */
    ARRAY_OF(Triangle) triangles;
    ARRAY_OF(CornerNormals) normals; /* one for each triangle */
    ARRAY_OF(CornerUvs) uvs;         /* one for each triangle, or none */
    double origin[3];                /* not zero where floats would lose the detail, as with survey coordinates */
    Bounds bounds;                   /* of the triangles; set by mesh_finish */
} Mesh;

static inline PackedNormal normal_pack(Vec3 normal) {
    const Vec3 fields = vec3_along(vec3_splat(512.5F), vec3_normalize(normal), 511);
    const bool known = vec3_length(normal) > 0 && isfinite(fields.x + fields.y + fields.z);
    return known ? (uint32_t)fields.x << 20 | (uint32_t)fields.y << 10 | (uint32_t)fields.z : 0;
}

static inline Vec3 normal_unpack(PackedNormal packed) {
    const Vec3 fields = {(float)(packed >> 20), (float)(packed >> 10 & 1023), (float)(packed & 1023)};
    return vec3_scale(vec3_sub(fields, vec3_splat(512)), 1.0F / 511);
}

/* Sets the bounds, and works out each normal that is not known: smooth, but for creases. False without memory. */
bool mesh_finish(Mesh *mesh, Pool *pool);

void mesh_free(Mesh *mesh);
