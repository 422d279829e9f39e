#include "app/report.h"

#include <limits.h>
#include <stdio.h>

#include "base/text.h"

static void print_key(Report *report, const char *key) {
    if (report->json)
        printf("%s\"%s\": ", report->begun ? ", " : "{", key);
    else
        printf("%s%-18s", report->begun ? "\n" : "", key);
    report->begun = true;
}

void report_text(Report *report, const char *key, const char *text) {
    char safe[PATH_MAX];
    char escaped[2 * PATH_MAX]; /* it has no controls left, so at most each byte gains a backslash */
    text_sanitize(text, safe, sizeof safe);
    print_key(report, key);
    if (report->json)
        printf("\"%.*s\"", (int)json_escape(span_of(safe), escaped), escaped);
    else
        fputs(safe, stdout);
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
