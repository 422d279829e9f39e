/* Geomview's Object File Format, as text: [ST][C][N]OFF, the counts, and then a vertex or a face on each line. */
#include <ctype.h>

#include "import/builder.h"
#include "import/fields.h"
#include "import/stream.h"

typedef struct Off {
    Stream stream;
    Builder builder;
    Fields fields;
    bool has_normals, has_uvs;
} Off;

static bool next_line(Off *off) {
    do {
        const char *line = stream_line(&off->stream);
        if (!line)
            return !off->stream.failed && FAIL(off->stream.error, "the file is cut short");
        off->fields = fields_of(line);
    } while (!fields_more(&off->fields));
    return true;
}

/* The keyword is optional. The counts may follow it on its line, and in ModelNet's files even without a space. */
static bool read_keyword(Off *off) {
    Span word = {off->fields.at, 0};
    if (is_digit(word.start[0]) && !isalpha((unsigned char)word.start[1]))
        return true;
    for (word.length = 1; isalpha((unsigned char)word.start[word.length]);)
        word.length++;
    if (word.length < 3 || !span_is((Span){word.start + word.length - 3, 3}, "OFF") ||
        strspn(word.start, "STCNstcn") != word.length - 3)
        return FAIL(off->stream.error, "expected OFF, COFF, NOFF or the like, found '%.*s'", SPAN_ARGS(word));
    off->has_normals = memchr(word.start, 'N', word.length) || memchr(word.start, 'n', word.length);
    off->has_uvs = toupper((unsigned char)*word.start) == 'S';
    off->fields.at += word.length;
    Fields ahead = off->fields;
    if (span_is(fields_word(&ahead), "BINARY"))
        return FAIL(off->stream.error, "binary OFF is not read; save it as text");
    return fields_more(&off->fields) || next_line(off);
}

static bool read_vertex(Off *off) {
    double numbers[12];
    const size_t before_color = off->has_normals ? 6 : 3;
    const size_t least = before_color + (off->has_uvs ? 2 : 0);
    const size_t count = fields_numbers(&off->fields, least, least + 4, numbers, off->stream.error);
    Builder *builder = &off->builder;
    return count && builder_vertex(builder, numbers) &&
           (!off->has_normals || builder_vertex_normal(builder, numbers + 3)) &&
           (count < least + 3 || builder_vertex_color(builder, numbers + before_color, 1)) &&
           (!off->has_uvs || builder_vertex_uv(builder, numbers + count - 2));
}

static bool read_face(Off *off) {
    Error *error = off->stream.error;
    const size_t vertices = off->builder.mesh.positions.count;
    double corners = 0;
    if (!fields_number(&off->fields, &corners, error))
        return false;
    if (!is_index(corners, off->stream.size))
        return FAIL(error, "expected the number of its corners, found %.15g", corners);
    for (size_t i = 0; i < (size_t)corners; i++) {
        double index = 0;
        if (!fields_number(&off->fields, &index, error))
            return false;
        if (!is_index(index, vertices))
            return FAIL(error, "it uses vertex %.15g, but there are %zu, counted from 0", index, vertices);
        if (!builder_corner(&off->builder, (Corner){.vertex = (uint32_t)index}))
            return false;
    }
    double color[4];
    const size_t channels = fields_more(&off->fields) ? fields_numbers(&off->fields, 1, 4, color, error) : SIZE_MAX;
    if (channels == 3 || channels == 4)
        builder_face_color(&off->builder, color, 1);
    else if (channels == 1)
        model_warn(off->builder.model, "its colours are numbers in a colour map, and are not shown");
    return channels > 0 && builder_face(&off->builder);
}

static bool read_all(Off *off) {
    Error *error = off->stream.error;
    double counts[3];
    if (!next_line(off) || !read_keyword(off) || !fields_numbers(&off->fields, 2, 3, counts, error))
        return false;
    if (!is_index(counts[0], off->stream.size / 6 + 1) || !is_index(counts[1], off->stream.size / 2 + 1))
        return FAIL(error,
                    "%.15g vertices and %.15g faces cannot be in %zu bytes; the file is cut short or a count is wrong",
                    counts[0], counts[1], off->stream.size);
    const size_t vertices = (size_t)counts[0];
    const size_t faces = (size_t)counts[1];
    if (!builder_expect(&off->builder, vertices, faces))
        return false;
    for (size_t i = 0; i < vertices; i++)
        if (!next_line(off) || !read_vertex(off))
            return FAIL(error, "vertex %zu of %zu: %s", i + 1, vertices, error->message);
    for (size_t i = 0; i < faces; i++)
        if (!next_line(off) || !read_face(off))
            return FAIL(error, "face %zu of %zu: %s", i + 1, faces, error->message);
    return builder_close_model(&off->builder);
}

bool off_read(Model *model) {
    Off off = {.builder.model = model};
    const bool ok = model_open_stream(model, &off.stream) && (read_all(&off) || stream_fail_here(&off.stream));
    stream_close(&off.stream);
    builder_free(&off.builder);
    return ok;
}
