/* Reads the scene format of raytty-scene(5). */
#pragma once

#include "scene/scene.h"

/* `text` ends in a NUL. `path` is for messages, and says where the scene's files are; those that it includes are
 * read, and the others only named. On failure the error starts with path:line:column, and the scene is left empty. */
bool scene_parse(const char *path, const char *text, Scene *scene_out, Error *error);
