/* Keeps a walker out of walls. */
#pragma once

#include "trace/stage.h"

/* How far a level step gets without coming within `margin` of a surface ahead. It slides along what it meets. */
Vec3 step_past_obstacles(const Stage *stage, Vec3 from, Vec3 to, float margin);
