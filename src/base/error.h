/* The cause of a failure, for the user. It is made safe as text before it is shown. */
#pragma once

#include <stdbool.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

typedef struct Error {
    char message[1024];
} Error;

/* The arguments may include the error's present message. */
void error_format(Error *error, const char *format, ...) PRINTF_LIKE(2);

/* For `return FAIL(...)`. A macro, so that static analysis sees that it is false. */
#define FAIL(error, ...) (error_format(error, __VA_ARGS__), false)
#define FAIL_MEMORY(error) (error_out_of_memory(error), false)

/* It names the limit that was met. */
void error_out_of_memory(Error *error);
