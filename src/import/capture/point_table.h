/* Puts a point cloud together from records whose columns have names. Start it zeroed, and free it whatever happens. */
#pragma once

#include "import/builder.h"
#include "import/capture/point_names.h"
#include "import/capture/records.h"

enum {
    POINT_TABLE_MAX_FIELDS = 32,
    POINT_TABLE_ALL_FIELDS_UP_TO = 2000000, /* points; a larger cloud keeps one field, to save memory */
};

typedef struct PointTable {
    Builder builder;
    Column roles[POINT_ROLE_COUNT];        /* of type NUMBER_NONE where the file has none */
    Column fields[POINT_TABLE_MAX_FIELDS]; /* of the mesh's fields, in their order */
    double white;                          /* the number that stands for full intensity */
    bool has_gaps;                         /* the format marks a missing point with NaN, so that needs no warning */
} PointTable;

/* `expected` is the count of points, or an estimate; the file's size must bear it out. */
bool point_table_start(PointTable *table, Model *model, const Column *columns, size_t column_count, size_t expected);

/* Up to RECORD_BATCH records, from number `first` on. */
bool point_table_add(PointTable *table, const char *records, size_t first, size_t count);

RecordSink point_table_sink(PointTable *table);

/* Hands the cloud to the model. */
bool point_table_close(PointTable *table);

void point_table_free(PointTable *table);

/* All of that, for a run of binary records at the stream's place. */
bool point_table_read(Model *model, Stream *stream, const Column *columns, size_t column_count, size_t count);
