/* The Point Cloud Library's PCD: a text header, and then rows of text, binary records, or fields compressed with LZF.
 */
#include <stdio.h>
#include <stdlib.h>

#include "import/bytes.h"
#include "import/capture/point_table.h"
#include "import/capture/text_rows.h"
#include "import/capture/up_axis.h"
#include "import/fields.h"

#ifdef HAVE_LZF
#include <lzf.h>
#endif

enum { MAX_REPEATS = 65536, LZF_MAX_RATIO = 100 /* three bytes can stand for 264 */ };

typedef enum PcdEncoding { PCD_TEXT, PCD_BINARY, PCD_COMPRESSED } PcdEncoding;

typedef struct PcdField {
    char name[COLUMN_NAME_BYTES];
    char type; /* i, u or f */
    size_t size, repeats;
} PcdField;

typedef struct Pcd {
    Stream stream;
    PcdField fields[MAX_COLUMNS];
    size_t field_count;
    size_t width, height, count;
    PcdEncoding encoding;
    Column columns[MAX_COLUMNS];
    size_t column_count;
    size_t record_size; /* in bytes, or in numbers for text */
    PointTable table;
} Pcd;

static bool read_count(Fields *words, size_t most, size_t *count_out, Error *error) {
    double number = 0;
    if (!fields_number(words, &number, error))
        return false;
    *count_out = is_index(number, most + 1) ? (size_t)number : 0;
    return is_index(number, most + 1) ||
           FAIL(error, "expected a whole number up to the limit of %zu, found %.15g", most, number);
}

static bool read_names(Pcd *pcd, Fields *words) {
    for (pcd->field_count = 0; fields_more(words); pcd->field_count++) {
        if (pcd->field_count == MAX_COLUMNS)
            return FAIL(pcd->stream.error, "more fields than the limit of %d", MAX_COLUMNS);
        const Span name = fields_word(words);
        PcdField *field = &pcd->fields[pcd->field_count];
        *field = (PcdField){.type = 'f', .size = 4, .repeats = 1};
        snprintf(field->name, sizeof field->name, "%.*s", SPAN_ARGS(name));
    }
    return true;
}

static bool read_header_line(Pcd *pcd, Span key, Fields *words) {
    Error *error = pcd->stream.error;
    if (span_is(key, "FIELDS") || span_is(key, "COLUMNS"))
        return read_names(pcd, words);
    size_t *count = span_is(key, "WIDTH")    ? &pcd->width
                    : span_is(key, "HEIGHT") ? &pcd->height
                    : span_is(key, "POINTS") ? &pcd->count
                                             : NULL;
    bool ok = !count || read_count(words, MESH_MAX_ELEMENTS, count, error);
    for (PcdField *field = pcd->fields; ok && field < pcd->fields + pcd->field_count; field++)
        if (span_is(key, "SIZE"))
            ok = read_count(words, 8, &field->size, error);
        else if (span_is(key, "COUNT"))
            ok = read_count(words, MAX_REPEATS, &field->repeats, error);
        else if (span_is(key, "TYPE"))
            field->type = (char)ascii_lower(*fields_word(words).start);
    return ok;
}

static bool read_header(Pcd *pcd) {
    static const char *const ENCODINGS[] = {"ascii", "binary", "binary_compressed"};
    pcd->height = 1;
    for (const char *line; (line = stream_line(&pcd->stream));) {
        Fields words = fields_of(line);
        const Span key = fields_word(&words);
        if (!span_is(key, "DATA")) {
            if (!read_header_line(pcd, key, &words))
                return false;
            continue;
        }
        const Span name = fields_word(&words);
        pcd->count = pcd->count ? pcd->count : pcd->width * pcd->height;
        for (pcd->encoding = PCD_TEXT; pcd->encoding <= PCD_COMPRESSED; pcd->encoding++)
            if (span_is(name, ENCODINGS[pcd->encoding]))
                return true;
        return FAIL(pcd->stream.error, "expected ascii, binary or binary_compressed, found '%.*s'", SPAN_ARGS(name));
    }
    return !pcd->stream.failed && FAIL(pcd->stream.error, "the file is cut short, or is not PCD: expected DATA");
}

static NumberType type_of(const PcdField *field) {
    for (NumberType type = NUMBER_INT8; type <= NUMBER_FLOAT64; type++)
        if (number_size(type) == field->size && field->type == (type >= NUMBER_FLOAT32 ? 'f' : type % 2 ? 'i' : 'u'))
            return type;
    return NUMBER_NONE;
}

/* A field that repeats, such as a histogram, is passed over. Compressed data has each field's values together. */
static bool lay_out_columns(Pcd *pcd) {
    const bool is_text = pcd->encoding == PCD_TEXT;
    for (const PcdField *field = pcd->fields; field < pcd->fields + pcd->field_count; field++)
        pcd->record_size += field->repeats * (is_text ? 1 : field->size);
    size_t offset = 0;
    for (const PcdField *field = pcd->fields; field < pcd->fields + pcd->field_count; field++) {
        const Span name = span_of(field->name);
        if (!type_of(field))
            return FAIL(pcd->stream.error, "the SIZE and TYPE of '%s' name no kind of number", field->name);
        if (field->repeats == 1 && is_text && offset < MAX_COLUMNS)
            pcd->columns[pcd->column_count++] =
                column_of_doubles(name, offset, min_size(pcd->record_size, MAX_COLUMNS));
        else if (field->repeats == 1 && !is_text)
            pcd->columns[pcd->column_count++] = pcd->encoding == PCD_BINARY
                                                    ? column_of(name, type_of(field), offset, pcd->record_size)
                                                    : column_of(name, type_of(field), offset * pcd->count, field->size);
        offset += field->repeats * (is_text ? 1 : field->size);
    }
    return true;
}

#ifdef HAVE_LZF

static bool read_compressed(Model *model, Pcd *pcd) {
    const char *sizes = stream_take(&pcd->stream, 8);
    if (!sizes)
        return false;
    const uint32_t packed_size = load_32(sizes, false);
    const uint32_t size = load_32(sizes + 4, false);
    if (packed_size > stream_bytes_left(&pcd->stream))
        return FAIL(model->error, "the file is cut short");
    if (size != pcd->count * pcd->record_size || size / LZF_MAX_RATIO > packed_size || packed_size == 0)
        return FAIL(model->error, "its %u bytes of data cannot be %zu points of %zu bytes", size, pcd->count,
                    pcd->record_size);
    const char *packed = stream_take(&pcd->stream, packed_size);
    char *fields = packed ? malloc((size_t)size + 1) : NULL;
    bool ok = packed && (fields || FAIL_MEMORY(model->error)) &&
              (lzf_decompress(packed, packed_size, fields, size) == size ||
               FAIL(model->error, "the compressed data is damaged"));
    for (size_t first = 0; ok && first < pcd->count; first += RECORD_BATCH)
        ok = point_table_add(&pcd->table, fields, first, min_size(RECORD_BATCH, pcd->count - first));
    free(fields);
    return ok;
}

#else

static bool read_compressed(Model *model, Pcd *pcd) {
    (void)pcd;
    return FAIL(model->error,
                "this raytty was built without liblzf and reads no compressed PCD; install liblzf-dev and rebuild");
}

#endif

static bool read_points(Model *model, Pcd *pcd) {
    const RecordSink sink = point_table_sink(&pcd->table);
    if (pcd->encoding == PCD_TEXT) {
        RowFormat format = {.width = min_size(pcd->record_size, MAX_COLUMNS)};
        for (int axis = 0; axis < 3; axis++)
            format.position[axis] = pcd->table.roles[POINT_X + axis].offset / sizeof(double);
        return records_are_sampled(model, pcd->count) ? rows_read_sample(&pcd->stream, &format, sink)
                                                      : rows_read(&pcd->stream, &format, pcd->count, sink);
    }
    pcd->stream.line = 0;
    return pcd->encoding == PCD_BINARY ? records_read(model, &pcd->stream, pcd->count, pcd->record_size, sink)
                                       : read_compressed(model, pcd);
}

static bool read_pcd(Model *model, Pcd *pcd) {
    pcd->table.has_gaps = true;
    if (!read_header(pcd) || !lay_out_columns(pcd))
        return false;
    const size_t most =
        (stream_bytes_left(&pcd->stream) + 1) * (pcd->encoding == PCD_COMPRESSED ? LZF_MAX_RATIO : 1) / 3;
    if (!point_table_start(&pcd->table, model, pcd->columns, pcd->column_count, min_size(pcd->count, most)) ||
        !read_points(model, pcd) || !point_table_close(&pcd->table))
        return false;
    const Mesh *cloud = &model->scene->meshes.items[model->scene->meshes.count - 1];
    if (!model->up) {
        model->up = cloud_is_in_camera_axes(cloud, &model->hints.view) ? UP_MINUS_Y : up_axis_guess(cloud, UP_Z);
    }
    return true;
}

bool pcd_read(Model *model) {
    Pcd pcd = {0};
    const bool ok = model_open_stream(model, &pcd.stream) && (read_pcd(model, &pcd) || stream_fail_here(&pcd.stream));
    point_table_free(&pcd.table);
    stream_close(&pcd.stream);
    return ok;
}
