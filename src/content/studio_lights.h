/* The studio's sky and lamps, which are set for a subject of radius 1 at the origin that is seen from +Z. */
#pragma once

#include "scene/scene.h"

Sky studio_sky(void);
Light studio_key_light(void);
Light studio_fill_light(void);

/* If nothing in a scene gives light and it has no `sky` block, gives it these, sized to its objects and turned to its
 * camera. Call it once the scene's files are read. False if memory ran out. */
bool studio_light_if_dark(Scene *scene);
