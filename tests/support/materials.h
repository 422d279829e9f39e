/* Materials that between them have every lobe of the BSDF. */
#pragma once

#include "scene/material.h"

enum { SAMPLE_MATERIAL_COUNT = 18 };

/* Each has a name. With a white `color`, those without layers absorb nothing. */
Material sample_material(size_t index, Rgb color);
