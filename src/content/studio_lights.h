/* The studio's sky and lamps, which are set for a subject of radius 1 at the origin that is seen from +Z. */
#pragma once

#include "content/studio.h"
#include "trace/trace_scene.h"

Sky studio_sky(void);
Light studio_key_light(void);
Light studio_fill_light(void);

/* Turns the lamps round the model as far as the camera has turned, so that whatever side is looked at is lit. Nothing
 * may be tracing the world. It does nothing for a studio that is zeroed. */
void studio_aim_lights(const Studio *studio, TraceScene *world, Pose pose);

/* If nothing in a scene gives light and it has no `sky` block, gives it these, sized to its objects and turned to its
 * camera. Call it once the scene's files are read. False if memory ran out. */
bool studio_light_if_dark(Scene *scene);
