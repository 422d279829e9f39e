#include "scene/names.h"

#include <stdlib.h>

Name *names_intern(Names *names, Reader *reader, Span text, TextLocation place, uint32_t new_index) {
    names->numbers.ignores_case = true;
    const uint32_t number = lookup_find(&names->numbers, text);
    if (number == LOOKUP_NONE && names->entries.count == SCENE_MAX_NAMES)
        reader_fail(reader, place, "more names than the limit of %d", SCENE_MAX_NAMES);
    if (reader->failed)
        return NULL;
    if (number != LOOKUP_NONE)
        return &names->entries.items[number];
    const bool is_added = ARRAY_PUSH(names->entries, (Name){text, place, false, new_index}) &&
                          lookup_add(&names->numbers, text, (uint32_t)names->entries.count - 1);
    return reader_has_memory(reader, is_added) ? &names->entries.items[names->entries.count - 1] : NULL;
}

void names_define(Name *name, Reader *reader, TextLocation place, const char *kind) {
    const TextLocation first = name->place;
    /* A file that is included twice says the same thing twice. */
    const bool is_repeat = first.path == place.path && first.line == place.line && first.column == place.column;
    if (name->defined && !is_repeat)
        reader_fail(reader, place, "expected a new name, but line %u%s%s has the %s '%.*s' already", first.line,
                    first.path == place.path ? "" : " of ", first.path == place.path ? "" : first.path, kind,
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
    reader_fail(reader, name->place, "expected a known %s, found '%.*s'%s", kind, SPAN_ARGS(name->text),
                suggestion.offered > 0 ? suggestion_hint(&suggestion).text : "; there is none yet");
}

void names_free(Names *names) {
    free(names->entries.items);
    lookup_free(&names->numbers);
}
