/* Makes a scene's recipes into models, as a reader would. */
#pragma once

#include "import/model.h"

bool blob_make(Model *model, const Recipe *recipe);
bool lathe_make(Model *model, const Recipe *recipe);
