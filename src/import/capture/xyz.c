/* XYZ, PTS and CSV: a row of numbers for each point, after any lines of comment, count or column names. */
#include "import/capture/xyz.h"

#include <stdlib.h>

#include "import/capture/colmap.h"
#include "import/capture/guess_columns.h"
#include "import/capture/point_table.h"
#include "import/capture/text_rows.h"
#include "import/capture/up_axis.h"
#include "import/fields.h"

enum { MAX_PREAMBLE_LINES = 1000, GUESS_ROWS = 256 };

typedef struct Xyz {
    Stream stream;
    RowFormat format;
    StreamPlace first_row;
    size_t counted; /* by a line before the first row */
    bool has_header;
    char header_separator; /* 0 for blanks, and for tabs that only line the names up */
    Column columns[MAX_COLUMNS];
    size_t named_count;
} Xyz;

/* Keeps the line's cells as names, if they include the three axes. Tabs may separate names that have spaces in them. */
static void try_header(Xyz *xyz, const char *line) {
    line += strspn(line, " #%/" NO_BREAK_SPACE);
    const char *separator = strpbrk(line, ";|,\t");
    Span cells[MAX_COLUMNS];
    const size_t count = row_split(line, (char)(separator ? *separator : 0), cells);
    unsigned roles = 0;
    for (size_t i = 0; i < count; i++)
        roles |= 1U << point_role_of(column_of_doubles(cells[i], i, count).name);
    const unsigned axes = 1U << POINT_X | 1U << POINT_Y | 1U << POINT_Z;
    if ((roles & axes) != axes)
        return;
    xyz->has_header = true;
    xyz->header_separator = (char)(separator && !strstr(line, "\t\t") ? *separator : 0);
    xyz->named_count = 0;
    for (size_t i = 0; i < count; i++)
        if (separator || !strchr("([", *cells[i].start)) /* the unit in "X [m]" is no column */
            xyz->columns[xyz->named_count++] = column_of_doubles(cells[i], 0, 0);
}

/* Sets the format if the line is a row, and returns how many numbers it has. */
static size_t try_row(Xyz *xyz, const char *line, double *first_out) {
    Span cells[MAX_COLUMNS];
    RowFormat format = row_format_of(line);
    format.width = row_is_blank(line) ? 0 : row_split(line, format.separator, cells);
    if (format.width > 0)
        row_number(cells[0], true, first_out);
    xyz->format = format;
    return row_count_numbers(cells, format.width);
}

/* A line with the header's cells is a row even if a number is damaged, which is then reported and not passed over.
 * Split as the header is, cells between tabs may be empty or hold spaces. */
static bool try_row_like_header(Xyz *xyz, const char *line) {
    Span cells[MAX_COLUMNS];
    const char separator = xyz->header_separator;
    if (!xyz->has_header || row_is_blank(line) || row_split(line, separator, cells) != xyz->named_count ||
        row_count_numbers(cells, xyz->named_count) < 2)
        return false;
    xyz->format.separator = separator;
    xyz->format.width = xyz->named_count;
    return true;
}

static bool find_first_row(Xyz *xyz) {
    for (size_t i = 0; i < MAX_PREAMBLE_LINES; i++) {
        xyz->first_row = stream_place(&xyz->stream);
        const char *line = stream_line(&xyz->stream);
        if (!line)
            break;
        double first = 0;
        const size_t numbers = try_row(xyz, line, &first);
        if ((!xyz->format.separator && try_row_like_header(xyz, line)) ||
            (numbers >= 3 && (xyz->has_header || 2 * numbers >= xyz->format.width)))
            return stream_seek(&xyz->stream, xyz->first_row);
        if (numbers == 1 && xyz->format.width == 1 && is_index(first, UINT32_MAX))
            xyz->counted = (size_t)first;
        else
            try_header(xyz, line);
    }
    return !xyz->stream.failed && FAIL(xyz->stream.error, "expected rows of at least three numbers: x, y and z");
}

static bool name_by_numbers(Xyz *xyz) {
    const size_t width = xyz->format.width;
    double *rows = calloc(GUESS_ROWS, width * sizeof *rows);
    if (!rows)
        return FAIL_MEMORY(xyz->stream.error);
    size_t count = 0;
    for (const char *line; count < GUESS_ROWS && (line = stream_line(&xyz->stream));) {
        Span cells[MAX_COLUMNS];
        if (row_is_blank(line) || row_split(line, xyz->format.separator, cells) < width)
            continue;
        for (size_t i = 0; i < width; i++)
            row_number(cells[i], true, &rows[count * width + i]);
        count++;
    }
    const bool has_axes = guess_columns(rows, count, width, xyz->columns);
    free(rows);
    return !xyz->stream.failed && (has_axes || FAIL(xyz->stream.error, "expected three columns of numbers")) &&
           stream_seek(&xyz->stream, xyz->first_row);
}

/* A spreadsheet may leave out the empty cells at the end of a row. */
static bool name_columns(Xyz *xyz) {
    RowFormat *format = &xyz->format;
    if (!xyz->has_header || (xyz->named_count > format->width && !format->separator))
        return name_by_numbers(xyz);
    format->width = xyz->named_count;
    for (size_t i = 0; i < format->width; i++)
        xyz->columns[i] = column_of_doubles(span_of(xyz->columns[i].name), i, format->width);
    return true;
}

/* By the length of the rows in hand. */
static size_t estimate_rows(Stream *stream) {
    stream_fill(stream, 1);
    size_t lines = 0;
    for (const char *at = stream->at; at < stream->end; at++)
        lines += *at == '\n' || (*at == '\r' && at[1] != '\n');
    const double bytes_a_line = (double)(stream->end - stream->at + 1) / (double)(lines + 1);
    return (size_t)((double)stream_bytes_left(stream) / fmax(bytes_a_line, 6));
}

static bool read_rows(Model *model, Xyz *xyz, PointTable *table) {
    const size_t expected = estimate_rows(&xyz->stream);
    if (!point_table_start(table, model, xyz->columns, xyz->format.width, expected))
        return false;
    for (int axis = 0; axis < 3; axis++)
        xyz->format.position[axis] = table->roles[POINT_X + axis].offset / sizeof(double);
    xyz->format.has_count_lines = xyz->counted > 0;
    if (records_are_sampled(model, expected))
        return rows_read_sample(&xyz->stream, &xyz->format, point_table_sink(table));
    const Mesh *mesh = &table->builder.mesh;
    return rows_read(&xyz->stream, &xyz->format, ROWS_TO_END, point_table_sink(table)) &&
           (mesh->positions.count >= xyz->counted ||
            FAIL(model->error, "the file is cut short: it counts %zu points and holds %zu", xyz->counted,
                 mesh->positions.count));
}

/* Any scene has a brace before its first row of numbers. */
bool xyz_is_meant(const char *path) {
    Error ignored;
    Xyz xyz = {0};
    bool is_row = false;
    const bool is_open = stream_open(&xyz.stream, path, NULL, &ignored);
    for (size_t i = 0; is_open && !is_row && i < MAX_PREAMBLE_LINES; i++) {
        const char *line = stream_line(&xyz.stream);
        double first = 0;
        if (!line || (!row_is_blank(line) && strchr(line, '{')))
            break;
        is_row = try_row(&xyz, line, &first) >= 3;
    }
    stream_close(&xyz.stream);
    return is_row;
}

bool xyz_read(Model *model) {
    if (colmap_is_file(model->path))
        return colmap_read(model);
    Xyz xyz = {0};
    PointTable table = {0};
    bool ok = model_open_stream(model, &xyz.stream) &&
              ((find_first_row(&xyz) && name_columns(&xyz) && read_rows(model, &xyz, &table)) ||
               stream_fail_here(&xyz.stream));
    model->up = up_axis_guess(&table.builder.mesh, UP_Z);
    ok = ok && (point_table_close(&table) || stream_fail_here(&xyz.stream));
    point_table_free(&table);
    stream_close(&xyz.stream);
    return ok;
}
