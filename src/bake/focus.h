/* Finds where a scene's detail is, without asking the camera: among its small things, and not on a vast ground. */
#pragma once

#include "trace/instance_bounds.h"
#include "trace/patch.h"

/* False if memory ran out. */
bool focus_find(const TraceScene *world, Focus *focus_out);
