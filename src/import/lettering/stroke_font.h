/* The built-in letters: printable ASCII, drawn with a round pen. */
#pragma once

#include "import/lettering/outline.h"

bool stroke_font_has(uint32_t code);

/* Adds a letter's outline, with capitals 1 high and strokes `weight` wide. Returns how far the next letter is. */
float stroke_font_draw(uint32_t code, float weight, Outline *outline);
