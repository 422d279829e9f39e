#include "scene/scene.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void contents_free(Contents *contents) {
    free(contents->groups.items);
    free(contents->objects.items);
    free(contents->lights.items);
    *contents = (Contents){0};
}

void scene_warn(Scene *scene, const char *format, ...) {
    Error warning;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < scene->warning_count; i++)
        if (strcmp(scene->warnings[i], warning.message) == 0)
            return;
    if (scene->warning_count == SCENE_MAX_WARNINGS) {
        scene->warnings[SCENE_MAX_WARNINGS - 1] = "there are more warnings than are kept";
        return;
    }
    const char *kept = arena_string(&scene->arena, warning.message, strlen(warning.message));
    scene->warnings[scene->warning_count++] = kept ? kept : "out of memory";
}

void scene_free(Scene *scene) {
    for (size_t i = 0; i < scene->meshes.count; i++)
        mesh_free(&scene->meshes.items[i]);
    free(scene->meshes.items);
    free(scene->model_sources.items);
    free(scene->model_uses.items);
    free(scene->images.items);
    free(scene->image_paths.items);
    free((void *)scene->includes.items);
    free(scene->materials.items);
    contents_free(&scene->contents);
    arena_free(&scene->arena);
    *scene = (Scene){0};
}
