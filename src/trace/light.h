/* One light, for code that goes ray by ray. */
#pragma once

#include "scene/scene.h"

/* Its colour as it leaves in a direction, which a spot dims toward its edge. */
Rgb light_toward(const Light *light, Vec3 direction);
