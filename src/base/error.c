#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/system.h"

void error_format(Error *error, const char *format, ...) {
    Error formatted;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(formatted.message, sizeof formatted.message, format, arguments);
    va_end(arguments);
    *error = formatted;
}

void error_out_of_memory(Error *error) {
    const MemoryLimit limit = system_memory_limit();
    error_format(error, "out of memory: %s %.0f MB", limit.cause, (double)limit.bytes / 1e6);
}
