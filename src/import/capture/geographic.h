/* Clouds whose x and y are longitude and latitude, in degrees, and whose z is a height in metres. */
#pragma once

#include "import/model.h"

/* If the cloud is one, turns its positions into metres and tells the model to be shown so. Returns the map from the
 * cloud's positions to the file's own coordinates. */
Affine geographic_to_metres(Model *model, Mesh *mesh);
