/* Makes a scene's recipes into models, as a reader would. */
#pragma once

#include "import/builder.h"

bool recipe_make(Model *model, const Recipe *recipe);

/* One for each kind of recipe. */
bool blob_make(Model *model, const Recipe *recipe);
bool lathe_make(Model *model, const Recipe *recipe);
bool lettering_make(Model *model, const Recipe *recipe);
bool village_make(Model *model, const Recipe *recipe);
bool blossom_make(Model *model, const Recipe *recipe);

/* Fails if a mesh of so many triangles would take the scene past its limit on generated triangles. */
bool recipe_has_room(const Model *model, size_t triangles);
