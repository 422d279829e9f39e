/* STL, as text or binary. Its stored normals are often zero or wrong, and are not used. */
#include <stdio.h>

#include "import/builder.h"
#include "import/bytes.h"
#include "import/fields.h"
#include "import/stream.h"

enum { TITLE_BYTES = 80, HEADER_BYTES = 84, FACET_BYTES = 50, COLOR_FLAG = 0x8000 };

/* Materialise Magics puts COLOR= and the part's colour in the header. */
static VertexColor header_paint(const char *header) {
    for (const char *at = header; at + 9 <= header + TITLE_BYTES; at++)
        if (memcmp(at, "COLOR=", 6) == 0)
            return (VertexColor){{(uint8_t)at[6], (uint8_t)at[7], (uint8_t)at[8]}, true};
    return (VertexColor){0};
}

static uint8_t five_bits(unsigned attribute, int shift) {
    return (uint8_t)(((attribute >> shift & 31) * 255 + 15) / 31);
}

/* VisCAM sets the flag on a facet with a colour, and has red in the high bits. Magics has both the other way round. */
static VertexColor facet_paint(unsigned attribute, VertexColor of_part) {
    const bool is_magics = of_part.known;
    if (is_magics == ((attribute & COLOR_FLAG) != 0))
        return of_part;
    return (VertexColor){
        {five_bits(attribute, is_magics ? 0 : 10), five_bits(attribute, 5), five_bits(attribute, is_magics ? 10 : 0)},
        true};
}

static Vec3 load_vec3(const char *bytes) {
    return vec3(float_of_bits(load_32(bytes, false)), float_of_bits(load_32(bytes + 4, false)),
                float_of_bits(load_32(bytes + 8, false)));
}

static bool read_binary(Stream *stream, Builder *builder, uint32_t count) {
    Mesh *mesh = &builder->mesh;
    const VertexColor of_part = header_paint(stream_take(stream, HEADER_BYTES));
    bool has_own_colors = false; /* writers that name a colour in the header may still leave every attribute 0 */
    if (!builder_expect(builder, 3 * (size_t)count, count))
        return false;
    builder->has_origin = true;
    for (uint32_t i = 0; i < count; i++) {
        const char *facet = stream_take(stream, FACET_BYTES);
        if (!facet)
            return false;
        for (size_t k = 0; k < 3; k++)
            mesh->positions.items[3 * (size_t)i + k] = load_vec3(facet + 12 + 12 * k);
        mesh->triangles.items[i] = (Triangle){{3 * i, 3 * i + 1, 3 * i + 2}};
        const unsigned attribute = load_16(facet + 48, false);
        const VertexColor paint = facet_paint(attribute, of_part);
        has_own_colors |= attribute != 0;
        if (paint.known && !(ARRAY_RESIZE(mesh->corner_colors, i) &&
                             ARRAY_PUSH(mesh->corner_colors, (CornerColors){{paint, paint, paint}})))
            return FAIL_MEMORY(stream->error);
    }
    for (size_t i = 0; !has_own_colors && i < mesh->corner_colors.count; i++)
        mesh->corner_colors.items[i] = (CornerColors){{of_part, of_part, of_part}};
    mesh->positions.count = 3 * (size_t)count;
    mesh->triangles.count = count;
    return true;
}

typedef struct StlText {
    Builder *builder;
    bool in_solid;
} StlText;

/* Some programs put a whole file on one line. A solid's name then does not run to its end. */
static bool has_facets(Fields fields) {
    for (Span word = fields_word(&fields), next; word.length > 0; word = next) {
        next = fields_word(&fields);
        if (span_is(word, "facet") && span_is(next, "normal"))
            return true;
    }
    return false;
}

static bool start_solid(StlText *text, Fields *fields) {
    text->in_solid = true;
    if (has_facets(*fields))
        return builder_submesh(text->builder, (Submesh){.material = MATERIAL_UNSET});
    return builder_submesh(text->builder,
                           (Submesh){MATERIAL_UNSET, {model_keep_name(text->builder->model, fields_rest(fields))}});
}

/* Blanks part the numbers, so a comma inside one can only be its decimal mark, as a German locale writes it. */
static bool read_with_decimal_commas(Fields *fields, double position_out[3]) {
    for (int axis = 0; axis < 3; axis++) {
        char number[64];
        Error ignored;
        const Span word = fields_word(fields);
        snprintf(number, sizeof number, "%.*s", SPAN_ARGS(word));
        char *comma = strchr(number, ',');
        if (comma)
            *comma = '.';
        Fields own = fields_of(number);
        if (!fields_number(&own, &position_out[axis], &ignored) || fields_more(&own))
            return false;
    }
    return true;
}

static bool read_position(Fields *fields, double position_out[3], Error *error) {
    const Fields start = *fields;
    if (fields_numbers(fields, 3, 3, position_out, error))
        return true;
    *fields = start;
    return read_with_decimal_commas(fields, position_out);
}

static bool read_words(StlText *text, Fields *fields) {
    Builder *builder = text->builder;
    Error *error = builder->model->error;
    bool ok = true;
    while (ok && fields_more(fields)) {
        const Span word = fields_word(fields);
        double position[3];
        if (span_is(word, "vertex")) {
            ok = read_position(fields, position, error) && builder_vertex(builder, position) &&
                 builder_corner(builder, (Corner){.vertex = (uint32_t)builder->mesh.positions.count - 1});
        } else if (span_is(word, "endloop") ||
                   (builder->corners.count > 0 && (span_is(word, "endfacet") || span_is(word, "facet")))) {
            ok = builder->corners.count >= 3
                     ? builder_face(builder)
                     : FAIL(error, "expected 3 vertices in a facet, found %zu", builder->corners.count);
        } else if (span_is(word, "solid") && !text->in_solid) {
            ok = start_solid(text, fields);
        } else if (span_is(word, "endsolid") || span_is(word, "solid")) { /* or "end solid" */
            text->in_solid = false;
            if (!has_facets(*fields))
                fields_rest(fields);
        }
    }
    return ok;
}

static bool read_text(Stream *stream, Builder *builder) {
    StlText text = {builder, false};
    for (const char *line; (line = stream_line(stream));) {
        Fields fields = fields_of(line);
        if (!read_words(&text, &fields))
            return false;
    }
    return !stream->failed && ((!text.in_solid && builder->corners.count == 0) ||
                               FAIL(stream->error, "the file is cut short: expected endsolid"));
}

/* A binary file may begin with "solid" too. Its size tells, or else the NUL bytes that a count under 2^24 has. */
static bool read_either(Stream *stream, Builder *builder) {
    const bool has_header = stream_fill(stream, HEADER_BYTES);
    if (stream->failed)
        return false;
    uint32_t count = has_header ? load_32(stream->at + TITLE_BYTES, false) : 0;
    if (has_header && count == 0) /* a program that streams its facets cannot go back to count them */
        count = (uint32_t)min_size((stream->size - HEADER_BYTES + FACET_BYTES - 3) / FACET_BYTES, UINT32_MAX);
    const size_t size = HEADER_BYTES + FACET_BYTES * (size_t)count;
    const bool is_utf16 =
        stream->size >= 2 && (load_16(stream->at, false) == 0xFEFF || load_16(stream->at, true) == 0xFEFF);
    if (size != stream->size &&
        (is_utf16 || !memchr(stream->at, 0, min_size((size_t)(stream->end - stream->at), 4096))))
        return read_text(stream, builder);
    if (size > stream->size)
        return FAIL(
            stream->error,
            "%u triangles and a header take %zu bytes, and the file has %zu; it is cut short or the count is wrong",
            count, size, stream->size);
    if (stream->size - size >= FACET_BYTES)
        model_warn(builder->model, "%zu bytes follow what its header counts, and are not shown", stream->size - size);
    return read_binary(stream, builder, count);
}

bool stl_read(Model *model) {
    Stream stream;
    Builder builder = {.model = model};
    model->up = UP_Z;
    model->has_facets = true;
    const bool ok = model_open_stream(model, &stream) &&
                    ((read_either(&stream, &builder) && builder_close_model(&builder)) || stream_fail_here(&stream));
    stream_close(&stream);
    builder_free(&builder);
    return ok;
}
