/* A folder of the test program's own, and shell commands to run in it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/file.h"

/* For cmocka_run_group_tests: the first makes the folder and goes into it, and the second removes it. */
int scratch_enter(void **state);
int scratch_leave(void **state);

void write_text(const char *path, const char *text);

/* Lasts until scratch_leave. */
FileData read_all(const char *path);

bool have_program(const char *name);

typedef struct Outcome {
    int status;
    const char *out, *err;
} Outcome;

/* In the command, `raytty` is the program under test. */
Outcome shell(const char *format, ...) PRINTF_LIKE(1);

/* The number after "key": in some JSON. */
double json_number(const char *json, const char *key);

size_t count_of_text(const char *text, const char *part);
