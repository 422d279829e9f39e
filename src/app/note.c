#include "app/note.h"

#include <stdio.h>

#include "base/error.h"
#include "base/text.h"

void print_note(const char *text) {
    char safe[sizeof(Error)];
    text_sanitize(text, safe, sizeof safe);
    fprintf(stderr, "raytty: %s\n", safe);
}

void print_warning(const char *text) {
    Error warning;
    error_format(&warning, "warning: %s", text);
    print_note(warning.message);
}
