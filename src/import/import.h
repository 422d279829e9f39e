/* Reads the files that a scene names. */
#pragma once

#include "scene/scene.h"

/* Picks the reader by the file's extension. On failure the mesh is left empty. */
bool import_mesh(const char *path, Pool *pool, Mesh *mesh_out, Error *error);

/* Fills in every mesh and image of a parsed scene that is still empty. Errors start with the place in the scene. */
bool import_scene_files(Scene *scene, Pool *pool, Error *error);
