/* Geomview's Object File Format, as text: [ST][C][N]OFF, the counts, the vertices and the faces.
 *
 * Nearly every file has a record on each line, and many add colours that their keyword does not announce. The format
 * itself lets records share and span lines. So a file is read by lines first and, if that fails, in each other layout,
 * which counts only if it uses up the file exactly. */
#include <ctype.h>

#include "import/builder.h"
#include "import/fields.h"
#include "import/stream.h"

typedef struct OffLayout {
    bool is_by_lines;
    size_t color_width;  /* of a vertex in a COFF file, if it is not by lines */
    bool faces_end_line; /* and so may have a colour */
} OffLayout;

static const OffLayout LAYOUTS[] = {
    {true, 0, true}, {false, 4, true}, {false, 3, true}, {false, 4, false}, {false, 3, false}};

typedef struct Off {
    OffLayout layout;
    Stream stream;
    Builder builder;
    Fields fields;
    bool has_normals, has_uvs, has_colors;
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
    off->has_colors = memchr(word.start, 'C', word.length) || memchr(word.start, 'c', word.length);
    off->has_uvs = toupper((unsigned char)*word.start) == 'S';
    off->fields.at += word.length;
    Fields ahead = off->fields;
    if (span_is(fields_word(&ahead), "BINARY"))
        return FAIL(off->stream.error, "binary OFF is not read; save it as text");
    return fields_more(&off->fields) || next_line(off);
}

static bool start_record(Off *off) {
    return (!off->layout.is_by_lines && fields_more(&off->fields)) || next_line(off);
}

static bool read_number(Off *off, double *number_out) {
    return (off->layout.is_by_lines || start_record(off)) && fields_number(&off->fields, number_out, off->stream.error);
}

/* By lines it takes from `least` to `most` numbers, and else `exactly` that many. Returns how many; 0 on failure. */
static size_t read_numbers(Off *off, size_t least, size_t exactly, size_t most, double *numbers_out) {
    if (off->layout.is_by_lines)
        return fields_numbers(&off->fields, least, most, numbers_out, off->stream.error);
    for (size_t i = 0; i < exactly; i++)
        if (!read_number(off, &numbers_out[i]))
            return 0;
    return exactly;
}

static bool read_vertex(Off *off) {
    double numbers[12];
    const size_t before_color = off->has_normals ? 6 : 3;
    const size_t least = before_color + (off->has_uvs ? 2 : 0);
    const size_t count =
        read_numbers(off, least, least + (off->has_colors ? off->layout.color_width : 0), least + 4, numbers);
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
    if (!read_number(off, &corners))
        return false;
    if (!is_index(corners, off->stream.size))
        return FAIL(error, "expected the number of its corners, found %.15g", corners);
    for (size_t i = 0; i < (size_t)corners; i++) {
        double index = 0;
        if (!read_number(off, &index))
            return false;
        if (!is_index(index, vertices))
            return FAIL(error, "it uses vertex %.15g, but there are %zu, counted from 0", index, vertices);
        if (!builder_corner(&off->builder, (Corner){.vertex = (uint32_t)index}))
            return false;
    }
    double color[4];
    const bool has_color = off->layout.faces_end_line && fields_more(&off->fields);
    const size_t channels = has_color ? fields_numbers(&off->fields, 1, 4, color, error) : SIZE_MAX;
    if (channels == 3 || channels == 4)
        builder_face_color(&off->builder, color, 1);
    else if (channels == 1)
        model_warn(off->builder.model, "its colours are numbers in a colour map, and are not shown");
    return channels > 0 && builder_face(&off->builder);
}

/* What follows the faces is a list of edges, which Geomview passes over too. */
static bool check_end(Off *off) {
    const bool has_more = start_record(off);
    if (has_more && off->layout.is_by_lines)
        model_warn(off->builder.model, "what follows its last face is not shown");
    return !off->stream.failed && (!has_more || off->layout.is_by_lines);
}

static bool read_all(Off *off) {
    Error *error = off->stream.error;
    double counts[3];
    if (!next_line(off) || !read_keyword(off) || !read_numbers(off, 2, 3, 3, counts))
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
        if (!start_record(off) || !read_vertex(off))
            return FAIL(error, "vertex %zu of %zu: %s", i + 1, vertices, error->message);
    for (size_t i = 0; i < faces; i++)
        if (!start_record(off) || !read_face(off))
            return FAIL(error, "face %zu of %zu: %s", i + 1, faces, error->message);
    return check_end(off) && builder_close_model(&off->builder);
}

static bool read_as(Model *model, OffLayout layout) {
    const size_t warning_count = model->scene->warning_count;
    Off off = {layout, .builder.model = model};
    const bool ok = model_open_stream(model, &off.stream) && (read_all(&off) || stream_fail_here(&off.stream));
    stream_close(&off.stream);
    builder_free(&off.builder);
    model->scene->warning_count = ok ? model->scene->warning_count : warning_count;
    return ok;
}

bool off_read(Model *model) {
    if (read_as(model, LAYOUTS[0]))
        return true;
    const Error by_lines = *model->error;
    for (size_t i = 1; i < COUNT_OF(LAYOUTS); i++)
        if (read_as(model, LAYOUTS[i]))
            return true;
    *model->error = by_lines;
    return false;
}
