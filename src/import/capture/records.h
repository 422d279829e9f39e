/* Reads a run of records of one size in batches: all of them or, for the preview of a large file, an even sample. */
#pragma once

#include "import/model.h"

enum {
    RECORD_BATCH = 1024,
    PREVIEW_RECORDS = 150000,
    PREVIEW_FROM = 3 * PREVIEW_RECORDS, /* a smaller file is read whole in about the same time */
};

/* How long a preview may spend on sampling. It matters where every seek goes to a disk. */
#define PREVIEW_READ_S 0.5

/* Takes up to RECORD_BATCH records. */
typedef struct RecordSink {
    bool (*take)(void *context, const char *records, size_t count);
    void *context;
} RecordSink;

/* Whether a file of that many records is only to be sampled. If so, it marks the model as a subset. */
bool records_are_sampled(Model *model, size_t count);

/* Which of `count` places the sample takes at that turn. The turns so far always lie evenly. */
size_t records_sample_at(size_t turn, size_t count);

/* Refuses a count that the rest of the file is too small for. */
bool records_check_count(const Stream *stream, size_t count, size_t size);

/* From the stream's place on. */
bool records_read(Model *model, Stream *stream, size_t count, size_t size, RecordSink sink);
