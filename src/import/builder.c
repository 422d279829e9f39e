#include "import/builder.h"

#include <stdlib.h>

#include "base/sort.h"
#include "import/polygon.h"

static const float FAR_FROM_ORIGIN = 4096; /* from here on, floats are coarser than half a millimetre in metres */

/* Sets item `index`, which is past the end, and zeroes any before it that were never set. */
#define SET_LAST(array, index, ...) (ARRAY_RESIZE(array, index) && ARRAY_PUSH(array, __VA_ARGS__))

static bool is_within_limits(Builder *builder, size_t vertices, size_t triangles) {
    if (vertices > MESH_MAX_VERTICES)
        return FAIL(builder->model->error, "more vertices than the limit of %d", MESH_MAX_VERTICES);
    return triangles <= MESH_MAX_ELEMENTS ||
           FAIL(builder->model->error, "more triangles than the limit of %d", MESH_MAX_ELEMENTS);
}

bool builder_expect(Builder *builder, size_t vertices, size_t faces) {
    return is_within_limits(builder, vertices, faces) &&
           ((ARRAY_RESERVE(builder->mesh.positions, vertices) && ARRAY_RESERVE(builder->mesh.triangles, faces)) ||
            FAIL_MEMORY(builder->model->error));
}

static float coordinate_from(double origin, double coordinate) {
    return fabs(coordinate) <= (double)MESH_MAX_COORDINATE ? (float)(coordinate - origin) : NAN;
}

static Vec3 position_from(const double origin[3], const double p[3]) {
    return vec3(coordinate_from(origin[0], p[0]), coordinate_from(origin[1], p[1]), coordinate_from(origin[2], p[2]));
}

static bool is_zero(Vec3 p) {
    return vec3_equal(p, vec3_splat(0));
}

/* The median, since a scan's first point may be a stray. Points at 0 0 0, which mark missed returns, have no say. */
void builder_settle_origin(Builder *builder) {
    Mesh *mesh = &builder->mesh;
    const size_t count = builder->has_origin ? 0 : builder->first_count;
    for (int axis = 0; axis < 3 && count > 0; axis++) {
        float values[BUILDER_FIRST_VERTICES];
        for (size_t i = 0; i < count; i++)
            values[i] =
                fabs(builder->first[i][axis]) <= (double)MESH_MAX_COORDINATE ? (float)builder->first[i][axis] : 0;
        sort_floats(values, count);
        mesh->origin[axis] = fabsf(values[count / 2]) > FAR_FROM_ORIGIN ? (double)values[count / 2] : 0;
    }
    size_t next = 0;
    for (Vec3 *p = mesh->positions.items; count > 0 && p < mesh->positions.items + mesh->positions.count; p++)
        *p = position_from(mesh->origin, is_zero(*p) ? (const double[3]){0} : builder->first[next++]);
    builder->has_origin = true;
}

bool builder_vertex(Builder *builder, const double position[3]) {
    Mesh *mesh = &builder->mesh;
    if (!is_within_limits(builder, mesh->positions.count + 1, 0))
        return false;
    if (!ARRAY_PUSH(mesh->positions, position_from(mesh->origin, position)))
        return FAIL_MEMORY(builder->model->error);
    if (!builder->has_origin && !is_zero(mesh->positions.items[mesh->positions.count - 1])) {
        memcpy(builder->first[builder->first_count++], position, sizeof builder->first[0]);
        if (builder->first_count == BUILDER_FIRST_VERTICES)
            builder_settle_origin(builder);
    }
    return true;
}

static uint8_t code_of(double value, double white) {
    return (uint8_t)(value > 0 ? value < white ? value / white * 255 + 0.5 : 255 : 0);
}

VertexColor vertex_color_of_numbers(const double color[3], double white) {
    return (VertexColor){{code_of(color[0], white), code_of(color[1], white), code_of(color[2], white)}, true};
}

/* Returns by what factor the colours so far were taken too bright. */
static double raise_white(double *white, const double color[3], double stated_white) {
    const double before = *white > 0 ? *white : stated_white;
    *white = before > stated_white ? before : stated_white;
    for (int i = 0; i < 3; i++)
        if (color[i] >= 2 * *white && color[i] <= 65535)
            *white = color[i] > 255 ? 65535 : 255;
    return *white / before;
}

static void dim(VertexColor *paint, double factor) {
    if (paint->known)
        *paint = vertex_color_of_numbers((double[]){paint->color.r, paint->color.g, paint->color.b}, 255 * factor);
}

bool builder_vertex_color(Builder *builder, const double color[3], double white) {
    Mesh *mesh = &builder->mesh;
    const double excess = raise_white(&builder->vertex_white, color, white);
    for (size_t i = 0; excess > 1 && i < mesh->colors.count; i++)
        dim(&mesh->colors.items[i], excess);
    return SET_LAST(mesh->colors, mesh->positions.count - 1, vertex_color_of_numbers(color, builder->vertex_white)) ||
           FAIL_MEMORY(builder->model->error);
}

bool builder_vertex_normal(Builder *builder, const double normal[3]) {
    Mesh *mesh = &builder->mesh;
    return SET_LAST(mesh->point_normals, mesh->positions.count - 1, normal_pack(vec3_of_numbers(normal))) ||
           FAIL_MEMORY(builder->model->error);
}

bool builder_vertex_uv(Builder *builder, const double uv[2]) {
    return SET_LAST(builder->vertex_uvs, builder->mesh.positions.count - 1, vec2_of_numbers(uv)) ||
           FAIL_MEMORY(builder->model->error);
}

bool builder_grow_face(Builder *builder) {
    if (builder->corners.count >= POLYGON_MAX_CORNERS)
        return FAIL(builder->model->error, "a face has more corners than the limit of %d", POLYGON_MAX_CORNERS);
    return ARRAY_RESERVE(builder->corners, builder->corners.count + 1) || FAIL_MEMORY(builder->model->error);
}

void builder_face_color(Builder *builder, const double color[3], double white) {
    const double excess = raise_white(&builder->face_white, color, white);
    for (size_t i = 0; excess > 1 && i < 3 * builder->mesh.corner_colors.count; i++)
        dim(&builder->mesh.corner_colors.items[i / 3].corner[i % 3], excess);
    for (size_t i = 0; i < builder->corners.count; i++)
        builder->corners.items[i].paint = vertex_color_of_numbers(color, builder->face_white);
    builder->has_colors = true;
}

static bool add_triangle(Builder *builder, const Corner *a, const Corner *b, const Corner *c) {
    Mesh *mesh = &builder->mesh;
    const size_t index = mesh->triangles.count;
    const bool stored =
        ARRAY_PUSH(mesh->triangles, (Triangle){{a->vertex, b->vertex, c->vertex}}) &&
        (!builder->has_normals || SET_LAST(mesh->normals, index, (CornerNormals){{a->normal, b->normal, c->normal}})) &&
        (!builder->has_uvs || SET_LAST(mesh->uvs, index, (CornerUvs){{a->uv, b->uv, c->uv}})) &&
        (!builder->has_second_uvs ||
         SET_LAST(mesh->second_uvs, index, (CornerUvs){{a->second_uv, b->second_uv, c->second_uv}})) &&
        (!builder->smoothing_group || SET_LAST(mesh->smoothing_groups, index, builder->smoothing_group)) &&
        (!builder->has_colors ||
         SET_LAST(mesh->corner_colors, index, (CornerColors){{a->paint, b->paint, c->paint}})) &&
        (!builder->submesh || SET_LAST(mesh->submeshes, index, builder->submesh));
    return stored || FAIL_MEMORY(builder->model->error);
}

static bool add_polygon(Builder *builder, const Corner *corners, size_t count) {
    builder_settle_origin(builder);
    if (!ARRAY_RESERVE(builder->outline, count) || !ARRAY_RESERVE(builder->ears, count))
        return FAIL_MEMORY(builder->model->error);
    for (size_t i = 0; i < count; i++)
        builder->outline.items[i] = builder->mesh.positions.items[corners[i].vertex];
    if (!polygon_triangulate(builder->outline.items, count, builder->ears.items))
        return FAIL_MEMORY(builder->model->error);
    for (const Triangle *ear = builder->ears.items; ear < builder->ears.items + count - 2; ear++)
        if (!add_triangle(builder, &corners[ear->vertex[0]], &corners[ear->vertex[1]], &corners[ear->vertex[2]]))
            return false;
    return true;
}

bool builder_face(Builder *builder) {
    const Corner *corners = builder->corners.items;
    const size_t count = builder->corners.count;
    builder->corners.count = 0;
    if (count < 3) {
        model_warn(builder->model, "lines and faces with under 3 corners are not drawn");
        return true;
    }
    return is_within_limits(builder, 0, builder->mesh.triangles.count + count - 2) &&
           (count == 3 ? add_triangle(builder, corners, corners + 1, corners + 2)
                       : add_polygon(builder, corners, count));
}

bool builder_submesh(Builder *builder, Submesh submesh) {
    builder->submesh = (uint32_t)builder->submeshes.count;
    return model_resolve_material(builder->model, &submesh.material) &&
           (ARRAY_PUSH(builder->submeshes, submesh) || FAIL_MEMORY(builder->model->error));
}

static bool spread_vertex_uvs(Builder *builder) {
    Mesh *mesh = &builder->mesh;
    if (!ARRAY_RESIZE(builder->vertex_uvs, mesh->positions.count) || !ARRAY_RESIZE(mesh->uvs, mesh->triangles.count))
        return false;
    for (size_t i = 0; i < mesh->triangles.count; i++)
        for (int k = 0; k < 3; k++)
            mesh->uvs.items[i].corner[k] = builder->vertex_uvs.items[mesh->triangles.items[i].vertex[k]];
    return true;
}

#define PAD(array, total) ((array).count == 0 || ARRAY_RESIZE(array, total))

static bool pad_attributes(Mesh *mesh) {
    const size_t vertices = mesh->positions.count;
    const size_t triangles = mesh->triangles.count;
    return PAD(mesh->colors, vertices) && PAD(mesh->point_normals, vertices) && PAD(mesh->normals, triangles) &&
           PAD(mesh->uvs, triangles) && PAD(mesh->corner_colors, triangles) &&
           PAD(mesh->submeshes, mesh_element_count(mesh)) && PAD(mesh->second_uvs, triangles) &&
           PAD(mesh->smoothing_groups, triangles);
}

bool builder_close(Builder *builder, Object *object_out) {
    Mesh *mesh = &builder->mesh;
    Scene *scene = builder->model->scene;
    builder_settle_origin(builder);
    if (builder->submeshes.count == 0 && !builder_submesh(builder, (Submesh){.material = MATERIAL_UNSET}))
        return false;
    if (mesh_element_count(mesh) > MESH_MAX_ELEMENTS)
        return FAIL(builder->model->error, "more points than the limit of %d", MESH_MAX_ELEMENTS);
    Submesh *submeshes = ARENA_ARRAY(&scene->arena, Submesh, builder->submeshes.count);
    if (!submeshes || (builder->vertex_uvs.count > 0 && !builder->has_uvs && !spread_vertex_uvs(builder)) ||
        !pad_attributes(mesh) || !ARRAY_PUSH(scene->meshes, *mesh))
        return FAIL_MEMORY(builder->model->error);
    memcpy(submeshes, builder->submeshes.items, builder->submeshes.count * sizeof *submeshes);
    *object_out = (Object){.shape = SHAPE_MESH,
                           .material = submeshes[0].material,
                           .mesh = (uint32_t)scene->meshes.count - 1,
                           .placement = affine_identity(),
                           .submeshes = submeshes,
                           .submesh_count = (uint32_t)builder->submeshes.count,
                           .submesh_of = mesh->submeshes.items};
    *mesh = (Mesh){0};
    return true;
}

bool builder_close_model(Builder *builder) {
    Object object;
    return builder_close(builder, &object) &&
           contents_add_object(&builder->model->contents, object, builder->model->error);
}

void builder_free(Builder *builder) {
    mesh_free(&builder->mesh);
    free(builder->vertex_uvs.items);
    free(builder->submeshes.items);
    free(builder->corners.items);
    free(builder->outline.items);
    free(builder->ears.items);
    *builder = (Builder){.model = builder->model};
}
