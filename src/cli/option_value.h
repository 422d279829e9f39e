/* Reads what follows an option on the command line into its member of Options. */
#pragma once

#include <stddef.h>

#include "base/error.h"

typedef struct OptionSpec OptionSpec;

typedef bool OptionReader(const OptionSpec *spec, const char *text, void *member, Error *error);

/* A heading of --help. */
typedef struct OptionGroup {
    const char *title;
    const char *commands; /* whose own help lists its options, each between spaces */
} OptionGroup;

struct OptionSpec {
    const char *name, *help;
    size_t offset, size;    /* of the member */
    OptionReader *read;     /* NULL for a flag, which takes no value and sets a bool */
    const char *value_name; /* for the help */
    double low, high;
    const char *const *choices;      /* up to NULL */
    const OptionGroup *starts_group; /* NULL if it is in the same one as the option before */
    const char *commands;            /* in place of its group's, if it matters to fewer */
};

OptionReader read_path;       /* const char * */
OptionReader read_name;       /* const char *, which is no file */
OptionReader read_choice;     /* an enum: `low` and the index of the choice */
OptionReader read_whole;      /* int or long, from `low` to `high` */
OptionReader read_number;     /* float or double, likewise */
OptionReader read_size;       /* Size, at most `low` a side and `high` in all */
OptionReader read_shape;      /* float: height over width */
OptionReader read_background; /* Background */
OptionReader read_rate;       /* double: bytes a second */
OptionReader read_percent;    /* float or double: a share, cut down to `high` */
OptionReader read_intrinsics; /* Intrinsics */

/* As "one|two|three". */
void option_join_choices(const OptionSpec *spec, char *text_out, size_t capacity);
