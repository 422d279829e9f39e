/* Readers for the options that ask questions of a model. */
#pragma once

#include "base/vec.h"
#include "cli/option_value.h"

/* Places in the picture, from 0 to 1 across it and down it. */
typedef struct PickPlaces {
    Vec2 places[2];
    int count;
} PickPlaces;

OptionReader read_view;     /* Viewpoint */
OptionReader read_camera;   /* Viewpoint */
OptionReader read_section;  /* Section */
OptionReader read_pattern;  /* PartPatterns, to which it adds one */
OptionReader read_coloring; /* ColoringName */
OptionReader read_pick;     /* PickPlaces, to which it adds one */
