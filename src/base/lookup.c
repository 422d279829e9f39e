#include "base/lookup.h"

#include <stdlib.h>

#include "base/random.h"

static bool keys_match(const Lookup *lookup, Span a, Span b) {
    return span_equal(a, b) && (lookup->ignores_case || memcmp(a.start, b.start, a.length) == 0);
}

/* The key's entry, or the free one where it belongs. */
static LookupEntry *entry_for(const Lookup *lookup, Span key) {
    uint32_t hash = 0;
    for (size_t i = 0; i < key.length; i++)
        hash = hash_mix(hash + ascii_lower(key.start[i]));
    for (;; hash++) {
        LookupEntry *entry = &lookup->entries[hash & (lookup->capacity - 1)];
        if (!entry->key.start || keys_match(lookup, entry->key, key))
            return entry;
    }
}

uint32_t lookup_find(const Lookup *lookup, Span key) {
    const LookupEntry *entry = lookup->count ? entry_for(lookup, key) : NULL;
    return entry && entry->key.start ? entry->value : LOOKUP_NONE;
}

static bool grow(Lookup *lookup) {
    LookupEntry *entries = calloc(max_size(16, lookup->capacity * 2), sizeof *entries);
    if (!entries)
        return false;
    const Lookup old = *lookup;
    lookup->entries = entries;
    lookup->capacity = max_size(16, old.capacity * 2);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key.start)
            *entry_for(lookup, old.entries[i].key) = old.entries[i];
    free(old.entries);
    return true;
}

bool lookup_add(Lookup *lookup, Span key, uint32_t value) {
    if (lookup->count * 2 >= lookup->capacity && !grow(lookup))
        return false;
    LookupEntry *entry = entry_for(lookup, key);
    if (!entry->key.start) {
        *entry = (LookupEntry){key, value};
        lookup->count++;
    }
    return true;
}

void lookup_free(Lookup *lookup) {
    free(lookup->entries);
    *lookup = (Lookup){.ignores_case = lookup->ignores_case};
}
