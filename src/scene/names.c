#include "scene/names.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/random.h"

enum { SLOT_COUNT = 1 << 18 };
_Static_assert(SLOT_COUNT > 2 * SCENE_MAX_NAMES, "the table stays under half full");

static uint32_t *find_slot(const Names *names, Span text) {
    uint32_t hash = 0;
    for (size_t i = 0; i < text.length; i++)
        hash = hash_mix(hash + (uint32_t)tolower((unsigned char)text.start[i]));
    for (;; hash++) {
        uint32_t *slot = &names->slots[hash % SLOT_COUNT];
        if (!*slot || span_equal(names->entries.items[*slot - 1].text, text))
            return slot;
    }
}

Name *names_intern(Names *names, Reader *reader, Span text, Place place, uint32_t new_index) {
    if (!names->slots)
        names->slots = calloc(SLOT_COUNT, sizeof *names->slots);
    if (!reader_has_memory(reader, names->slots) || reader->failed)
        return NULL;
    uint32_t *slot = find_slot(names, text);
    if (!*slot) {
        if (names->entries.count == SCENE_MAX_NAMES)
            reader_fail(reader, place, "more names than the limit of %d", SCENE_MAX_NAMES);
        if (reader->failed ||
            !reader_has_memory(reader, ARRAY_PUSH(names->entries, (Name){text, place, false, new_index})))
            return NULL;
        *slot = (uint32_t)names->entries.count;
    }
    return &names->entries.items[*slot - 1];
}

void names_define(Name *name, Reader *reader, Place place, const char *kind) {
    if (name->defined)
        reader_fail(reader, place, "expected a new name, but line %u has the %s '%.*s' already", name->place.line, kind,
                    SPAN_ARGS(name->text));
    name->defined = true;
    name->place = place;
}

void names_require(const Names *names, const Name *name, Reader *reader, const char *kind) {
    if (name->defined || reader->failed)
        return;
    Suggestion suggestion = {.typed = name->text};
    for (size_t i = 0; i < names->entries.count; i++)
        if (names->entries.items[i].defined)
            suggestion_offer(&suggestion, names->entries.items[i].text);
    if (suggestion.nearest.start)
        reader_fail(reader, name->place, "expected a known %s, found '%.*s'; did you mean '%.*s'?", kind,
                    SPAN_ARGS(name->text), SPAN_ARGS(suggestion.nearest));
    else
        reader_fail(reader, name->place, "expected a known %s, found '%.*s'; there is none yet", kind,
                    SPAN_ARGS(name->text));
}

void names_free(Names *names) {
    free(names->entries.items);
    free(names->slots);
}
