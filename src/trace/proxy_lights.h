/* Direct light and highlights need lights that are points or suns. These stand in for the surfaces that glow, and for
 * the peaks of the sky. Each function returns how many it placed, and allocates nothing. */
#pragma once

#include "trace/trace_scene.h"

enum { MAX_LAMP_PROXIES = 1024, MAX_SKY_PROXIES = 4 };

/* One for each lamp, which is the part of an object that has one material. Past the limit, some lamps stand for their
 * neighbours in the list too, so that no power is lost. */
size_t proxy_lights_for_lamps(const TraceScene *world, Light *lights_out);

size_t proxy_lights_for_sky(const TraceScene *world, Light *suns_out);
