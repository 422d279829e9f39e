/* The names that a scene gives to its materials or definitions, in any letter case. A zeroed table is empty. */
#pragma once

#include "base/lookup.h"
#include "scene/reader.h"

typedef struct Name {
    Span text;
    TextLocation place; /* of its definition or, until then, of its first use */
    bool defined;
    uint32_t index; /* of the thing that it names */
} Name;

typedef struct Names {
    ARRAY_OF(Name) entries;
    Lookup numbers; /* of the entries */
} Names;

/* Finds the name, or adds it as undefined with `new_index`. The pointer lasts until the next call. NULL on failure. */
Name *names_intern(Names *names, Reader *reader, Span text, TextLocation place, uint32_t new_index);

/* Fails if it is defined already. `kind` is for messages. */
void names_define(Name *name, Reader *reader, TextLocation place, const char *kind);

/* Fails, with the nearest defined name, unless this one is defined. */
void names_require(const Names *names, const Name *name, Reader *reader, const char *kind);

void names_free(Names *names);
