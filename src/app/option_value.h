/* Reads what follows an option on the command line. */
#pragma once

#include "term/screen.h"

typedef enum OptionKind {
    TAKES_NOTHING,
    TAKES_PATH,
    TAKES_CHOICE, /* its index, as `whole` */
    TAKES_WHOLE,  /* from `low` to `high` */
    TAKES_NUMBER, /* likewise */
    TAKES_CELLS,
    TAKES_PIXELS,
    TAKES_SHAPE,   /* height over width, as `number` */
    TAKES_RATE,    /* bytes a second, as `number` */
    TAKES_PERCENT, /* a share, as `number` */
} OptionKind;

typedef struct OptionSpec {
    const char *name, *help;
    OptionKind kind;
    const char *value_name; /* for the help */
    double low, high;
    const char *const *choices; /* up to NULL */
} OptionSpec;

typedef struct OptionValue {
    long whole;
    double number;
    Size size;
    const char *path;
} OptionValue;

/* `text` is NULL if there is none. */
bool option_read_value(const OptionSpec *spec, const char *text, OptionValue *value_out, Error *error);

/* As "one|two|three". */
void option_join_choices(const OptionSpec *spec, char *text_out, size_t capacity);
