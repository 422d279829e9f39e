#include "ui/search_field.h"

#include <string.h>

#include "base/text.h"

bool search_field_take(SearchField *field, const Event *event) {
    const KeyCode key = event->kind == EVENT_KEY || event->kind == EVENT_PASTE ? event->key : PRESS_NONE;
    const size_t length = strlen(field->text);
    const bool is_letter = key >= ' ' && key < 0x7F;
    if (is_letter && length + 1 < sizeof field->text)
        memcpy(field->text + length, (char[]){(char)key, 0}, 2);
    if (key == PRESS_BACKSPACE && length > 0)
        field->text[length - 1] = 0;
    if (key == CONTROL_KEY('u'))
        field->text[0] = 0;
    return is_letter || key == PRESS_BACKSPACE || key == CONTROL_KEY('u');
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
