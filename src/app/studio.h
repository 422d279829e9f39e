/* The scene in which a model file is shown by itself. */
#pragma once

#include "scene/scene.h"

/* Reads the model, scales it to a standard size, stands it on a floor, lights it and frames it. */
bool studio_load(const char *path, Pool *pool, Scene *scene_out, Error *error);
