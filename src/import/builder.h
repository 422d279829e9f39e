/* Puts a mesh together from vertices and polygons as a file gives them. Start it as {.model = model}, and free it
 * whatever happens. An attribute takes memory only from the first element that has it. */
#pragma once

#include "import/model.h"
#include "import/numbers.h"

typedef struct Corner {
    uint32_t vertex;
    PackedNormal normal;
    Vec2 uv, second_uv;
    VertexColor paint;
} Corner;

enum { BUILDER_FIRST_VERTICES = 33 };

typedef struct Builder {
    Model *model;
    Mesh mesh;
    ARRAY_OF(Vec2) vertex_uvs;
    ARRAY_OF(Submesh) submeshes;
    uint32_t submesh, smoothing_group; /* of the faces to come */

    ARRAY_OF(Corner) corners; /* of the face at hand */
    bool has_normals, has_uvs, has_second_uvs,
        has_colors; /* the reader sets each before the first face whose corners have it */
    ARRAY_OF(Vec3) outline;
    ARRAY_OF(Triangle) ears;

    double first[BUILDER_FIRST_VERTICES][3]; /* kept whole until they have decided the origin */
    size_t first_count;
    bool has_origin;
    double vertex_white, face_white; /* the number that stands for full intensity */
} Builder;

/* For a count that a header gives, and that the file's size bears out. */
bool builder_expect(Builder *builder, size_t vertices, size_t faces);

bool builder_vertex(Builder *builder, const double position[3]);

/* These go with the last vertex. Colours are sRGB, up to `white` or, if any is far above that, to 255 or 65535. */
bool builder_vertex_color(Builder *builder, const double color[3], double white);
bool builder_vertex_normal(Builder *builder, const double normal[3]);
bool builder_vertex_uv(Builder *builder, const double uv[2]);

/* Chooses the mesh's origin now, if its first vertices have not yet done so. */
void builder_settle_origin(Builder *builder);

bool builder_grow_face(Builder *builder);

/* Its vertex must exist. */
static inline bool builder_corner(Builder *builder, Corner corner) {
    if (builder->corners.count == builder->corners.capacity && !builder_grow_face(builder))
        return false;
    builder->corners.items[builder->corners.count++] = corner;
    return true;
}

/* For all the corners so far. */
void builder_face_color(Builder *builder, const double color[3], double white);

/* Makes triangles of the corners so far, and starts the next face. */
bool builder_face(Builder *builder);

/* Starts a new submesh. */
bool builder_submesh(Builder *builder, Submesh submesh);

/* Hands the mesh to the scene, and gives an object that shows it in group 0. */
bool builder_close(Builder *builder, Object *object_out);

/* The same, for a file that is that one object. */
bool builder_close_model(Builder *builder);

void builder_free(Builder *builder);

/* From sRGB, up to `white`. */
VertexColor vertex_color_of_numbers(const double color[3], double white);
