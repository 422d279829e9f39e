/* Ward, "Real Pixels", Graphics Gems II: a header, and rows that are all plain or all run-length coded. */
#include "import/radiance_check.h"

#include <stdint.h>

enum { CHANNELS = 4, RUN_FLAG = 128, NARROWEST_CODED = 8 };

typedef struct ByteCursor {
    const uint8_t *bytes;
    size_t at, size; /* `at` may pass the end */
} ByteCursor;

/* Returns the line's length, without its end. */
static size_t skip_line(ByteCursor *cursor) {
    const size_t start = cursor->at;
    while (cursor->at < cursor->size && cursor->bytes[cursor->at] != '\n')
        cursor->at++;
    return cursor->at++ - start;
}

static bool starts_coded_row(const ByteCursor *cursor) {
    const uint8_t *mark = cursor->bytes + cursor->at;
    return mark[0] == 2 && mark[1] == 2 && mark[2] < RUN_FLAG;
}

/* False at a run of no length, or of more than the row holds. */
static bool skip_coded_row(ByteCursor *cursor, int width) {
    for (int channel = 0; channel < CHANNELS; channel++)
        for (int left = width; left > 0;) {
            if (cursor->at >= cursor->size) {
                cursor->at = SIZE_MAX;
                return true;
            }
            const int code = cursor->bytes[cursor->at];
            const int length = code > RUN_FLAG ? code - RUN_FLAG : code;
            if (length == 0 || length > left)
                return false;
            cursor->at += 1 + (size_t)(code > RUN_FLAG ? 1 : length);
            left -= length;
        }
    return true;
}

bool radiance_check(FileData file, int width, int height, Error *error) {
    ByteCursor cursor = {(const uint8_t *)file.bytes, 0, file.size};
    while (skip_line(&cursor) > 0)
        continue;
    skip_line(&cursor); /* which has the size */
    const bool is_coded = width >= NARROWEST_CODED && cursor.at + CHANNELS <= cursor.size && starts_coded_row(&cursor);
    for (int row = 1; row <= height; row++) {
        const bool has_start = cursor.at + CHANNELS <= cursor.size;
        const bool has_mark = has_start && starts_coded_row(&cursor);
        cursor.at += CHANNELS * (is_coded ? 1 : (size_t)width);
        if (is_coded && has_start && !(has_mark && skip_coded_row(&cursor, width)))
            return FAIL(error, "row %d of %d is damaged", row, height);
        if (cursor.at > cursor.size)
            return FAIL(error, "the file is cut short, in row %d of %d", row, height);
    }
    return true;
}
