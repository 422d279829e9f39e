#include "scene/scene.h"

#include <stdlib.h>

void contents_free(Contents *contents) {
    free(contents->groups.items);
    free(contents->objects.items);
    free(contents->lights.items);
    *contents = (Contents){0};
}

void scene_free(Scene *scene) {
    for (size_t i = 0; i < scene->meshes.count; i++)
        mesh_free(&scene->meshes.items[i].mesh);
    free(scene->meshes.items);
    free(scene->images.items);
    free(scene->materials.items);
    contents_free(&scene->contents);
    arena_free(&scene->arena);
    *scene = (Scene){0};
}
