#include "cli/option_value.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/pool.h"
#include "base/text.h"
#include "cell/grid.h"
#include "fuse/sequence.h"

void option_join_choices(const OptionSpec *spec, char *text_out, size_t capacity) {
    for (size_t i = 0, length = 0; spec->choices[i] && length < capacity; i++)
        length += (size_t)snprintf(text_out + length, capacity - length, "%s%s", i ? "|" : "", spec->choices[i]);
}

bool read_path(const OptionSpec *spec, const char *text, void *member, Error *error) {
    (void)spec, (void)error;
    *(const char **)member = text;
    return true;
}

bool read_name(const OptionSpec *spec, const char *text, void *member, Error *error) {
    return (*text || FAIL(error, "expected a name or a number")) && read_path(spec, text, member, error);
}

bool read_choice(const OptionSpec *spec, const char *text, void *member, Error *error) {
    Suggestion suggestion = {.typed = span_of(text)};
    for (int choice = 0; spec->choices[choice]; choice++) {
        if (span_is(suggestion.typed, spec->choices[choice])) {
            *(int *)member = (int)spec->low + choice;
            return true;
        }
        suggestion_offer(&suggestion, span_of(spec->choices[choice]));
    }
    char list[128] = "";
    option_join_choices(spec, list, sizeof list);
    return FAIL(error, "%s takes %s, not '%s'%s", spec->name, list, text, suggestion_hint(&suggestion).text);
}

static void store_real(const OptionSpec *spec, double number, void *member) {
    memcpy(member, spec->size == sizeof(float) ? (void *)&(float){(float)number} : &number, spec->size);
}

static bool parse_number(const OptionSpec *spec, const char *text, bool is_whole, double *number_out, Error *error) {
    char *end = NULL;
    const double number = *number_out = strtod(text, &end);
    return (end > text && !*end && number >= spec->low && number <= spec->high &&
            (!is_whole || number == floor(number))) ||
           FAIL(error, "%s takes a %snumber from %.10g to %.10g, not '%s'", spec->name, is_whole ? "whole " : "",
                spec->low, spec->high, text);
}

bool read_whole(const OptionSpec *spec, const char *text, void *member, Error *error) {
    double number = 0;
    const bool ok = parse_number(spec, text, true, &number, error);
    if (ok)
        memcpy(member, spec->size == sizeof(int) ? (void *)&(int){(int)number} : &(long){(long)number}, spec->size);
    return ok;
}

bool read_number(const OptionSpec *spec, const char *text, void *member, Error *error) {
    double number = 0;
    const bool ok = parse_number(spec, text, false, &number, error);
    store_real(spec, ok ? number : 0, member);
    return ok;
}

bool read_intrinsics(const OptionSpec *spec, const char *text, void *member, Error *error) {
    float numbers[4] = {0};
    const char *at = text;
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(numbers); i++) {
        char *end = NULL;
        numbers[i] = strtof(at, &end);
        ok = end > at && fabsf(numbers[i]) < 1e7F && *end == (i < 3 ? ',' : 0) && (i >= 2 || fabsf(numbers[i]) >= 1);
        at = end + 1;
    }
    *(Intrinsics *)member = (Intrinsics){numbers[0], numbers[1], numbers[2], numbers[3]};
    return ok || FAIL(error, "%s takes %s, such as 525,525,319.5,239.5, not '%s'", spec->name, spec->value_name, text);
}

bool read_size(const OptionSpec *spec, const char *text, void *member, Error *error) {
    char *end = NULL;
    const long width = strtol(text, &end, 10);
    const long height = ascii_lower(*end) == 'x' ? strtol(end + 1, &end, 10) : 0;
    if (*end || width < 1 || height < 1)
        return FAIL(error, "%s takes %s, not '%s'", spec->name, spec->value_name, text);
    if (width > (long)spec->low || height > (long)spec->low || width * height > (long)spec->high)
        return FAIL(error, "%s %s is past the limit of %.0f a side and %.0f in all", spec->name, text, spec->low,
                    spec->high);
    *(Size *)member = (Size){(int)width, (int)height};
    return true;
}

bool read_shape(const OptionSpec *spec, const char *text, void *member, Error *error) {
    char *end = NULL;
    double shape = strtod(text, &end);
    if (*end == ':' || *end == 'x')
        shape = strtod(end + 1, &end) / shape;
    store_real(spec, fmax(0, fmin(shape, 4)), member);
    return (!*end && shape >= 0.5 && shape <= 4) ||
           FAIL(error, "%s takes a cell's width and height, such as 1:2.2 or 9x20, not '%s'", spec->name, text);
}

bool read_rate(const OptionSpec *spec, const char *text, void *member, Error *error) {
    char *end = NULL;
    const double number = strtod(text, &end);
    const unsigned unit = ascii_lower(*end);
    const double factor = unit == 'k' ? 1e3 : unit == 'm' ? 1e6 : unit == 'g' ? 1e9 : 1;
    store_real(spec, number * factor / 8, member);
    return (end[factor > 1] == 0 && number * factor >= 9600 && number * factor <= 1e12) ||
           FAIL(error, "%s takes bits a second, from 9600 up, such as 900k or 2M, not '%s'", spec->name, text);
}

bool read_percent(const OptionSpec *spec, const char *text, void *member, Error *error) {
    char *end = NULL;
    const double share = strtod(text, &end) / 100;
    store_real(spec, fmax(0, fmin(share, spec->high)), member);
    return (end[*end == '%'] == 0 && share >= 0.01 && share <= POOL_MAX_THREADS) ||
           FAIL(error, "%s takes a percentage, from 1 up, not '%s'", spec->name, text);
}
