/* How much room text takes on the screen. Its bytes do not tell: a Chinese character has three and fills two columns,
 * and an accent fills none. Nothing here cuts a character in two, or parts it from its accents. */
#pragma once

#include "base/text.h"

int text_columns(Span text);

/* As much of the text's start, or of its end, as fits in that many columns. */
Span text_start_within(const char *text, int columns);
Span text_end_within(const char *text, int columns);

/* The start of the text that goes on a line of that width, and at least one character of it. It breaks at a space where
 * it can. */
Span text_first_line(const char *text, int columns);
