/* LAZ: LASzip decodes each point, and it is written back as the record that was compressed. */
#include <stdlib.h>

#include "base/clock.h"
#include "import/bytes.h"
#include "import/capture/las.h"
#include "import/capture/laszip.h"

typedef struct Laz {
    Model *model;
    const LasLayout *layout;
    RecordSink sink;
    LaszipLibrary library;
    Laszip *reader;
    LaszipPoint *point;
    char *records;
} Laz;

static void store(char *bytes_out, uint64_t value, size_t size) {
    for (size_t i = 0; i < size; i++)
        bytes_out[i] = (char)(value >> 8 * i & 0xFF);
}

static void store_record(const LasLayout *layout, const LaszipPoint *point, char *record_out) {
    const bool extended = las_is_extended(layout);
    for (size_t axis = 0; axis < 3; axis++)
        store(record_out + 4 * axis, (uint32_t)point->position[axis], 4);
    store(record_out + 12, point->intensity, 2);
    store(record_out + 14, extended ? point->extended_returns : point->returns, 1);
    store(record_out + 15, point->classification, 1);
    store(record_out + 16, extended ? point->extended_classification : (uint8_t)point->scan_angle, 1);
    store(record_out + 17, point->user_data, 1);
    store(record_out + 18, (uint16_t)point->extended_scan_angle, 2);
    store(record_out + (extended ? 20 : 18), point->source_id, 2);
    if (layout->time_offset)
        store(record_out + layout->time_offset, load_64((const char *)&point->gps_time, is_swapped(false)), 8);
    for (size_t channel = 0; layout->rgb_offset && channel < 3; channel++)
        store(record_out + layout->rgb_offset + 2 * channel, point->rgb[channel], 2);
    if (layout->infrared_offset)
        store(record_out + layout->infrared_offset, point->rgb[3], 2);
    if (point->extra_byte_count > 0)
        memcpy(record_out + layout->extra_offset, point->extra_bytes,
               min_size((size_t)point->extra_byte_count, layout->record_size - layout->extra_offset));
}

static bool check(const Laz *laz, int32_t status) {
    char *message = NULL;
    if (status != 0)
        laz->library.get_error(laz->reader, &message);
    return status == 0 ||
           FAIL(laz->model->error, "the file is cut short or damaged (LASzip: %s)", message ? message : "no reason");
}

static bool read_batch(const Laz *laz, size_t count, double share_done) {
    for (size_t i = 0; i < count; i++) {
        if (!check(laz, laz->library.read_point(laz->reader)))
            return false;
        store_record(laz->layout, laz->point, laz->records + i * laz->layout->record_size);
    }
    return laz->sink.take(laz->sink.context, laz->records, count) &&
           (progress_report(laz->model->progress, "reading", share_done) || FAIL_CANCELLED(laz->model->error));
}

/* Decoding can start only at a chunk, so the sample is the first points of each. */
static bool read_sample(const Laz *laz) {
    const size_t chunk = laz->layout->chunk_points;
    const size_t chunks = laz->layout->count / chunk;
    const size_t each = min_size(chunk, groups_of(PREVIEW_RECORDS, chunks));
    const double until_s = clock_now_s() + PREVIEW_READ_S;
    bool ok = true;
    for (size_t turn = 0; ok && turn < chunks && (turn == 0 || clock_now_s() < until_s); turn++) {
        ok = check(laz, laz->library.seek_point(laz->reader, (int64_t)(records_sample_at(turn, chunks) * chunk)));
        for (size_t done = 0; ok && done < each; done += RECORD_BATCH)
            ok = read_batch(laz, min_size(RECORD_BATCH, each - done), -1);
    }
    return ok;
}

static bool read_open(const Laz *laz) {
    const size_t count = laz->layout->count;
    const size_t chunk = laz->layout->chunk_points;
    if (chunk > 0 && chunk <= count && records_are_sampled(laz->model, count))
        return read_sample(laz);
    bool ok = true;
    for (size_t done = 0; ok && done < count; done += RECORD_BATCH)
        ok = read_batch(laz, min_size(RECORD_BATCH, count - done), (double)done / (double)count);
    return ok;
}

bool laz_read_records(Model *model, const LasLayout *layout, RecordSink sink) {
    Laz laz = {.model = model, .layout = layout, .sink = sink};
    if (!laszip_library_load(&laz.library, model->error))
        return false;
    if (laz.library.create(&laz.reader) != 0)
        return FAIL_MEMORY(model->error);
    int is_compressed = 0;
    laz.records = calloc(RECORD_BATCH, layout->record_size);
    const bool ok = (laz.records || FAIL_MEMORY(model->error)) &&
                    check(&laz, laz.library.open_reader(laz.reader, model->file, &is_compressed)) &&
                    check(&laz, laz.library.get_point_pointer(laz.reader, &laz.point)) && read_open(&laz);
    laz.library.close_reader(laz.reader);
    laz.library.destroy(laz.reader);
    free(laz.records);
    return ok;
}
