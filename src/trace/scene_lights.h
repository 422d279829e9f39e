/* Keeps a scene's lights where their groups have put them. */
#pragma once

#include "trace/trace_scene.h"

/* Once the emitters and the sky are known. False if memory ran out. */
bool scene_lights_init(TraceScene *world);

/* Follows what has moved. Allocates nothing. */
void scene_lights_pose(TraceScene *world);

/* Whether surfaces that glow, or a panorama, give more of the light than suns and points do. */
bool scene_is_lit_by_surfaces(const TraceScene *world);
