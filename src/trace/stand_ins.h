/* Direct light needs lights that are points. In a scene that has only surfaces that glow, a few stand in for those. */
#pragma once

#include "trace/stage.h"

enum { MAX_STAND_INS = 6 };

/* Returns how many there are. Allocates nothing. */
size_t stand_ins_place(const Stage *stage, Light *lights_out);
