/* The records of a PLY file. One loop reads every layout: each property goes to the slot of its role. */
#include <stdio.h>
#include <stdlib.h>

#include "import/builder.h"
#include "import/bytes.h"
#include "import/capture/ply_capture.h"
#include "import/capture/point_table.h"
#include "import/fields.h"
#include "import/maps.h"
#include "import/ply_header.h"

typedef struct Ply {
    Stream stream;
    PlyHeader header;
    Builder builder;
    Fields fields;
    double values[ROLE_COUNT]; /* of the record at hand */
    ARRAY_OF(double) uvs;
    uint32_t strip[2]; /* the last two vertices of a strip */
    size_t strip_length;
} Ply;

/* A record may go on in the next line. */
static bool read_text_number(Ply *ply, double *number_out) {
    while (!fields_more(&ply->fields)) {
        const char *line = stream_line(&ply->stream);
        if (!line)
            return !ply->stream.failed && FAIL(ply->stream.error, "the file is cut short");
        ply->fields = fields_of(line);
    }
    return fields_number(&ply->fields, number_out, ply->stream.error);
}

static inline bool read_number(Ply *ply, NumberType type, double *number_out) {
    if (ply->header.encoding == PLY_TEXT)
        return read_text_number(ply, number_out);
    const bool big = ply->header.encoding == PLY_BIG_ENDIAN;
    const char *bytes = stream_take(&ply->stream, number_size(type));
    switch (bytes ? type : NUMBER_NONE) {
    case NUMBER_NONE: return false;
    case NUMBER_INT8: *number_out = (int8_t)*bytes; break;
    case NUMBER_UINT8: *number_out = (uint8_t)*bytes; break;
    case NUMBER_INT16: *number_out = (int16_t)load_16(bytes, big); break;
    case NUMBER_UINT16: *number_out = load_16(bytes, big); break;
    case NUMBER_INT32: *number_out = (int32_t)load_32(bytes, big); break;
    case NUMBER_UINT32: *number_out = load_32(bytes, big); break;
    case NUMBER_INT64: *number_out = (double)(int64_t)load_64(bytes, big); break;
    case NUMBER_UINT64: *number_out = (double)load_64(bytes, big); break;
    case NUMBER_FLOAT32: *number_out = (double)float_of_bits(load_32(bytes, big)); break;
    case NUMBER_FLOAT64: *number_out = load_double(bytes, big); break;
    }
    return true;
}

static bool check_vertex(Ply *ply, double index) {
    const size_t count = ply->builder.mesh.positions.count;
    return is_index(index, count) ||
           FAIL(ply->stream.error, "it uses vertex %.15g, but there are %zu, counted from 0", index, count);
}

/* -1 starts a new strip. Every other triangle is turned, so that all wind alike. */
static bool extend_strip(Ply *ply, double index) {
    if (index == -1 || index == UINT32_MAX) {
        ply->strip_length = 0;
        return true;
    }
    if (!check_vertex(ply, index))
        return false;
    const Triangle triangle = {{ply->strip[0], ply->strip[1], (uint32_t)index}};
    ply->strip[ply->strip_length++ % 2] = (uint32_t)index;
    for (int i = 0; i < 3 && ply->strip_length >= 3; i++)
        if (!builder_corner(&ply->builder, (Corner){.vertex = triangle.vertex[i]}))
            return false;
    return ply->strip_length < 3 || builder_face(&ply->builder);
}

static bool read_list(Ply *ply, const PlyProperty *property, PlyKind kind) {
    double length = 0;
    if (!read_number(ply, property->count_type, &length))
        return false;
    if (!is_index(length, ply->stream.size))
        return FAIL(ply->stream.error, "a list of %.15g numbers cannot be in this file", length);
    const PlyRole role = kind >= PLY_FACES ? property->role : ROLE_NONE;
    ply->strip_length = 0;
    for (size_t left = (size_t)length; left > 0; left--) {
        double number = 0;
        bool ok = read_number(ply, property->type, &number);
        if (ok && role == ROLE_INDICES && kind == PLY_FACES)
            ok = check_vertex(ply, number) && builder_corner(&ply->builder, (Corner){.vertex = (uint32_t)number});
        else if (ok && role == ROLE_INDICES)
            ok = extend_strip(ply, number);
        else if (ok && role == ROLE_UVS)
            ok = ARRAY_PUSH(ply->uvs, number) || FAIL_MEMORY(ply->stream.error);
        if (!ok)
            return false;
    }
    return true;
}

static double white_of(NumberType type) {
    return type >= NUMBER_FLOAT32 ? 1 : 255;
}

/* The Point Cloud Library keeps three bytes in one number, which may pose as a float. */
static void unpack_color(double packed, NumberType type, double color_out[3]) {
    const uint32_t bits = type == NUMBER_FLOAT32  ? bits_of_float((float)packed)
                          : fabs(packed) < 0x1p32 ? (uint32_t)(int64_t)packed
                                                  : 0;
    for (int i = 0; i < 3; i++)
        color_out[i] = bits >> (16 - 8 * i) & 255;
}

static bool add_vertex(Ply *ply, const NumberType has[ROLE_COUNT]) {
    static const double FIRST_HARMONIC = 0.28209479;
    Builder *builder = &ply->builder;
    double *values = ply->values;
    double white = has[ROLE_RED] && has[ROLE_BLUE] ? white_of(has[ROLE_RED]) : 0;
    if (white == 0 && has[ROLE_PACKED_COLOR]) {
        unpack_color(values[ROLE_PACKED_COLOR], has[ROLE_PACKED_COLOR], &values[ROLE_RED]);
        white = 255;
    } else if (white == 0 && has[ROLE_SPLAT_RED]) {
        for (int i = 0; i < 3; i++)
            values[ROLE_RED + i] = fmin(1, 0.5 + FIRST_HARMONIC * values[ROLE_SPLAT_RED + i]);
        white = 1;
    }
    return builder_vertex(builder, &values[ROLE_X]) &&
           (white == 0 || builder_vertex_color(builder, &values[ROLE_RED], white)) &&
           (!has[ROLE_NX] || builder_vertex_normal(builder, &values[ROLE_NX])) &&
           (!has[ROLE_U] || builder_vertex_uv(builder, &values[ROLE_U]));
}

static bool add_face(Ply *ply, const NumberType has[ROLE_COUNT]) {
    Builder *builder = &ply->builder;
    if (has[ROLE_RED] && has[ROLE_BLUE])
        builder_face_color(builder, &ply->values[ROLE_RED], white_of(has[ROLE_RED]));
    for (size_t i = 0; i < builder->corners.count && 2 * i + 1 < ply->uvs.count; i++)
        builder->corners.items[i].uv = vec2_of_numbers(&ply->uvs.items[2 * i]);
    builder->has_uvs |= ply->uvs.count > 0;
    const double texture = ply->values[ROLE_TEXTURE];
    builder->submesh = has[ROLE_TEXTURE] && is_index(texture, builder->submeshes.count) ? (uint32_t)texture : 0;
    return builder_face(builder);
}

static bool is_field(const PlyProperty *property) {
    return property->role == ROLE_NONE && !property->count_type && !span_is(span_of(property->name), "alpha");
}

/* The other numbers of the first vertices, such as a scanner's confidence. */
static bool start_fields(Mesh *mesh, const PlyElement *element) {
    for (size_t i = 0; i < element->properties.count && mesh->fields.count < POINT_TABLE_MAX_FIELDS; i++) {
        ScalarField field = {0};
        snprintf(field.name, sizeof field.name, "%s", point_field_name(element->properties.items[i].name));
        field.is_category = point_field_is_category(field.name);
        if (is_field(&element->properties.items[i]) && !ARRAY_PUSH(mesh->fields, field))
            return false;
    }
    return true;
}

static void drop_fields(Mesh *mesh) {
    for (; mesh->fields.count > 0; mesh->fields.count--)
        free(mesh->fields.items[mesh->fields.count - 1].values.items);
}

static bool add_field_value(Mesh *mesh, size_t index, double value) {
    return index >= mesh->fields.count ||
           ARRAY_PUSH(mesh->fields.items[index].values, fabs(value) < 1e38 ? (float)value : NAN);
}

static bool read_record(Ply *ply, const PlyElement *element, PlyKind kind) {
    size_t field = 0;
    ply->uvs.count = 0;
    for (size_t i = 0; i < element->properties.count; i++) {
        const PlyProperty *property = &element->properties.items[i];
        if (property->count_type ? !read_list(ply, property, kind)
                                 : !read_number(ply, property->type, &ply->values[property->role]))
            return false;
        if (kind == PLY_VERTICES && is_field(property) &&
            !add_field_value(&ply->builder.mesh, field++, ply->values[ROLE_NONE]))
            return FAIL_MEMORY(ply->stream.error);
    }
    if (fields_more(&ply->fields))
        return FAIL(ply->stream.error, "its line does not have as many numbers as the header says");
    return kind == PLY_VERTICES ? add_vertex(ply, element->type_of)
                                : kind != PLY_FACES || add_face(ply, element->type_of);
}

/* Nearly all of a scan is triangles of 13 bytes, or points of three floats and no more. */
static bool is_plain(const Ply *ply, const PlyElement *element, PlyKind kind) {
    const PlyProperty *first = element->properties.items;
    if (ply->header.encoding == PLY_TEXT)
        return false;
    if (kind == PLY_FACES)
        return element->properties.count == 1 && first->role == ROLE_INDICES && first->count_type == NUMBER_UINT8 &&
               (first->type == NUMBER_INT32 || first->type == NUMBER_UINT32) && ply->builder.mesh.triangles.count == 0;
    bool plain = kind == PLY_VERTICES && element->properties.count == 3;
    for (size_t i = 0; plain && i < 3; i++)
        plain = first[i].role == ROLE_X + i && first[i].type == NUMBER_FLOAT32 && !first[i].count_type;
    return plain;
}

/* These two take what is in the buffer, up to any record that needs more care. They return how many they took. */
static size_t take_plain_triangles(Ply *ply, size_t most) {
    enum { BYTES = 13 };
    Mesh *mesh = &ply->builder.mesh;
    const bool big = ply->header.encoding == PLY_BIG_ENDIAN;
    const size_t room = min_size(mesh->triangles.capacity, MESH_MAX_ELEMENTS) - mesh->triangles.count;
    const size_t count = min_size(min_size(most, room), (size_t)(ply->stream.end - ply->stream.at) / BYTES);
    size_t taken = 0;
    for (const char *at = ply->stream.at; taken < count && *at == 3; at += BYTES) {
        const Triangle triangle = {{load_32(at + 1, big), load_32(at + 5, big), load_32(at + 9, big)}};
        if (max_size(triangle.vertex[0], max_size(triangle.vertex[1], triangle.vertex[2])) >= mesh->positions.count)
            break;
        mesh->triangles.items[mesh->triangles.count + taken++] = triangle;
    }
    mesh->triangles.count += taken;
    ply->stream.at += taken * BYTES;
    return taken;
}

static size_t take_plain_vertices(Ply *ply, size_t most) {
    const bool big = ply->header.encoding == PLY_BIG_ENDIAN;
    size_t taken = 0;
    for (double position[3]; taken < most && ply->stream.end - ply->stream.at >= 12; ply->stream.at += 12, taken++) {
        for (size_t i = 0; i < 3; i++)
            position[i] = (double)float_of_bits(load_32(ply->stream.at + 4 * i, big));
        if (!builder_vertex(&ply->builder, position))
            break;
    }
    return taken;
}

static bool read_element(Ply *ply, const PlyElement *element, PlyKind kind) {
    Error *error = ply->stream.error;
    const Mesh *mesh = &ply->builder.mesh;
    ply->fields = fields_of("");
    if (!builder_expect(&ply->builder, kind == PLY_VERTICES ? mesh->positions.count + element->count : 0,
                        kind == PLY_FACES ? mesh->triangles.count + element->count : 0))
        return false;
    if (kind == PLY_VERTICES && mesh->positions.count > 0) /* a second list of vertices may have other numbers */
        drop_fields(&ply->builder.mesh);
    else if (kind == PLY_VERTICES && !start_fields(&ply->builder.mesh, element))
        return FAIL_MEMORY(error);
    const bool plain = is_plain(ply, element, kind);
    for (size_t i = 0; i < element->count && element->properties.count > 0; i++) {
        if (plain)
            i += (kind == PLY_FACES ? take_plain_triangles : take_plain_vertices)(ply, element->count - i - 1);
        if (!read_record(ply, element, kind))
            return FAIL(error, "%s %zu of %zu: %s", element->name, i + 1, element->count, error->message);
    }
    return true;
}

/* Faces that come before the vertices are passed over, and read last. */
static bool read_elements(Ply *ply) {
    const PlyElement *elements = ply->header.elements;
    StreamPlace starts[PLY_MAX_ELEMENTS];
    size_t early = 0;
    for (size_t i = 0; i < ply->header.element_count; i++)
        early = elements[i].kind == PLY_VERTICES ? i : early;
    for (size_t i = 0; i < ply->header.element_count; i++) {
        starts[i] = stream_place(&ply->stream);
        if (!read_element(ply, &elements[i],
                          i < early && elements[i].kind >= PLY_FACES ? PLY_OTHERS : elements[i].kind))
            return false;
        if (elements[i].kind == PLY_OTHERS && elements[i].count > 0 && !span_is(span_of(elements[i].name), "camera"))
            model_warn(ply->builder.model, "its '%s' elements are not drawn", elements[i].name);
        if (elements[i].type_of[ROLE_SPLAT_RED])
            model_warn(ply->builder.model,
                       "its splats lack a scale, rotation or opacity, and are drawn as plain points");
    }
    ply_warn_of_excess(ply->builder.model, &ply->stream, &ply->header);
    for (size_t i = 0; i < early && i < ply->header.element_count; i++)
        if (elements[i].kind >= PLY_FACES &&
            !(stream_seek(&ply->stream, starts[i]) && read_element(ply, &elements[i], elements[i].kind)))
            return false;
    return true;
}

/* One submesh for each texture, as MeshLab numbers them. */
static bool add_textures(Ply *ply) {
    Model *model = ply->builder.model;
    for (size_t i = 0; i < ply->header.textures.count; i++) {
        Material material = model_plain_material();
        Texture *texture =
            maps_texture(model, (MapSource){span_of(ply->header.textures.items[i]), .from = model->path});
        material.color = texture ? rgb_grey(1) : material.color;
        maps_cover(model, &material, texture);
        Submesh submesh = {0};
        if (!model_add_material(model, material, &submesh.material) || !builder_submesh(&ply->builder, submesh))
            return false;
    }
    ply->builder.submesh = 0;
    return true;
}

static bool read_body(Model *model, Ply *ply) {
    return ply_is_capture(&ply->header) ? ply_capture_read(model, &ply->stream, &ply->header)
                                        : add_textures(ply) && read_elements(ply) && builder_close_model(&ply->builder);
}

bool ply_read(Model *model) {
    Ply ply = {.builder.model = model};
    const bool ok =
        model_open_stream(model, &ply.stream) &&
        ((ply_header_read(model, &ply.stream, &ply.header) && read_body(model, &ply)) || stream_fail_here(&ply.stream));
    stream_close(&ply.stream);
    ply_header_free(&ply.header);
    builder_free(&ply.builder);
    free(ply.uvs.items);
    return ok;
}
