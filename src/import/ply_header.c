#include "import/ply_header.h"

#include <stdio.h>
#include <stdlib.h>

#include "import/fields.h"
#include "import/numbers.h"

/* The index of the row that has that word among its own, or 0. */
static size_t row_with(Span word, const char *const *rows, size_t count) {
    for (size_t row = 1; row < count; row++)
        for (Fields fields = fields_of(rows[row]); fields_more(&fields);)
            if (span_equal(fields_word(&fields), word))
                return row;
    return 0;
}

static bool read_type(Span word, NumberType *type_out, Error *error) {
    static const char *const NAMES[] = {
        "",      "char int8", "uchar uint8 byte", "short int16",   "ushort uint16", "int int32", "uint uint32",
        "int64", "uint64",    "float float32",    "double float64"};
    *type_out = (NumberType)row_with(word, NAMES, COUNT_OF(NAMES));
    return *type_out || FAIL(error, "expected a type such as float or uchar, found '%.*s'", SPAN_ARGS(word));
}

static bool read_property(Fields *fields, PlyHeader *header, Error *error) {
    static const char *const NAMES[ROLE_COUNT] = {"",
                                                  "x",
                                                  "y",
                                                  "z",
                                                  "nx normal_x",
                                                  "ny normal_y",
                                                  "nz normal_z",
                                                  "red r diffuse_red",
                                                  "green g diffuse_green",
                                                  "blue b diffuse_blue",
                                                  "u s texture_u texture_s",
                                                  "v t texture_v texture_t",
                                                  "f_dc_0",
                                                  "f_dc_1",
                                                  "f_dc_2",
                                                  "rgb rgba",
                                                  "packed_position",
                                                  "texnumber",
                                                  "vertex_indices vertex_index",
                                                  "texcoord"};
    if (header->element_count == 0)
        return FAIL(error, "expected an element before its properties");
    PlyElement *element = &header->elements[header->element_count - 1];
    PlyProperty property = {0};
    const Span first = fields_word(fields);
    const bool is_list = span_is(first, "list");
    if ((is_list && !read_type(fields_word(fields), &property.count_type, error)) ||
        !read_type(is_list ? fields_word(fields) : first, &property.type, error))
        return false;
    const Span name = fields_word(fields);
    snprintf(property.name, sizeof property.name, "%.*s", SPAN_ARGS(name));
    const PlyRole role = (PlyRole)row_with(name, NAMES, ROLE_COUNT);
    if (is_list == (role >= ROLE_INDICES) && !element->type_of[role]) {
        property.role = role;
        element->type_of[role] = property.type;
    }
    if (element->properties.count == PLY_MAX_PROPERTIES)
        return FAIL(error, "more properties than the limit of %d", PLY_MAX_PROPERTIES);
    return ARRAY_PUSH(element->properties, property) || FAIL_MEMORY(error);
}

static bool read_element(Fields *fields, PlyHeader *header, Error *error) {
    static const char *const NAMES[] = {"", "vertex vertices", "face faces polygon", "tristrips"};
    const Span name = fields_word(fields);
    double count = 0;
    if (!fields_number(fields, &count, error) || !is_index(count, (size_t)1 << 53))
        return FAIL(error, "expected the count of '%.*s', as a whole number", SPAN_ARGS(name));
    if (header->element_count == PLY_MAX_ELEMENTS)
        return FAIL(error, "more kinds of element than the limit of %d", PLY_MAX_ELEMENTS);
    PlyElement *element = &header->elements[header->element_count++];
    element->kind = count > 0 ? (PlyKind)row_with(name, NAMES, COUNT_OF(NAMES)) : PLY_OTHERS;
    element->count = (size_t)count;
    snprintf(element->name, sizeof element->name, "%.*s", SPAN_ARGS(name));
    return true;
}

static bool read_format(Fields *fields, PlyHeader *header, Error *error) {
    static const char *const NAMES[] = {"", "ascii", "binary_little_endian", "binary_big_endian"};
    const Span name = fields_word(fields);
    const size_t row = row_with(name, NAMES, COUNT_OF(NAMES));
    header->encoding = row ? (PlyEncoding)(row - 1) : PLY_TEXT;
    return row ||
           FAIL(error, "expected ascii, binary_little_endian or binary_big_endian, found '%.*s'", SPAN_ARGS(name));
}

static bool read_comment(Model *model, Fields *fields, PlyHeader *header) {
    const Span key = fields_word(fields);
    if (span_is(key, "up"))
        model->up = (UpAxis)row_with(fields_rest(fields), UP_NAMES, UP_AXIS_COUNT);
    double n[7];
    if (span_is(key, "view") && fields_numbers(fields, 7, 7, n, &(Error){""}) && n[6] >= 1 && n[6] <= 150 &&
        !vec3_equal(vec3_of_numbers(n), vec3_of_numbers(n + 3)))
        model->hints.view = (Pose){vec3_of_numbers(n), vec3_of_numbers(n + 3), .fov = (float)n[6]};
    if (!span_is(key, "TextureFile"))
        return true;
    const char *name = model_keep_name(model, fields_rest(fields));
    return !name || ARRAY_PUSH(header->textures, name) || FAIL_MEMORY(model->error);
}

static bool check_elements(const PlyHeader *header, size_t bytes_left, Error *error) {
    double least_bytes = -1; /* text need not end its last line */
    for (const PlyElement *element = header->elements; element < header->elements + header->element_count; element++) {
        const NumberType *has = element->type_of;
        for (size_t i = 0; i < element->properties.count; i++) {
            const PlyProperty *property = &element->properties.items[i];
            const size_t size = number_size(property->count_type ? property->count_type : property->type);
            least_bytes += (double)element->count * (double)(header->encoding == PLY_TEXT ? 2 : size);
        }
        if (least_bytes > (double)bytes_left)
            return FAIL(
                error,
                "the header counts %zu of '%s', more than the %zu bytes after it hold; the file is cut short or the count is wrong",
                element->count, element->name, bytes_left);
        if (element->kind == PLY_VERTICES && !(has[ROLE_X] && has[ROLE_Y] && has[ROLE_Z]) && !has[ROLE_PACKED_POSITION])
            return FAIL(error, "expected the vertices to have the properties x, y and z");
        if (element->kind >= PLY_FACES && !has[ROLE_INDICES])
            return FAIL(error, "expected '%s' to have the list vertex_indices", element->name);
    }
    return true;
}

/* Where lines end in a bare CR, an LF after the last one is the first byte of the data. */
static bool settle_start(Stream *stream, StreamPlace last_line, size_t length, bool bare_returns,
                         PlyEncoding encoding) {
    if (encoding == PLY_TEXT)
        return true;
    stream->line = 0;
    return !bare_returns ||
           stream_seek(stream, (StreamPlace){min_size(last_line.offset + length + 1, stream->size), 0});
}

bool ply_header_read(Model *model, Stream *stream, PlyHeader *header) {
    Error *error = model->error;
    bool has_begun = false;
    bool bare_returns = false;
    for (StreamPlace place = stream_place(stream);; place = stream_place(stream)) {
        const char *line = stream_line(stream);
        if (!line)
            return !stream->failed && FAIL(error, "the file is cut short: expected end_header");
        Fields fields = fields_of(line);
        const Span word = fields_word(&fields);
        if (!has_begun && word.length && !span_is(word, "ply"))
            return FAIL(error, "expected 'ply', found '%.*s'", SPAN_ARGS(word));
        has_begun |= word.length > 0;
        if (span_is(word, "end_header"))
            return check_elements(header, stream_bytes_left(stream) + 1, error) &&
                   settle_start(stream, place, strlen(line), bare_returns, header->encoding);
        bare_returns = stream->after_bare_return;
        if ((span_is(word, "format") && !read_format(&fields, header, error)) ||
            (span_is(word, "element") && !read_element(&fields, header, error)) ||
            (span_is(word, "property") && !read_property(&fields, header, error)) ||
            (span_is(word, "comment") && !read_comment(model, &fields, header)))
            return false;
    }
}

void ply_header_free(PlyHeader *header) {
    for (size_t i = 0; i < header->element_count; i++)
        free(header->elements[i].properties.items);
    free(header->textures.items);
}

void ply_warn_of_excess(Model *model, const Stream *stream, const PlyHeader *header) {
    if (header->encoding != PLY_TEXT && stream_bytes_left(stream) > 2)
        model_warn(model, "%zu bytes follow what its header counts, and are not shown", stream_bytes_left(stream));
}
