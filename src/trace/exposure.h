/* Automatic exposure, for scenes that are lit by surfaces or by a panorama, whose brightness comes in any unit. It is
 * measured once, by paths from the camera's first view at time 0. So it never pumps, and suits every kind of light. */
#pragma once

#include "trace/trace_scene.h"

/* Sets the scene's exposure and, if its sky asks for `bounce`, adds the ambient light that direct light lacks. */
void exposure_meter(TraceScene *world);
