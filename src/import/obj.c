/* Wavefront OBJ. All of a file's faces are one mesh, whose submeshes are its objects, groups and materials. Its points
 * are another. */
#include <stdlib.h>

#include "import/builder.h"
#include "import/fields.h"
#include "import/mtl.h"
#include "import/normals.h"
#include "import/stream.h"

typedef struct ObjPoint {
    uint32_t vertex, submesh;
} ObjPoint;

typedef struct Obj {
    Stream stream;
    Builder builder;
    MtlLibrary library;
    ARRAY_OF(PackedNormal) normals;
    ARRAY_OF(Vec2) uvs;
    ARRAY_OF(ObjPoint) points;
    ARRAY_OF(char) joined;                 /* a statement that goes on over several lines */
    ARRAY_OF(const char *) material_names; /* of each submesh; a library may come after its use */
    Submesh submesh;
    const char *material_name;
    bool starts_submesh, names_material;
} Obj;

static bool read_vertex(Obj *obj, Fields *fields) {
    double numbers[7];
    const size_t count = fields_numbers(fields, 3, 7, numbers, obj->stream.error);
    return count && builder_vertex(&obj->builder, numbers) &&
           (count < 6 || builder_vertex_color(&obj->builder, numbers + 3, 1));
}

static bool read_normal(Obj *obj, Fields *fields) {
    double numbers[3];
    return fields_numbers(fields, 3, 3, numbers, obj->stream.error) &&
           (ARRAY_PUSH(obj->normals, normal_pack(vec3_of_numbers(numbers))) || FAIL_MEMORY(obj->stream.error));
}

static bool read_uv(Obj *obj, Fields *fields) {
    double numbers[2] = {0};
    return fields_numbers(fields, 1, 2, numbers, obj->stream.error) &&
           (ARRAY_PUSH(obj->uvs, vec2_of_numbers(numbers)) || FAIL_MEMORY(obj->stream.error));
}

/* Counted from 1, or back from the last so far. */
static inline bool read_index(Fields *fields, size_t count, const char *kind, uint32_t *index_out, Error *error) {
    const char *start = fields->at;
    const char *digits = start + (*start == '-' || *start == '+');
    const char *end = digits;
    size_t number = 0;
    for (; is_digit(*end); end++)
        number = min_size(number * 10 + (size_t)(*end - '0'), UINT32_MAX);
    if (end == digits) {
        const Span found = fields_word(fields);
        return FAIL(error, "expected the number of a %s, found '%.*s'", kind, SPAN_ARGS(found));
    }
    if (number == 0 || number > count)
        return FAIL(error, "a face uses %s %.*s, but there are %zu so far, counted from 1", kind,
                    min_i((int)(end - start), 30), start, count);
    fields->at = end;
    *index_out = (uint32_t)(*start == '-' ? count - number : number - 1);
    return true;
}

/* Steps over a slash, and says whether an index follows. Files that have no such data often give one all the same. */
static bool has_index(Fields *fields, size_t available) {
    if (*fields->at != '/')
        return false;
    fields->at++;
    if (available == 0)
        fields->at += strspn(fields->at, "-0123456789");
    return available > 0 && (is_digit(*fields->at) || *fields->at == '-');
}

static bool read_corner(Obj *obj, Fields *fields) {
    Error *error = obj->stream.error;
    Fields whole = *fields;
    Corner corner = {0};
    uint32_t index = 0;
    if (!read_index(fields, obj->builder.mesh.positions.count, "vertex", &corner.vertex, error))
        return false;
    if (has_index(fields, obj->uvs.count)) {
        if (!read_index(fields, obj->uvs.count, "texture coordinate", &index, error))
            return false;
        corner.uv = obj->uvs.items[index];
        obj->builder.has_uvs = true;
    }
    if (has_index(fields, obj->normals.count)) {
        if (!read_index(fields, obj->normals.count, "normal", &index, error))
            return false;
        corner.normal = obj->normals.items[index];
        obj->builder.has_normals = true;
    }
    const char *next = fields->at;
    fields->at += *next == ',';
    if (blank_length(next) || *next == 0 || *next == '#' || *next == ',')
        return builder_corner(&obj->builder, corner);
    const Span found = fields_word(&whole);
    return FAIL(error, "expected vertex/texture/normal, found '%.*s'", SPAN_ARGS(found));
}

static bool start_element(Obj *obj) {
    const bool is_new = obj->starts_submesh;
    obj->starts_submesh = false;
    return !is_new || (builder_submesh(&obj->builder, obj->submesh) &&
                       (ARRAY_PUSH(obj->material_names, obj->material_name) || FAIL_MEMORY(obj->stream.error)));
}

/* Some programs give points a normal or texture coordinates, as they would corners. */
static bool read_points(Obj *obj, Fields *fields) {
    if (!start_element(obj))
        return false;
    while (fields_more(fields)) {
        ObjPoint point = {.submesh = obj->builder.submesh};
        if (!read_index(fields, obj->builder.mesh.positions.count, "vertex", &point.vertex, obj->stream.error))
            return false;
        fields->at += strspn(fields->at, "/-0123456789,");
        if (!ARRAY_PUSH(obj->points, point))
            return FAIL_MEMORY(obj->stream.error);
    }
    return true;
}

static uint32_t smoothing_group_of(Span word) {
    const unsigned long number = strtoul(word.start, NULL, 10);
    return number > 0 ? (uint32_t)min_size(number, SMOOTHING_OFF - 1) : span_is(word, "on") ? 1 : SMOOTHING_OFF;
}

static bool read_face(Obj *obj, Fields *fields) {
    if (!start_element(obj))
        return false;
    while (fields_more(fields))
        if (!read_corner(obj, fields))
            return false;
    const size_t count = obj->builder.corners.count;
    return count >= 3 ? builder_face(&obj->builder)
                      : FAIL(obj->stream.error, "expected at least 3 corners in a face, found %zu", count);
}

static void rename_submesh(Obj *obj, const char **name, Span text) {
    if (*name && strlen(*name) == text.length && memcmp(*name, text.start, text.length) == 0)
        return;
    *name = model_keep_name(obj->builder.model, text);
    obj->starts_submesh = true;
}

static bool read_statement(Obj *obj, Fields *fields) {
    const Span word = fields_word(fields);
    if (word.length == 1 && (*word.start | ' ') == 'v')
        return read_vertex(obj, fields);
    if (word.length == 1 && (*word.start | ' ') == 'f')
        return read_face(obj, fields);
    if (span_is(word, "vn"))
        return read_normal(obj, fields);
    if (span_is(word, "vt"))
        return read_uv(obj, fields);
    if (span_is(word, "mtllib"))
        return mtl_load(obj->builder.model, &obj->library, fields_rest(fields));
    if (span_is(word, "p"))
        return read_points(obj, fields);
    if (span_is(word, "s")) {
        obj->builder.smoothing_group = smoothing_group_of(fields_word(fields));
    } else if (span_is(word, "usemtl")) {
        obj->names_material = true;
        rename_submesh(obj, &obj->material_name, fields_rest(fields));
    } else if (span_is(word, "g")) {
        rename_submesh(obj, &obj->submesh.names[1], fields_rest(fields));
    } else if (span_is(word, "o")) {
        rename_submesh(obj, &obj->submesh.names[0], fields_rest(fields));
        obj->starts_submesh |= obj->submesh.names[1] != NULL;
        obj->submesh.names[1] = NULL;
    } else if (span_is(word, "l") || span_is(word, "curv") || span_is(word, "surf")) {
        model_warn(obj->builder.model, "lines, curves and free-form surfaces are not drawn");
    } else if (span_is(word, "call") || span_is(word, "usemap")) {
        model_warn(obj->builder.model, "'%.*s' statements are not followed", SPAN_ARGS(word));
    }
    return true;
}

/* Where the backslash is that continues a line, or NULL. A comment may end in a Windows folder. */
static char *continuation_of(char *line) {
    char *slash = strrchr(line, '\\');
    return slash && slash[1 + strspn(slash + 1, " \t")] == 0 && !strchr(line, '#') ? slash : NULL;
}

static const char *next_statement(Obj *obj) {
    char *line = stream_line(&obj->stream);
    if (!line || !continuation_of(line))
        return line;
    for (obj->joined.count = 0; line;) {
        char *slash = continuation_of(line);
        if (slash)
            *slash = ' ';
        const size_t length = strlen(line);
        if (!ARRAY_RESERVE(obj->joined, obj->joined.count + length + 1)) {
            obj->stream.failed = !FAIL_MEMORY(obj->stream.error);
            return NULL;
        }
        memcpy(obj->joined.items + obj->joined.count, line, length + 1);
        obj->joined.count += length;
        line = slash ? stream_line(&obj->stream) : NULL;
    }
    return obj->joined.items;
}

/* Scanners write one material, and never say to use it. */
static const char *implied_material(const Obj *obj) {
    const size_t count = obj->names_material ? 0 : obj->library.entries.count;
    if (count > 1)
        model_warn(obj->builder.model, "its library has %zu materials, and no 'usemtl' says which to use", count);
    return count == 1 ? obj->library.entries.items[0].name : NULL;
}

static bool assign_materials(Obj *obj) {
    Model *model = obj->builder.model;
    const char *implied = implied_material(obj);
    for (size_t i = 0; i < obj->material_names.count; i++) {
        const char *name = implied ? implied : obj->material_names.items[i];
        uint32_t *material = &obj->builder.submeshes.items[i].material;
        if (name &&
            !(mtl_material(model, &obj->library, span_of(name), material) && model_resolve_material(model, material)))
            return false;
    }
    return true;
}

static bool copy_point(const Builder *from, ObjPoint point, Mesh *cloud) {
    const Mesh *all = &from->mesh;
    const VertexColor color = point.vertex < all->colors.count ? all->colors.items[point.vertex] : (VertexColor){0};
    return ARRAY_PUSH(cloud->positions, all->positions.items[point.vertex]) &&
           (all->colors.count == 0 || ARRAY_PUSH(cloud->colors, color)) &&
           (from->submeshes.count == 1 || ARRAY_PUSH(cloud->submeshes, point.submesh));
}

static bool close_points(const Obj *obj) {
    const Builder *faces = &obj->builder;
    Builder points = {.model = faces->model, .has_origin = true};
    memcpy(points.mesh.origin, faces->mesh.origin, sizeof points.mesh.origin);
    bool ok = true;
    for (size_t i = 0; ok && i < faces->submeshes.count; i++)
        ok = builder_submesh(&points, faces->submeshes.items[i]);
    for (size_t i = 0; ok && i < obj->points.count; i++)
        ok = copy_point(faces, obj->points.items[i], &points.mesh) || FAIL_MEMORY(obj->stream.error);
    ok = ok && builder_close_model(&points);
    builder_free(&points);
    return ok;
}

static bool read_all(Obj *obj) {
    const Mesh *mesh = &obj->builder.mesh;
    for (const char *line; (line = next_statement(obj));) {
        Fields fields = fields_of(line);
        if (!read_statement(obj, &fields))
            return false;
    }
    const bool has_points = obj->points.count > 0;
    const bool has_faces = !mesh_is_cloud(mesh);
    if (!has_faces && !has_points && mesh->positions.count > 0)
        model_warn(obj->builder.model, "it has no faces, so its vertices are drawn as points");
    builder_settle_origin(&obj->builder);
    return !obj->stream.failed && assign_materials(obj) && (!has_points || close_points(obj)) &&
           ((has_points && !has_faces) || builder_close_model(&obj->builder));
}

bool obj_read(Model *model) {
    Obj obj = {.builder.model = model, .submesh.material = MATERIAL_UNSET, .starts_submesh = true};
    const bool ok = model_open_stream(model, &obj.stream) && (read_all(&obj) || stream_fail_here(&obj.stream));
    stream_close(&obj.stream);
    builder_free(&obj.builder);
    mtl_free(&obj.library);
    free(obj.normals.items);
    free(obj.uvs.items);
    free(obj.points.items);
    free(obj.joined.items);
    free(obj.material_names.items);
    return ok;
}
