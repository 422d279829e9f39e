/* Guesses which way up a model is meant to be, from its shape alone. */
#pragma once

#include "scene/scene_bounds.h"

/* A unit vector along one of the six half-axes. It is +Y unless the shape speaks against that, and if memory ran out.
 */
Vec3 upright_guess(const Scene *scene, const Contents *contents, const SceneBounds *bounds);
