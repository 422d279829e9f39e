/* What the readers of LAS and of its compressed form, LAZ, share (ASPRS, "LAS Specification 1.4 - R15"). */
#pragma once

#include "import/capture/point_table.h"

typedef struct LasLayout {
    unsigned format; /* of a point's record, from 0 to 10 */
    size_t record_size, count;
    size_t extra_offset;            /* where a record's extra bytes start */
    size_t time_offset, rgb_offset; /* 0 where the format has none */
    size_t infrared_offset;
    size_t chunk_points; /* LAZ starts to compress afresh after this many */
    bool is_compressed;
    Column columns[MAX_COLUMNS];
    size_t column_count;
} LasLayout;

/* Formats from 6 on have wider fields, in another order. */
static inline bool las_is_extended(const LasLayout *layout) {
    return layout->format >= 6;
}

/* Gives the sink the records of a LAZ file, as a LAS file would have them. Needs LASzip, which it loads. */
bool laz_read_records(Model *model, const LasLayout *layout, RecordSink sink);
