/* Direct light and highlights need lights that are points or suns. A few stand in for the surfaces that glow, and for
 * the peaks of the sky. */
#pragma once

#include "trace/stage.h"

enum { MAX_LAMP_STAND_INS = 6, MAX_SKY_STAND_INS = 4, MAX_STAND_INS = MAX_LAMP_STAND_INS + MAX_SKY_STAND_INS };

/* Returns how many there are. Allocates nothing. */
size_t stand_ins_place(const Stage *stage, Light *lights_out);
