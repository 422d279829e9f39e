#include "import/obj.h"

#include <stdlib.h>
#include <string.h>

#include "base/color.h"
#include "base/file.h"
#include "base/text.h"
#include "import/polygon.h"

static const size_t MAX_FILE_BYTES = (size_t)16 << 30;
static const double MAX_COORDINATE = 1e12;
static const double FAR_FROM_ORIGIN = 4096; /* from here on, floats are coarser than half a millimetre in metres */

typedef struct ObjCorner {
    uint32_t position;
    PackedNormal normal;
    Vec2 uv;
} ObjCorner;

typedef struct ObjReader {
    const char *cursor;
    size_t line;
    Mesh *mesh;
    Error *error;
    ARRAY_OF(PackedNormal) normals;
    ARRAY_OF(Vec2) uvs;
    ObjCorner corners[POLYGON_MAX_CORNERS]; /* of the face at hand */
    Vec3 points[POLYGON_MAX_CORNERS];
    Triangle triangles[POLYGON_MAX_CORNERS];
} ObjReader;

static bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\f' || c == '\v';
}

static bool ends_line(char c) {
    return c == '\n' || c == '\r' || c == '#' || c == 0;
}

static void next_line(ObjReader *reader) {
    reader->cursor += strcspn(reader->cursor, "\r\n");
    reader->cursor += *reader->cursor == '\r';
    reader->cursor += *reader->cursor == '\n';
    reader->line++;
}

/* Skips blanks and continued line ends, and says whether the statement has more. */
static bool has_field(ObjReader *reader) {
    for (;;) {
        while (is_blank(*reader->cursor))
            reader->cursor++;
        if (*reader->cursor != '\\' || !ends_line(reader->cursor[1 + strspn(reader->cursor + 1, " \t")]))
            return !ends_line(*reader->cursor);
        next_line(reader);
    }
}

static Span field_at(const char *start) {
    return (Span){start, strcspn(start, " \t\f\v\r\n#")};
}

static bool ends_field(char c) {
    return is_blank(c) || ends_line(c) || c == '\\';
}

/* Reads from `least` to `most` numbers. A comma may follow one, but "0,5" could be one number or two. */
static bool read_numbers(ObjReader *reader, int least, int most, double *numbers_out, int *count_out) {
    int count = 0;
    for (; count < most && has_field(reader); count++) {
        char *end = NULL;
        numbers_out[count] = strtod(reader->cursor, &end);
        if (end == reader->cursor || !ends_field(end[*end == ',']))
            return FAIL(reader->error, "expected a number, found '%.*s'%s", SPAN_ARGS(field_at(reader->cursor)),
                        *end == ',' ? "; write decimals with a point, and separate numbers with spaces" : "");
        reader->cursor = end + (*end == ',');
    }
    *count_out = count;
    return count >= least || FAIL(reader->error, "expected %d numbers, found %d", least, count);
}

/* Exporters write NaN for the normals and texture coordinates of degenerate faces. */
static float finite_or_zero(double number) {
    return fabs(number) <= MAX_COORDINATE ? (float)number : 0;
}

static bool read_vertex(ObjReader *reader) {
    Mesh *mesh = reader->mesh;
    double n[7] = {0};
    int count = 0;
    if (!read_numbers(reader, 3, 7, n, &count))
        return false;
    for (int axis = 0; axis < 3; axis++) {
        if (!(fabs(n[axis]) <= MAX_COORDINATE))
            return FAIL(reader->error, "expected a coordinate within %g of zero, found %g", MAX_COORDINATE, n[axis]);
        if (mesh->positions.count == 0 && fabs(n[axis]) > FAR_FROM_ORIGIN)
            mesh->origin[axis] = n[axis];
        n[axis] -= mesh->origin[axis];
    }
    if (mesh->positions.count == MESH_MAX_TRIANGLES)
        return FAIL(reader->error, "more vertices than the limit of %d", MESH_MAX_TRIANGLES);
    bool stored = ARRAY_PUSH(mesh->positions, vec3((float)n[0], (float)n[1], (float)n[2]));
    if (count >= 6 || mesh->colors.count > 0) {
        while (stored && mesh->colors.count < mesh->positions.count)
            stored = ARRAY_PUSH(mesh->colors, vec3_splat(-1)); /* none; see decode_colors */
        if (stored && count >= 6)
            mesh->colors.items[mesh->colors.count - 1] =
                vec3(finite_or_zero(n[3]), finite_or_zero(n[4]), finite_or_zero(n[5]));
    }
    return stored || FAIL_MEMORY(reader->error);
}

static bool read_normal(ObjReader *reader) {
    double n[3] = {0};
    int count = 0;
    if (!read_numbers(reader, 3, 3, n, &count))
        return false;
    const Vec3 normal = {finite_or_zero(n[0]), finite_or_zero(n[1]), finite_or_zero(n[2])};
    return ARRAY_PUSH(reader->normals, normal_pack(normal)) || FAIL_MEMORY(reader->error);
}

static bool read_uv(ObjReader *reader) {
    double n[2] = {0};
    int count = 0;
    return read_numbers(reader, 1, 2, n, &count) &&
           (ARRAY_PUSH(reader->uvs, (Vec2){finite_or_zero(n[0]), finite_or_zero(n[1])}) || FAIL_MEMORY(reader->error));
}

/* Counted from 1, or back from the last so far. */
static bool read_index(ObjReader *reader, size_t count, const char *kind, uint32_t *index_out) {
    const char *start = reader->cursor;
    char *end = NULL;
    const long long number = ends_field(*start) ? 0 : strtoll(start, &end, 10);
    if (!end || end == start)
        return FAIL(reader->error, "expected the number of a %s, found '%.*s'", kind, SPAN_ARGS(field_at(start)));
    const long long index = number > 0 ? number - 1 : (long long)count + number;
    if (index < 0 || index >= (long long)count)
        return FAIL(reader->error, "a face uses %s %lld, but there are %zu so far, counted from 1", kind, number,
                    count);
    reader->cursor = end;
    *index_out = (uint32_t)index;
    return true;
}

/* Steps over a slash, and says whether an index follows. Files that have no such data often give one all the same. */
static bool has_index(ObjReader *reader, size_t available) {
    if (*reader->cursor != '/')
        return false;
    reader->cursor++;
    if (available == 0)
        reader->cursor += strspn(reader->cursor, "-0123456789");
    return *reader->cursor != '/' && !ends_field(*reader->cursor) && available > 0;
}

static bool read_corner(ObjReader *reader, ObjCorner *corner_out) {
    const char *start = reader->cursor;
    *corner_out = (ObjCorner){0};
    uint32_t index = 0;
    if (!read_index(reader, reader->mesh->positions.count, "vertex", &corner_out->position))
        return false;
    if (has_index(reader, reader->uvs.count)) {
        if (!read_index(reader, reader->uvs.count, "texture coordinate", &index))
            return false;
        corner_out->uv = reader->uvs.items[index];
    }
    if (has_index(reader, reader->normals.count)) {
        if (!read_index(reader, reader->normals.count, "normal", &index))
            return false;
        corner_out->normal = reader->normals.items[index];
    }
    reader->cursor += *reader->cursor == ',';
    return ends_field(*reader->cursor) ||
           FAIL(reader->error, "expected vertex/texture/normal, found '%.*s'", SPAN_ARGS(field_at(start)));
}

static bool add_triangle(ObjReader *reader, Triangle corners) {
    Mesh *mesh = reader->mesh;
    const ObjCorner a = reader->corners[corners.vertex[0]];
    const ObjCorner b = reader->corners[corners.vertex[1]];
    const ObjCorner c = reader->corners[corners.vertex[2]];
    if (mesh->triangles.count == MESH_MAX_TRIANGLES)
        return FAIL(reader->error, "more triangles than the limit of %d", MESH_MAX_TRIANGLES);
    bool stored = ARRAY_PUSH(mesh->triangles, (Triangle){{a.position, b.position, c.position}}) &&
                  ARRAY_PUSH(mesh->normals, (CornerNormals){{a.normal, b.normal, c.normal}});
    while (stored && reader->uvs.count > 0 && mesh->uvs.count < mesh->triangles.count)
        stored = ARRAY_PUSH(mesh->uvs, (CornerUvs){{a.uv, b.uv, c.uv}});
    return stored || FAIL_MEMORY(reader->error);
}

static bool read_face(ObjReader *reader) {
    size_t count = 0;
    for (; has_field(reader); count++) {
        if (count == POLYGON_MAX_CORNERS)
            return FAIL(reader->error, "a face has more corners than the limit of %d", POLYGON_MAX_CORNERS);
        if (!read_corner(reader, &reader->corners[count]))
            return false;
        reader->points[count] = reader->mesh->positions.items[reader->corners[count].position];
    }
    if (count < 3)
        return FAIL(reader->error, "expected at least 3 corners in a face, found %zu", count);
    polygon_triangulate(reader->points, count, reader->triangles);
    for (size_t i = 0; i < count - 2; i++)
        if (!add_triangle(reader, reader->triangles[i]))
            return false;
    return true;
}

/* Groups, materials, lines and curves do not change the triangles, and are passed over. */
static bool read_statement(ObjReader *reader) {
    if (!has_field(reader))
        return true;
    const Span keyword = field_at(reader->cursor);
    reader->cursor += keyword.length;
    if (span_is(keyword, "v"))
        return read_vertex(reader);
    if (span_is(keyword, "f"))
        return read_face(reader);
    if (span_is(keyword, "vn"))
        return read_normal(reader);
    return !span_is(keyword, "vt") || read_uv(reader);
}

/* They are sRGB, from 0 to 1 or, if any is well above that, to 255. */
static void decode_colors(Mesh *mesh) {
    float brightest = 0;
    for (size_t i = 0; i < mesh->colors.count; i++)
        brightest = max_f(brightest, vec3_magnitude(mesh->colors.items[i]));
    const float scale = brightest > 2 ? 1.0F / 255 : 1;
    for (size_t i = 0; i < mesh->colors.count; i++) {
        const Vec3 c = mesh->colors.items[i].x == -1 ? vec3_splat(0.8F) : vec3_scale(mesh->colors.items[i], scale);
        mesh->colors.items[i] =
            vec3(linear_from_srgb(saturate(c.x)), linear_from_srgb(saturate(c.y)), linear_from_srgb(saturate(c.z)));
    }
}

static bool read_text(const char *path, const char *text, ObjReader *reader) {
    reader->cursor = text;
    for (reader->line = 1; *reader->cursor; next_line(reader))
        if (!read_statement(reader))
            return FAIL(reader->error, "%s:%zu: %s", path, reader->line, reader->error->message);
    decode_colors(reader->mesh);
    return true;
}

bool obj_read(const char *path, Mesh *mesh, Error *error) {
    Arena scratch = {0};
    ObjReader *reader = ARENA_ARRAY(&scratch, ObjReader, 1);
    if (!reader)
        return FAIL_MEMORY(error);
    reader->mesh = mesh;
    reader->error = error;
    FileData text;
    const bool ok = file_read_text(path, MAX_FILE_BYTES, &scratch, &text, error) && read_text(path, text.bytes, reader);
    free(reader->normals.items);
    free(reader->uvs.items);
    arena_free(&scratch);
    return ok;
}
