/* What is in the viewer's way. */
#pragma once

#include "trace/trace_scene.h"

/* How far a level step gets without coming within `margin` of a surface ahead. It slides along what it meets. */
Vec3 step_past_obstacles(const TraceScene *world, Vec3 from, Vec3 to, float margin);

/* To the first surface that is there from this side; RAY_T_MAX if there is none. */
float distance_to_visible(const TraceScene *world, Ray ray);
