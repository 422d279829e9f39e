#include "cli/report.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>

#include "base/decimal.h"
#include "base/text.h"

enum { KEY_WIDTH = 18 };

static void print_key(Report *report, const char *key) {
    if (report->json)
        printf("%s\"%s\": ", report->begun ? ", " : "{", key);
    else
        printf("%s%-*s", report->begun ? "\n" : "", KEY_WIDTH, key);
    report->begun = true;
}

static void print_text(const Report *report, const char *text) {
    char safe[PATH_MAX];
    char escaped[2 * PATH_MAX]; /* it has no controls left, so at most each byte gains a backslash */
    text_sanitize(text, safe, sizeof safe);
    if (report->json)
        printf("\"%.*s\"", (int)json_escape(span_of(safe), escaped), escaped);
    else
        fputs(safe, stdout);
}

void report_text(Report *report, const char *key, const char *text) {
    print_key(report, key);
    print_text(report, text);
}

void report_list(Report *report, const char *key, const char *const *texts, size_t count) {
    print_key(report, key);
    fputs(report->json ? "[" : count == 0 ? "none" : "", stdout);
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            printf("%s%*s", report->json ? ", " : "\n", report->json ? 0 : KEY_WIDTH, "");
        print_text(report, texts[i]);
    }
    fputs(report->json ? "]" : "", stdout);
}

static void print_point(const Report *report, const double point[3], double size) {
    const double resolution = size > 0 && isfinite(size) ? 1e-5 * size : 1e-6;
    printf(report->json ? "[%s, %s, %s]" : "%s %s %s", decimal_of(point[0], resolution).text,
           decimal_of(point[1], resolution).text, decimal_of(point[2], resolution).text);
}

void report_point(Report *report, const char *key, const double point[3], double size) {
    print_key(report, key);
    print_point(report, point, size);
}

void report_points(Report *report, const char *key, const double *points, size_t count, double size) {
    print_key(report, key);
    fputs(report->json ? "[" : "", stdout);
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            printf("%s%*s", report->json ? ", " : "\n", report->json ? 0 : KEY_WIDTH, "");
        print_point(report, points + 3 * i, size);
    }
    fputs(report->json ? "]" : "", stdout);
}

void report_measure(Report *report, const char *key, double number, double resolution) {
    print_key(report, key);
    fputs(isfinite(number) ? decimal_of(number, resolution).text : report->json ? "null" : "none", stdout);
}

void report_numbers(Report *report, const char *key, const double *numbers, size_t count) {
    print_key(report, key);
    fputs(report->json ? "[" : count == 0 ? "none" : "", stdout);
    for (size_t i = 0; i < count; i++)
        printf(isfinite(numbers[i]) ? "%s%.6g" : "%snull", i == 0 ? "" : report->json ? ", " : " ", numbers[i]);
    fputs(report->json ? "]" : "", stdout);
}

void report_number(Report *report, const char *key, double number, int decimals) {
    print_key(report, key);
    printf("%.*f", decimals, number);
}

void report_flag(Report *report, const char *key, bool flag) {
    print_key(report, key);
    fputs(report->json ? (flag ? "true" : "false") : flag ? "yes" : "no", stdout);
}

void report_end(const Report *report) {
    puts(report->json ? "}" : "");
}
