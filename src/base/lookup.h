/* A hash table from text to numbers. It does not copy its keys. A zeroed one is empty. */
#pragma once

#include "base/text.h"

#define LOOKUP_NONE UINT32_MAX

typedef struct LookupEntry {
    Span key;
    uint32_t value;
} LookupEntry;

typedef struct Lookup {
    bool ignores_case;
    LookupEntry *entries;
    size_t count, capacity;
} Lookup;

/* LOOKUP_NONE if the key is not there. */
uint32_t lookup_find(const Lookup *lookup, Span key);

/* A key that is there already keeps its value. False if memory ran out. */
bool lookup_add(Lookup *lookup, Span key, uint32_t value);

void lookup_free(Lookup *lookup);
