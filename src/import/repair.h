/* Makes the meshes of a model fit to trace, however they came. */
#pragma once

#include "base/pool.h"
#include "import/model.h"

/* Also drops each island of a mesh whose area is under that share of its largest island's. Fails if nothing is left. */
bool model_repair(Model *model, float island_share, Pool *pool);
