#include "ui/search_field.h"

#include <string.h>

#include "base/text.h"

bool search_field_take(SearchField *field, const Event *event) {
    const KeyCode key = event->kind == EVENT_KEY ? event->key : PRESS_NONE;
    const uint32_t character = event_character(event);
    size_t length = strlen(field->text);
    if (character && length + utf8_length(character) < sizeof field->text)
        length += utf8_write(character, field->text + length);
    while (key == PRESS_BACKSPACE && length > 0 && utf8_is_continuation(field->text[--length]))
        continue;
    field->text[key == CONTROL_KEY('u') ? 0 : length] = 0;
    return character || key == PRESS_BACKSPACE || key == CONTROL_KEY('u');
}

static bool holds(const char *text, Span word) {
    for (size_t left = strlen(text); left >= word.length; left--)
        if (span_equal((Span){text++, word.length}, word))
            return true;
    return false;
}

bool search_field_matches(const SearchField *field, const char *text) {
    for (const char *word = field->text; *(word += strspn(word, " *")); word += strcspn(word, " *"))
        if (!holds(text, (Span){word, strcspn(word, " *")}))
            return false;
    return true;
}
