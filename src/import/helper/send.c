#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "import/helper/helper.h"

static FILE *wire;

void send_open(void) {
    wire = fdopen(WIRE_FD, "w");
    if (!wire) {
        fputs(WIRE_HELPER " reads models for raytty, and is not for running by hand.\n", stderr);
        _exit(2);
    }
}

void send_bytes(const void *bytes, size_t size) {
    if (size > 0 && fwrite(bytes, size, 1, wire) != 1)
        _exit(1);
}

void send_record(WireKind kind, const void *record, size_t size) {
    send_bytes(&(uint32_t){kind}, sizeof(uint32_t));
    send_bytes(record, size);
}

void send_warning(const char *text) {
    WireText record = {""};
    snprintf(record.text, sizeof record.text, "%s", text);
    SEND(WIRE_WARNING, record);
}

void send_failure(const char *format, ...) {
    WireText record = {""};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(record.text, sizeof record.text, format, arguments);
    va_end(arguments);
    SEND(WIRE_FAILURE, record);
    fflush(wire);
    _exit(1);
}

void send_end(WireEnd end) {
    SEND(WIRE_END, end);
    _exit(fflush(wire) != 0);
}

void copy_name(const struct aiString *name, char *name_out, size_t capacity) {
    memcpy(name_out, name->data, min_size(name->length, capacity - 1));
}
