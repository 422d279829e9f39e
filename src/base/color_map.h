/* Colours that stand for numbers. */
#pragma once

#include "base/color.h"

enum { COLOR_MAP_STEPS = 128 };

typedef enum ColorMapKind {
    COLOR_MAP_COOL, /* from violet through teal to yellow */
    COLOR_MAP_HEAT, /* from blue through red to yellow */
} ColorMapKind;

/* Equal steps of the number are equal steps in L*a*b*, and lightness rises all the way, so that the map shows no false
 * bands, and reads in order without colour too. */
typedef struct ColorMap {
    Rgb steps[COLOR_MAP_STEPS + 1];
} ColorMap;

void color_map_init(ColorMap *map, ColorMapKind kind);

/* Clamps to the range from 0 to 1. */
Rgb color_map_at(const ColorMap *map, float share);

/* For classes without an order. Those with numbers near each other differ most. */
Rgb color_of_category(uint32_t category);
