#include "import/capture/records.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"

enum { BATCH_BYTES = 128 << 10 };

bool records_are_sampled(Model *model, size_t count) {
    model->hints.is_subset = model->read.is_preview && count > PREVIEW_FROM;
    return model->hints.is_subset;
}

/* Steps of the golden ratio, which no scan line's length can fall in with. */
size_t records_sample_at(size_t turn, size_t count) {
    const uint64_t fraction = turn * UINT64_C(0x9E3779B97F4A7C15) >> 12;
    return (size_t)((double)fraction * 0x1p-52 * (double)count);
}

bool records_check_count(const Stream *stream, size_t count, size_t size) {
    return count <= stream_bytes_left(stream) / size ||
           FAIL(stream->error,
                "the header counts %zu points, but the file holds %zu; it is cut short or the count is wrong", count,
                stream_bytes_left(stream) / size);
}

static bool read_sample(Stream *stream, size_t count, size_t size, size_t batch, RecordSink sink) {
    const size_t start = stream_place(stream).offset;
    const double until_s = clock_now_s() + PREVIEW_READ_S;
    char *records = malloc(batch * size);
    bool ok = records || FAIL_MEMORY(stream->error);
    for (size_t turn = 0; ok && turn < PREVIEW_RECORDS && (turn == 0 || clock_now_s() < until_s);) {
        for (size_t i = 0; ok && i < batch; i++, turn++)
            ok = pread(stream->fd, records + i * size, size, (off_t)(start + records_sample_at(turn, count) * size)) ==
                     (ssize_t)size ||
                 FAIL(stream->error, "the file is cut short");
        ok = ok && sink.take(sink.context, records, batch) &&
             (!progress_is_cancelled(stream->progress) || FAIL_CANCELLED(stream->error));
    }
    free(records);
    return ok;
}

bool records_read(Model *model, Stream *stream, size_t count, size_t size, RecordSink sink) {
    const size_t batch = min_size(RECORD_BATCH, groups_of(BATCH_BYTES, size));
    if (!records_check_count(stream, count, size))
        return false;
    if (records_are_sampled(model, count))
        return read_sample(stream, count, size, groups_of(batch, 8), sink);
    for (size_t left = count; left > 0;) {
        const size_t taken = min_size(left, batch);
        const char *records = stream_take(stream, taken * size);
        if (!records || !sink.take(sink.context, records, taken))
            return false;
        left -= taken;
    }
    return true;
}
