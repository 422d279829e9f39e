/* A triangle mesh or, without triangles, a cloud of points. Its elements are the triangles, or the points. */
#pragma once

#include "base/array.h"
#include "base/bounds.h"
#include "base/color.h"
#include "base/gaussian.h"
#include "base/shape.h"

enum { MESH_MAX_ELEMENTS = 1 << 27, MESH_MAX_VERTICES = 3 << 27 };

#define MESH_MAX_COORDINATE 1e12F

/* A unit vector in three 10-bit fields. Zero stands for a normal that is not known. */
typedef uint32_t PackedNormal;

/* A PackedNormal along which u grows, or zero if it is not known. The bitangent, along which v grows (up the image),
 * is cross(normal, tangent), or its opposite where TANGENT_MIRRORED is set. */
typedef uint32_t PackedTangent;

enum { TANGENT_MIRRORED = 1 << 30 };

/* A colour on the mesh itself. Zeroed, it leaves the surface as its material has it. */
typedef struct VertexColor {
    Srgb8 color;
    bool known;
} VertexColor;

typedef struct CornerNormals {
    PackedNormal corner[3];
} CornerNormals;

typedef struct CornerUvs {
    Vec2 corner[3];
} CornerUvs;

typedef struct CornerColors {
    VertexColor corner[3];
} CornerColors;

/* A number that a file has for each vertex, such as a scanner's intensity or class. */
typedef struct ScalarField {
    char name[32];          /* as in the file, and as --color-by takes it */
    ARRAY_OF(float) values; /* one for each position; NaN where there is none */
    bool is_category;       /* whole numbers that name classes, and that are not blended */
} ScalarField;

/* What makes a cloud's points the centres of Gaussian splats. Empty for any other mesh. */
typedef struct Splats {
    ARRAY_OF(Gaussian) shapes;
    ARRAY_OF(Harmonic) harmonics;
    unsigned degree; /* of the harmonics */
} Splats;

typedef struct Deformer Deformer; /* see deformer.h */

typedef struct Mesh {
    ARRAY_OF(Vec3) positions; /* from `origin` */
    ARRAY_OF(Triangle) triangles;

    /* One for each position, or none. A cloud has all but the colours, and a finished mesh at most those. */
    ARRAY_OF(VertexColor) colors;
    ARRAY_OF(PackedNormal) point_normals;
    ARRAY_OF(float) radii;

    /* One for each position, or none. */
    ARRAY_OF(uint8_t) alphas; /* multiplies the material's opacity; 255 is 1 */
    ARRAY_OF(PackedTangent) tangents;

    ARRAY_OF(ScalarField) fields;
    Splats splats;

    /* One for each triangle, or none. A finished mesh has the normals. */
    ARRAY_OF(CornerNormals) normals;
    ARRAY_OF(CornerUvs) uvs; /* v runs from the bottom of an image */
    ARRAY_OF(CornerUvs) second_uvs;
    ARRAY_OF(CornerColors) corner_colors;
    ARRAY_OF(uint32_t) submeshes;        /* see Object */
    ARRAY_OF(uint32_t) smoothing_groups; /* until it is finished; see import/normals.h */

    double origin[3];    /* not zero where floats would lose the detail, as with survey coordinates */
    Bounds bounds;       /* of the elements */
    bool has_colors;     /* in its file, even if they were all blank */
    bool is_in_kd_order; /* of a large cloud: points that are near in the list are near in space */

    const Deformer *deformer; /* NULL unless a skin or morph targets move it; the arrays above hold it at time 0 */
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

static inline Vec3 tangent_unpack(PackedTangent packed) {
    return normal_unpack(packed & (TANGENT_MIRRORED - 1));
}

static inline bool mesh_is_cloud(const Mesh *mesh) {
    return mesh->triangles.count == 0;
}

static inline bool mesh_is_splats(const Mesh *mesh) {
    return mesh->splats.shapes.count > 0;
}

static inline size_t mesh_element_count(const Mesh *mesh) {
    return mesh_is_cloud(mesh) ? mesh->positions.count : mesh->triangles.count;
}

static inline void mesh_corners(const Mesh *mesh, size_t triangle, Vec3 corners_out[3]) {
    for (int i = 0; i < 3; i++)
        corners_out[i] = mesh->positions.items[mesh->triangles.items[triangle].vertex[i]];
}

/* Along the normal, and twice as long as the area. */
static inline Vec3 triangle_cross(const Vec3 corners[3]) {
    return vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0]));
}

/* From a normal for each vertex. Where that is not known, the triangle is flat. */
CornerNormals mesh_corner_normals(const Mesh *mesh, size_t triangle, const PackedNormal *vertex_normals);

/* Keeps the elements that are marked, in order. If none is, the mesh is left empty. */
void mesh_keep(Mesh *mesh, const bool *kept);

void mesh_free(Mesh *mesh);
