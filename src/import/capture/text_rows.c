#include "import/capture/text_rows.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "import/fields.h"

enum { LONGEST_NUMBER = 63, SAMPLE_BYTES = 1024 };

/* "1,5 2,5 3,5" is three numbers. "1,5,2" and "1, 5, 2" are separated by their commas. */
static bool has_decimal_commas(const char *line) {
    size_t words = 0;
    for (Fields fields = fields_of(line); fields_more(&fields); words++) {
        const Span word = fields_word(&fields);
        const char *comma = memchr(word.start, ',', word.length);
        if (comma && (!is_digit(comma[1]) || memchr(comma + 1, ',', word.length - (size_t)(comma + 1 - word.start))))
            return false;
    }
    return words >= 3 && !strchr(line, '.');
}

size_t row_count_numbers(const Span *cells, size_t count) {
    size_t numbers = 0;
    for (size_t i = 0; i < count; i++)
        numbers += row_number(cells[i], true, &(double){0});
    return numbers;
}

/* A label may hold any of these marks, so one separates the cells only if it sets three numbers apart. */
RowFormat row_format_of(const char *line) {
    Span cells[MAX_COLUMNS];
    const char *mark = has_decimal_commas(line) ? ";|" : ";|,";
    while (*mark && !(strchr(line, *mark) && row_count_numbers(cells, row_split(line, *mark, cells)) >= 3))
        mark++;
    return (RowFormat){.separator = *mark, .has_decimal_comma = true};
}

static const char *skip_blanks(const char *at, char separator) {
    while (blank_length(at) && *at != separator)
        at += blank_length(at);
    return at;
}

/* Some locales group a number's digits with a no-break space. So between digits, one ends a cell only in a line that
 * has no other kind of blank. `at` is past the start of a cell. */
static bool is_blank_after_cell(const char *at, bool has_plain_blanks) {
    return is_no_break_space(at) ? !(is_digit(at[-1]) && is_digit(at[NO_BREAK_SPACE_BYTES]) && has_plain_blanks)
                                 : is_blank(*at);
}

static const char *take_cell(const char *at, bool has_plain_blanks, char separator, Span *cell_out) {
    const char *closing = *at == '"' ? strchr(at + 1, '"') : NULL;
    const char *end = closing ? closing : at;
    while (*end && (separator ? *end != separator : !is_blank_after_cell(end, has_plain_blanks)))
        end++;
    *cell_out =
        without_last_blanks(closing ? (Span){at + 1, (size_t)(closing - at - 1)} : (Span){at, (size_t)(end - at)});
    return end;
}

size_t row_split(const char *line, char separator, Span cells_out[MAX_COLUMNS]) {
    const bool has_plain_blanks = !separator && strpbrk(line, " \t");
    size_t count = 0;
    for (const char *at = skip_blanks(line, separator); *at && count < MAX_COLUMNS; at = skip_blanks(at, separator)) {
        if (*at == '#' && count > 0 && !separator)
            break;
        at = take_cell(at, has_plain_blanks, separator, &cells_out[count++]);
        at += separator && *at == separator;
    }
    return count;
}

bool row_number(Span cell, bool has_decimal_comma, double *number_out) {
    if (cell.length > 0 && number_parse(cell.start, number_out) == cell.start + cell.length)
        return true;
    const char *comma = has_decimal_comma ? memchr(cell.start, ',', cell.length) : NULL;
    if (comma && cell.length <= LONGEST_NUMBER) {
        char text[LONGEST_NUMBER + 1] = {0};
        memcpy(text, cell.start, cell.length);
        text[comma - cell.start] = '.';
        if (number_parse(text, number_out) == text + cell.length)
            return true;
    }
    *number_out = (double)NAN;
    return false;
}

static bool starts_with_spreadsheet_error(const char *line) {
    static const char *const ERRORS[] = {"#N/A", "#VALUE!", "#REF!", "#DIV/0!", "#NUM!", "#NAME?", "#NULL!"};
    for (size_t i = 0; i < COUNT_OF(ERRORS); i++)
        if (strncmp(line, ERRORS[i], strlen(ERRORS[i])) == 0)
            return true;
    return false;
}

bool row_is_blank(const char *line) {
    line += strspn(line, " \t,;\x1A" NO_BREAK_SPACE);
    return *line == 0 || (*line == '#' && !starts_with_spreadsheet_error(line)) || *line == '%' ||
           strncmp(line, "//", 2) == 0;
}

static bool fail_on_cell(Span cell, Error *error) {
    const char *space = strstr(cell.start, NO_BREAK_SPACE);
    return FAIL(error, "expected a number, found '%.*s'%s", SPAN_ARGS(cell),
                space && space < cell.start + cell.length ? ", which has a no-break space in it" : "");
}

/* Empty cells at the end of a row may be left out where they have a separator of their own. */
static bool parse_row(const Span *cells, size_t count, const RowFormat *format, double *row_out, Error *error) {
    const size_t last = max_size(format->position[0], max_size(format->position[1], format->position[2]));
    if (count <= last || (count < format->width && !format->separator))
        return FAIL(error, "expected %zu numbers, found %zu", format->width, count);
    for (size_t i = 0; i < format->width; i++) {
        const Span cell = i < count ? cells[i] : span_of("");
        if (!row_number(cell, format->has_decimal_comma, &row_out[i]) && cell.length > 0 &&
            (i == format->position[0] || i == format->position[1] || i == format->position[2]))
            return fail_on_cell(cell, error);
    }
    return true;
}

typedef struct RowBatch {
    RecordSink sink;
    double *rows;
    size_t count;
} RowBatch;

static bool flush(RowBatch *batch) {
    const size_t count = batch->count;
    batch->count = 0;
    return count == 0 || batch->sink.take(batch->sink.context, (const char *)batch->rows, count);
}

static bool read_lines(Stream *stream, const RowFormat *format, size_t count, RowBatch *batch) {
    size_t done = 0;
    size_t counted = 0;
    for (const char *line; done < count && (line = stream_line(stream));) {
        Span cells[MAX_COLUMNS];
        const size_t found = row_is_blank(line) ? 0 : row_split(line, format->separator, cells);
        double number = 0;
        if (found == 1 && format->has_count_lines && row_number(cells[0], false, &number) &&
            is_index(number, UINT32_MAX)) {
            counted += (size_t)number;
        } else if (found > 0) {
            if (!parse_row(cells, found, format, batch->rows + batch->count * format->width, stream->error) ||
                (++batch->count == RECORD_BATCH && !flush(batch)))
                return false;
            done++;
        }
    }
    const size_t expected = count == ROWS_TO_END ? counted : count;
    return !stream->failed &&
           (done >= expected ||
            FAIL(stream->error, "the file is cut short: it counts %zu points and holds %zu", expected, done));
}

bool rows_read(Stream *stream, const RowFormat *format, size_t count, RecordSink sink) {
    RowBatch batch = {sink, calloc(RECORD_BATCH, format->width * sizeof(double)), 0};
    const bool ok =
        (batch.rows || FAIL_MEMORY(stream->error)) && read_lines(stream, format, count, &batch) && flush(&batch);
    free(batch.rows);
    return ok;
}

/* The first whole line after that offset. */
static bool sample_row(int fd, size_t offset, const RowFormat *format, double *row_out) {
    char text[SAMPLE_BYTES + 1];
    const ssize_t length = pread(fd, text, SAMPLE_BYTES, (off_t)offset);
    text[length > 0 ? length : 0] = 0;
    char *line = text + strcspn(text, "\r\n");
    line += strspn(line, "\r\n");
    char *end = strpbrk(line, "\r\n");
    if (!end)
        return false;
    *end = 0;
    Span cells[MAX_COLUMNS];
    Error ignored;
    return parse_row(cells, row_split(line, format->separator, cells), format, row_out, &ignored);
}

bool rows_read_sample(Stream *stream, const RowFormat *format, RecordSink sink) {
    RowBatch batch = {sink, calloc(RECORD_BATCH, format->width * sizeof(double)), 0};
    const double until_s = clock_now_s() + PREVIEW_READ_S;
    bool ok = batch.rows || FAIL_MEMORY(stream->error);
    for (size_t turn = 0; ok && turn < PREVIEW_RECORDS && (turn < 64 || clock_now_s() < until_s); turn++) {
        const size_t offset = stream_place(stream).offset + records_sample_at(turn, stream_bytes_left(stream));
        batch.count += sample_row(stream->fd, offset, format, batch.rows + batch.count * format->width);
        ok = batch.count < RECORD_BATCH || flush(&batch);
    }
    ok = ok && flush(&batch);
    free(batch.rows);
    return ok;
}
