/* The files in scenes/, compiled in by embed-scenes.sh. */
#pragma once

#include <string.h>

#include "base/text.h"

typedef struct BuiltinScene {
    const char *name;
    const char *text;
} BuiltinScene;

/* Ends with an entry that has no name. The first is the default. */
extern const BuiltinScene BUILTIN_SCENES[];

/* NULL if there is none of that name. */
static inline const BuiltinScene *builtin_find(const char *name) {
    for (const BuiltinScene *builtin = BUILTIN_SCENES; builtin->name; builtin++)
        if (strcmp(name, builtin->name) == 0)
            return builtin;
    return NULL;
}

/* The comment on its first line. */
static inline Span builtin_description(const BuiltinScene *builtin) {
    const char *start = builtin->text + strspn(builtin->text, "# ");
    return (Span){start, strcspn(start, "\n")};
}
