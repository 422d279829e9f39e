#include "import/fields.h"

#include <stdlib.h>

#include "base/scalar.h"

Span without_last_blanks(Span text) {
    for (;;) {
        const char *end = text.start + text.length;
        if (text.length > 0 && is_blank(end[-1]))
            text.length--;
        else if (text.length >= NO_BREAK_SPACE_BYTES && is_no_break_space(end - NO_BREAK_SPACE_BYTES))
            text.length -= NO_BREAK_SPACE_BYTES;
        else
            return text;
    }
}

Span fields_word(Fields *fields) {
    const bool more = fields_more(fields);
    const char *start = fields->at;
    while (more && *fields->at && !blank_length(fields->at))
        fields->at++;
    return (Span){start, (size_t)(fields->at - start)};
}

Span fields_rest(Fields *fields) {
    fields_more(fields);
    const char *comment = strstr(fields->at, " # ");
    Span rest = {fields->at, comment ? (size_t)(comment - fields->at) : strlen(fields->at)};
    fields->at += rest.length;
    rest = without_last_blanks(rest);
    const bool is_quoted = rest.length >= 2 && rest.start[0] == '"' && rest.start[rest.length - 1] == '"';
    return is_quoted ? (Span){rest.start + 1, rest.length - 2} : rest;
}

/* Plain decimals, which are nearly all, at several times the speed of strtod (Clinger's fast path). */
const char *number_parse(const char *start, double *number_out) {
    static const double POWERS[] = {1,    1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8, 1e9,
                                    1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18};
    const char *first = start + (*start == '-');
    const char *at = first;
    uint64_t digits = 0;
    for (; is_digit(*at); at++)
        digits = digits * 10 + (uint64_t)(*at - '0');
    const char *fraction = at += *at == '.';
    for (; is_digit(*at); at++)
        digits = digits * 10 + (uint64_t)(*at - '0');
    if (is_digit(*first) && at - first < (ptrdiff_t)COUNT_OF(POWERS) && (*at | ' ') != 'e') {
        *number_out = (double)(int64_t)digits / (*start == '-' ? -POWERS[at - fraction] : POWERS[at - fraction]);
        return at;
    }
    char *end = NULL;
    *number_out = strtod(start, &end);
    return end;
}

static bool is_decimal_comma(const char *start, const char *comma) {
    const char after = comma[1 + strspn(comma + 1, "0123456789")];
    return is_digit(comma[1]) && !memchr(start, '.', (size_t)(comma - start)) && after != ',' && after != '.';
}

bool fields_number(Fields *fields, double *number_out, Error *error) {
    if (!fields_more(fields))
        return FAIL(error, "expected another number");
    const char *end = number_parse(fields->at, number_out);
    if (*end == '#' && end[-1] == '.') { /* Microsoft's C library wrote 1.#QNAN and 1.#INF */
        *number_out = (double)NAN;
        end += strcspn(end, " \t\r\n,");
    }
    const bool is_ambiguous = *end == ',' && !fields->has_commas && is_decimal_comma(fields->at, end);
    if (end == fields->at || is_ambiguous || !(blank_length(end) || *end == 0 || *end == ',' || *end == '#')) {
        const Span found = fields_word(fields);
        return FAIL(error, "expected a number, found '%.*s'%s", SPAN_ARGS(found),
                    is_ambiguous ? "; write decimals with a point, and separate numbers with spaces" : "");
    }
    fields->has_commas |= *end == ',';
    fields->at = end + (*end == ',');
    return true;
}

size_t fields_numbers(Fields *fields, size_t least, size_t most, double *numbers_out, Error *error) {
    size_t count = 0;
    for (; count < most && fields_more(fields); count++)
        if (!fields_number(fields, &numbers_out[count], error))
            return 0;
    if (count < least)
        error_format(error, "expected %zu numbers, found %zu", least, count);
    return count < least ? 0 : count;
}
