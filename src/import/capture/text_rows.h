/* Tables of numbers in text, as spreadsheets and scanners save them. */
#pragma once

#include "import/capture/column.h"
#include "import/capture/records.h"

typedef struct RowFormat {
    char separator;         /* 0 for any run of blanks */
    bool has_decimal_comma; /* as in "1,5;2,5" */
    bool has_count_lines;   /* a lone number counts the rows that follow it, as in PTS */
    size_t width;           /* cells in a row; any more are ignored */
    size_t position[3];     /* the cells that must be numbers; in the others, text is NaN */
} RowFormat;

/* The separator and decimal mark of a row of numbers. */
RowFormat row_format_of(const char *line);

/* Trims the cells of blanks and quotes. Returns how many there are, up to MAX_COLUMNS. */
size_t row_split(const char *line, char separator, Span cells_out[MAX_COLUMNS]);

/* False, and NaN, if the cell is not a number. */
bool row_number(Span cell, bool has_decimal_comma, double *number_out);

size_t row_count_numbers(const Span *cells, size_t count);

/* Whether the line is empty or a comment. */
bool row_is_blank(const char *line);

#define ROWS_TO_END SIZE_MAX

/* Gives the sink that many rows from the stream's place on, as arrays of `width` doubles. */
bool rows_read(Stream *stream, const RowFormat *format, size_t count, RecordSink sink);

/* The same, for an even sample of the rows in the rest of the file. It passes over those that it cannot read. */
bool rows_read_sample(Stream *stream, const RowFormat *format, RecordSink sink);
