/* PLY files that are a table and no more: point clouds, Gaussian splats, and PlayCanvas's compressed splats. */
#pragma once

#include "import/capture/records.h"
#include "import/ply_header.h"

/* An element whose properties are single numbers. Its records are its bytes or, in text, arrays of doubles. */
typedef struct PlyTable {
    const PlyElement *element;
    bool is_text;
    Column columns[MAX_COLUMNS];
    size_t column_count;
} PlyTable;

PlyTable ply_table_of(const PlyHeader *header, const PlyElement *element);

/* Whether the file is one of these. If so, ply_capture_read takes it from its first record on. */
bool ply_is_capture(const PlyHeader *header);
bool ply_capture_read(Model *model, Stream *stream, const PlyHeader *header);

bool ply_splats_read(Model *model, Stream *stream, const PlyTable *vertices);
bool ply_compressed_splats_read(Model *model, Stream *stream, const PlyHeader *header);
