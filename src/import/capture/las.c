/* LAS 1.0 to 1.4: a header, variable-length records (VLRs), and then the points. */
#include "import/capture/las.h"

#include "import/bytes.h"

enum {
    HEADER_BYTES = 227,
    HEADER_1_4_BYTES = 375,
    VLR_HEADER_BYTES = 54,
    EXTRA_BYTES_ID = 4,
    EXTRA_DESCRIPTOR_BYTES = 192,
    LASZIP_ID = 22204,
    COMPRESSED_BITS = 0xC0, /* of the format's number */
};

typedef struct LasFormat {
    uint8_t size, time, rgb, infrared;
} LasFormat;

static const LasFormat FORMATS[] = {{20, 0, 0, 0},    {28, 20, 0, 0},  {26, 0, 20, 0},  {34, 20, 28, 0},
                                    {57, 20, 0, 0},   {63, 20, 28, 0}, {30, 22, 0, 0},  {36, 22, 30, 0},
                                    {38, 22, 30, 36}, {59, 22, 0, 0},  {67, 22, 30, 36}};

/* A field of every format. The first of each pair is for formats up to 5, and the second for the extended ones. */
typedef struct LasField {
    const char *name;
    NumberType types[2];
    uint8_t offsets[2], masks[2];
} LasField;

static const LasField FIELDS[] = {
    {"intensity", {NUMBER_UINT16, NUMBER_UINT16}, {12, 12}, {0, 0}},
    {"class", {NUMBER_UINT8, NUMBER_UINT8}, {15, 16}, {0x1F, 0}},
    {"return_number", {NUMBER_UINT8, NUMBER_UINT8}, {14, 14}, {0x07, 0x0F}},
    {"number_of_returns", {NUMBER_UINT8, NUMBER_UINT8}, {14, 14}, {0x38, 0xF0}},
    {"user_data", {NUMBER_UINT8, NUMBER_UINT8}, {17, 17}, {0, 0}},
    {"point_source_id", {NUMBER_UINT16, NUMBER_UINT16}, {18, 20}, {0, 0}},
    {"scan_angle", {NUMBER_INT8, NUMBER_INT16}, {16, 18}, {0, 0}},
};

static Column *add_column(LasLayout *layout, Span name, NumberType type, size_t offset) {
    layout->columns[layout->column_count] = column_of(name, type, offset, layout->record_size);
    return &layout->columns[layout->column_count++];
}

static bool add_standard_columns(LasLayout *layout, const char *header, Error *error) {
    static const char *const AXES[] = {"x", "y", "z"};
    static const char *const CHANNELS[] = {"red", "green", "blue"};
    for (size_t i = 0; i < 3; i++) {
        Column *axis = add_column(layout, span_of(AXES[i]), NUMBER_INT32, 4 * i);
        axis->scale = load_double(header + 131 + 8 * i, false);
        axis->bias = load_double(header + 155 + 8 * i, false);
        if (axis->scale == 0 || !isfinite(axis->scale + axis->bias))
            return FAIL(error, "the scale %g and offset %g of %s cannot be right", axis->scale, axis->bias, AXES[i]);
        if (layout->rgb_offset)
            add_column(layout, span_of(CHANNELS[i]), NUMBER_UINT16, layout->rgb_offset + 2 * i);
    }
    const int kind = las_is_extended(layout);
    for (const LasField *field = FIELDS; field < FIELDS + COUNT_OF(FIELDS); field++)
        add_column(layout, span_of(field->name), field->types[kind], field->offsets[kind])->mask = field->masks[kind];
    layout->columns[layout->column_count - 1].scale = kind ? 0.006 : 1; /* to degrees */
    if (layout->time_offset)
        add_column(layout, span_of("gps_time"), NUMBER_FLOAT64, layout->time_offset);
    if (layout->infrared_offset)
        add_column(layout, span_of("infrared"), NUMBER_UINT16, layout->infrared_offset);
    return true;
}

/* Type 0 is padding, and types over 10 are arrays of two or three, which are passed over. */
static void add_extra_columns(LasLayout *layout, const char *descriptors, size_t count) {
    static const NumberType TYPES[] = {NUMBER_UINT8, NUMBER_INT8,   NUMBER_UINT16, NUMBER_INT16,   NUMBER_UINT32,
                                       NUMBER_INT32, NUMBER_UINT64, NUMBER_INT64,  NUMBER_FLOAT32, NUMBER_FLOAT64};
    enum { HAS_SCALE = 8, HAS_OFFSET = 16 };
    size_t offset = layout->extra_offset;
    for (size_t i = 0; i < count && layout->column_count < MAX_COLUMNS; i++) {
        const char *descriptor = descriptors + i * EXTRA_DESCRIPTOR_BYTES;
        const unsigned code = (uint8_t)descriptor[2];
        const unsigned options = (uint8_t)descriptor[3];
        const NumberType type = TYPES[(code + 9) % 10];
        const size_t size = code ? number_size(type) * ((code + 9) / 10) : options;
        if (code >= 1 && code <= 10 && offset + size <= layout->record_size) {
            Column *column = add_column(layout, (Span){descriptor + 4, strnlen(descriptor + 4, 32)}, type, offset);
            column->scale = options & HAS_SCALE ? load_double(descriptor + 112, false) : 1;
            column->bias = options & HAS_OFFSET ? load_double(descriptor + 136, false) : 0;
        }
        offset += size;
    }
}

static bool read_vlrs(Stream *stream, size_t count, size_t points_start, LasLayout *layout) {
    for (size_t i = 0; i < count && stream_place(stream).offset + VLR_HEADER_BYTES <= points_start; i++) {
        const char *header = stream_take(stream, VLR_HEADER_BYTES);
        if (!header)
            return false;
        const unsigned id = load_16(header + 18, false);
        const bool is_extra_bytes = id == EXTRA_BYTES_ID && memcmp(header + 2, "LASF_Spec", sizeof "LASF_Spec") == 0;
        const size_t size = min_size(load_16(header + 20, false), points_start - stream_place(stream).offset);
        const char *body = stream_take(stream, size);
        if (!body)
            return false;
        if (is_extra_bytes)
            add_extra_columns(layout, body, size / EXTRA_DESCRIPTOR_BYTES);
        if (id == LASZIP_ID && size >= 16)
            layout->chunk_points = load_32(body + 12, false);
    }
    return true;
}

static bool read_format(const char *header, LasLayout *layout, Error *error) {
    layout->is_compressed = header[104] & COMPRESSED_BITS;
    layout->format = (uint8_t)header[104] & ~(unsigned)COMPRESSED_BITS;
    layout->record_size = load_16(header + 105, false);
    if (header[24] != 1)
        return FAIL(error, "is LAS %d.%d; expected 1.0 to 1.4", header[24], header[25]);
    if (layout->format >= COUNT_OF(FORMATS))
        return FAIL(error, "has points of format %u; expected 0 to 10", layout->format);
    const LasFormat *format = &FORMATS[layout->format];
    layout->extra_offset = format->size;
    layout->time_offset = format->time;
    layout->rgb_offset = format->rgb;
    layout->infrared_offset = format->infrared;
    return layout->record_size >= format->size || FAIL(error, "has points of %zu bytes, but format %u needs %u",
                                                       layout->record_size, layout->format, format->size);
}

/* Leaves the stream at the first point. */
static bool read_layout(Stream *stream, LasLayout *layout) {
    if (!stream_fill(stream, 4) || memcmp(stream->at, "LASF", 4) != 0)
        return !stream->failed && FAIL(stream->error, "expected 'LASF', with which a LAS file starts");
    const bool has_long_header = stream_fill(stream, HEADER_1_4_BYTES);
    const char *header = stream_take(stream, HEADER_BYTES);
    if (!header || !read_format(header, layout, stream->error) || !add_standard_columns(layout, header, stream->error))
        return false;
    const size_t header_size = load_16(header + 94, false);
    const size_t points_start = load_32(header + 96, false);
    const size_t vlr_count = load_32(header + 100, false);
    const bool is_1_4 = has_long_header && header[25] >= 4 && header_size >= HEADER_1_4_BYTES;
    layout->count =
        is_1_4 && load_64(header + 247, false) ? load_64(header + 247, false) : load_32(header + 107, false);
    if (header_size < HEADER_BYTES || points_start < header_size || points_start > stream->size)
        return FAIL(stream->error, "the points are said to start at byte %zu of %zu; the file is cut short or damaged",
                    points_start, stream->size);
    if (layout->count == 0 && !is_1_4 && !layout->is_compressed) /* a writer that was stopped has not counted them */
        layout->count = (stream->size - points_start) / layout->record_size;
    return stream_seek(stream, (StreamPlace){header_size, 0}) && read_vlrs(stream, vlr_count, points_start, layout) &&
           stream_seek(stream, (StreamPlace){points_start, 0});
}

static bool read_points(Model *model, Stream *stream, const LasLayout *layout) {
    if (!layout->is_compressed)
        return records_check_count(stream, layout->count, layout->record_size) &&
               point_table_read(model, stream, layout->columns, layout->column_count, layout->count);
    PointTable table = {0};
    const bool ok = point_table_start(&table, model, layout->columns, layout->column_count, layout->count) &&
                    laz_read_records(model, layout, point_table_sink(&table)) && point_table_close(&table);
    point_table_free(&table);
    return ok;
}

bool las_read(Model *model) {
    Stream stream;
    LasLayout layout = {0};
    model->up = UP_Z;
    const bool ok =
        model_open_stream(model, &stream) && ((read_layout(&stream, &layout) && read_points(model, &stream, &layout)) ||
                                              FAIL(model->error, "%s: %s", model->path, model->error->message));
    stream_close(&stream);
    return ok;
}
