/* What is in the viewer's way. */
#pragma once

#include "trace/trace_scene.h"

/* How far a level step gets without coming within `margin` of a surface ahead. It slides along what it meets. */
Vec3 step_past_obstacles(const TraceScene *world, Vec3 from, Vec3 to, float margin);

/* The first surface that is there from this side. A miss is at RAY_T_MAX. */
Hit nearest_visible_hit(const TraceScene *world, Ray ray);
