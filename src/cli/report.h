/* Named values on standard output, as lines for people or as one JSON object. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Start it as {json}. */
typedef struct Report {
    bool json;
    bool begun;
} Report;

void report_text(Report *report, const char *key, const char *text);
void report_number(Report *report, const char *key, double number, int decimals);
void report_flag(Report *report, const char *key, bool flag);
void report_list(Report *report, const char *key, const char *const *texts, size_t count);

/* One that is not a number is null. */
void report_numbers(Report *report, const char *key, const double *numbers, size_t count);

/* With digits down to `resolution`. One that is not a number is null. */
void report_measure(Report *report, const char *key, double number, double resolution);

/* With digits down to a millionth of `size`. */
void report_point(Report *report, const char *key, const double point[3], double size);
void report_points(Report *report, const char *key, const double *points, size_t count, double size);

void report_end(const Report *report);
