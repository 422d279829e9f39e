/* Automatic exposure, for scenes that are lit by surfaces or by a panorama, whose brightness comes in any unit. It is
 * measured once, from the camera's first view at time 0, so it never pumps. */
#pragma once

#include "trace/stage.h"

/* Sets the stage's exposure, and adds the ambient light that its sky's `bounce` asks for. */
void exposure_meter(Stage *stage);
