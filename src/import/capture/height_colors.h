/* A survey of nearly flat land shows nothing in one colour, however it is lit. */
#pragma once

#include "import/model.h"

/* Colours each of the model's clouds that has no colours by height, if the model knows which way is up. False if
 * memory ran out. */
bool height_colors_paint(Model *model);
