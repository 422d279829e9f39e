#include "app/option_value.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "sample/sampler.h"

void option_join_choices(const OptionSpec *spec, char *text_out, size_t capacity) {
    for (size_t i = 0, length = 0; spec->choices[i] && length < capacity; i++)
        length += (size_t)snprintf(text_out + length, capacity - length, "%s%s", i ? "|" : "", spec->choices[i]);
}

static bool read_choice(const OptionSpec *spec, const char *text, long *choice_out, Error *error) {
    for (*choice_out = 0; spec->choices[*choice_out]; ++*choice_out)
        if (span_is(span_of(text), spec->choices[*choice_out]))
            return true;
    char list[128] = "";
    option_join_choices(spec, list, sizeof list);
    return FAIL(error, "%s takes %s, not '%s'", spec->name, list, text);
}

static bool read_number(const OptionSpec *spec, const char *text, OptionValue *value_out, Error *error) {
    char *end = NULL;
    const double number = strtod(text, &end);
    const bool is_whole = spec->kind == TAKES_WHOLE;
    if (end == text || *end || !(number >= spec->low && number <= spec->high) || (is_whole && number != floor(number)))
        return FAIL(error, "%s takes a %snumber from %.10g to %.10g, not '%s'", spec->name, is_whole ? "whole " : "",
                    spec->low, spec->high, text);
    *value_out = (OptionValue){.whole = (long)number, .number = number};
    return true;
}

static bool read_size(const OptionSpec *spec, const char *text, long most_side, long most_area, Size *size_out,
                      Error *error) {
    char *end = NULL;
    const long width = strtol(text, &end, 10);
    const long height = tolower((unsigned char)*end) == 'x' ? strtol(end + 1, &end, 10) : 0;
    if (*end || width < 1 || height < 1)
        return FAIL(error, "%s takes %s, not '%s'", spec->name, spec->value_name, text);
    if (width > most_side || height > most_side || width * height > most_area)
        return FAIL(error, "%s %s is past the limit of %ld a side and %ld in all", spec->name, text, most_side,
                    most_area);
    *size_out = (Size){(int)width, (int)height};
    return true;
}

static bool read_shape(const OptionSpec *spec, const char *text, double *shape_out, Error *error) {
    char *end = NULL;
    *shape_out = strtod(text, &end);
    if (*end == ':' || *end == 'x')
        *shape_out = strtod(end + 1, &end) / *shape_out;
    return (!*end && *shape_out >= 0.5 && *shape_out <= 4) ||
           FAIL(error, "%s takes a cell's width and height, such as 1:2.2 or 9x20, not '%s'", spec->name, text);
}

static bool read_rate(const OptionSpec *spec, const char *text, double *rate_out, Error *error) {
    char *end = NULL;
    const double number = strtod(text, &end);
    const int unit = tolower((unsigned char)*end);
    const double factor = unit == 'k' ? 1e3 : unit == 'm' ? 1e6 : unit == 'g' ? 1e9 : 1;
    *rate_out = number * factor / 8;
    return (end[factor > 1] == 0 && number * factor >= 9600 && number * factor <= 1e12) ||
           FAIL(error, "%s takes bits a second, from 9600 up, such as 900k or 2M, not '%s'", spec->name, text);
}

static bool read_percent(const OptionSpec *spec, const char *text, double *share_out, Error *error) {
    char *end = NULL;
    *share_out = strtod(text, &end) / 100;
    return (end[*end == '%'] == 0 && *share_out >= 0.01 && *share_out <= POOL_MAX_THREADS) ||
           FAIL(error, "%s takes a percentage of one core, from 1 up, not '%s'", spec->name, text);
}

bool option_read_value(const OptionSpec *spec, const char *text, OptionValue *value_out, Error *error) {
    if (spec->kind == TAKES_NOTHING || !text || !*text)
        return (spec->kind == TAKES_NOTHING && !text) ||
               FAIL(error, "%s %s", spec->name, spec->kind == TAKES_NOTHING ? "takes no value" : "needs a value");
    switch (spec->kind) {
    case TAKES_CHOICE: return read_choice(spec, text, &value_out->whole, error);
    case TAKES_WHOLE:
    case TAKES_NUMBER: return read_number(spec, text, value_out, error);
    case TAKES_CELLS:
        return read_size(spec, text, GRID_MAX_SIDE, PICTURE_MAX_POINTS / CELL_POINTS, &value_out->size, error);
    case TAKES_PIXELS: return read_size(spec, text, PICTURE_MAX_SIDE, PICTURE_MAX_POINTS, &value_out->size, error);
    case TAKES_SHAPE: return read_shape(spec, text, &value_out->number, error);
    case TAKES_RATE: return read_rate(spec, text, &value_out->number, error);
    case TAKES_PERCENT: return read_percent(spec, text, &value_out->number, error);
    default: value_out->path = text; return true;
    }
}
