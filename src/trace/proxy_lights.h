/* Direct light and highlights need lights that are points or suns. A few stand in for the surfaces that glow, and for
 * the peaks of the sky. */
#pragma once

#include "trace/trace_scene.h"

enum { MAX_EMITTER_PROXIES = 6, MAX_SKY_PROXIES = 4, MAX_PROXY_LIGHTS = MAX_EMITTER_PROXIES + MAX_SKY_PROXIES };

/* Returns how many there are. Allocates nothing. */
size_t proxy_lights_place(const TraceScene *world, Light *lights_out);
