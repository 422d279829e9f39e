/* All the meshes of a model as one, with instances written out where they are at time 0. */
#pragma once

#include "geometry/parts.h"
#include "geometry/vec3d.h"

typedef struct FlatMesh {
    Arena arena;
    Mesh mesh;                 /* only positions, triangles, origin and bounds; a point is a triangle of one vertex */
    uint32_t *first_triangles; /* of each object, and then their total */
    size_t object_count;
    size_t point_count;
    size_t shapes_left_out; /* spheres and the like, which have no triangles */
} FlatMesh;

typedef enum FlatContent { FLAT_FACES, FLAT_FACES_AND_POINTS } FlatContent;

/* Faces keep their front where an instance is mirrored. Free it even if this fails. */
bool flat_mesh_build(const Scene *scene, const Contents *contents, FlatContent content, FlatMesh *flat_out,
                     Error *error);
void flat_mesh_free(FlatMesh *flat);

/* Takes out the triangles of the parts that are not shown. Those that stay are numbered anew, so they no longer match
 * their objects' elements. */
void flat_mesh_drop_hidden(FlatMesh *flat, const Parts *parts);

/* The object that a triangle came from. Its element there is the triangle less that object's first. */
uint32_t flat_mesh_object_of(const FlatMesh *flat, uint32_t triangle);

static inline Vec3d flat_mesh_to_file(const FlatMesh *flat, Vec3 position) {
    return vec3d_add(vec3d_of(position), vec3d_of_array(flat->mesh.origin));
}

static inline Vec3 flat_mesh_from_file(const FlatMesh *flat, Vec3d point) {
    return vec3d_rounded(vec3d_sub(point, vec3d_of_array(flat->mesh.origin)));
}
