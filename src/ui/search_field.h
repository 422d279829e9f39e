/* A line in which the user types words to look for. A zeroed one is empty. */
#pragma once

#include "term/input.h"

typedef struct SearchField {
    char text[96];
} SearchField;

/* Takes letters, pasted text, Backspace and Ctrl-U. False if the event is none of those. */
bool search_field_take(SearchField *field, const Event *event);

/* Whether each of its words is somewhere in the text, in any letter case. A star parts words as a space does. */
bool search_field_matches(const SearchField *field, const char *text);
