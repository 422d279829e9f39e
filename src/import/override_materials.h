/* Gives a model, or parts of it, the materials that a scene asks for. */
#pragma once

#include "import/model.h"

/* A copy of the model's objects in `scratch`, with `material` on all of them unless it is MATERIAL_UNSET, and then each
 * change in turn. NULL on failure, with the model's error set, and `place_out` too if a change is to blame. */
const Object *override_materials(const Model *model, const ModelUse *use, uint32_t material, Arena *scratch,
                                 TextLocation *place_out);
