#include "ui/messages.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/clock.h"

static const double MESSAGE_S = 2;
static const double ERROR_S = 6;

static void __attribute__((format(printf, 3, 0)))
show(Messages *messages, bool is_error, const char *format, va_list arguments) {
    vsnprintf(messages->latest.message, sizeof messages->latest.message, format, arguments);
    messages->is_error = is_error;
    messages->until_s = clock_now_s() + (is_error ? ERROR_S : MESSAGE_S);
}

void say(Messages *messages, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    show(messages, false, format, arguments);
    va_end(arguments);
}

void say_error(Messages *messages, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    show(messages, true, format, arguments);
    va_end(arguments);
}

void say_at_exit(Messages *messages, const char *text) {
    error_format(&messages->at_exit, "%s%s%s", messages->at_exit.message, *messages->at_exit.message ? "; " : "", text);
}

void say_output_lost(Messages *messages, const Error *cause) {
    error_format(&messages->failure, "stopped writing %s", cause->message);
    say_error(messages, "%s", messages->failure.message);
}
