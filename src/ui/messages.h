/* What the live view has to tell the user. A zeroed one has nothing to say. */
#pragma once

#include "base/error.h"

typedef struct Messages {
    Error latest; /* shown for a few seconds */
    bool is_error;
    double until_s;
    Error standing;     /* why the file on disk is not the document on the screen; shown until it is */
    Error at_exit;      /* for the shell, once the screen has gone */
    Error failure;      /* likewise, and it makes the exit status 1 */
    Error command_line; /* for the shell too, as it is */
} Messages;

void say(Messages *messages, const char *format, ...) PRINTF_LIKE(2);
void say_error(Messages *messages, const char *format, ...) PRINTF_LIKE(2);

/* Adds to `at_exit`. */
void say_at_exit(Messages *messages, const char *text);

/* For a file that was being written. The view goes on without it. */
void say_output_lost(Messages *messages, const Error *cause);
