#include "import/model.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/file.h"

const char *const UP_NAMES[] = {"auto", "y", "z", "x", "-y", "-z", "-x", NULL};

bool model_start(Model *model, const char *path, Scene *scene, Progress *progress, Error *error) {
    *model = (Model){.path = path,
                     .file = path,
                     .format = "",
                     .scene = scene,
                     .progress = progress,
                     .error = error,
                     .first_mesh = scene->meshes.count,
                     .first_material = scene->materials.count,
                     .first_warning = scene->warning_count,
                     .hints.stretch = {1, 1, 1},
                     .plain = MATERIAL_UNSET};
    return contents_add_group(&model->contents, (Group){.placement = affine_identity()}, error);
}

void model_free(Model *model) {
    contents_free(&model->contents);
    lookup_free(&model->images);
    ARRAY_FREE(model->clips);
    ARRAY_FREE(model->cameras);
}

bool model_open_stream(const Model *model, Stream *stream_out) {
    const bool ok = stream_open(stream_out, model->file, model->progress, model->error);
    stream_out->path = model->path;
    return ok;
}

bool contents_add_group(Contents *contents, Group group, Error *error) {
    if (contents->groups.count == SCENE_MAX_GROUPS)
        return FAIL(error, "more nodes, with instances written out, than the limit of %d", SCENE_MAX_GROUPS);
    return ARRAY_PUSH(contents->groups, group) || FAIL_MEMORY(error);
}

bool contents_add_object(Contents *contents, Object object, Error *error) {
    if (contents->objects.count == SCENE_MAX_OBJECTS)
        return FAIL(error, "more objects, with instances written out, than the limit of %d", SCENE_MAX_OBJECTS);
    return ARRAY_PUSH(contents->objects, object) || FAIL_MEMORY(error);
}

bool model_add_light(Model *model, Light light) {
    enum { MOST_LIGHTS = SCENE_MAX_LIGHTS / 2 };
    if (model->contents.lights.count < MOST_LIGHTS)
        return ARRAY_PUSH(model->contents.lights, light) || FAIL_MEMORY(model->error);
    model_warn(model, "only its first %d lights are used", MOST_LIGHTS);
    return true;
}

bool model_add_material(Model *model, Material material, uint32_t *index_out) {
    *index_out = (uint32_t)model->scene->materials.count;
    if (*index_out - model->first_material == SCENE_MAX_OBJECTS)
        return FAIL(model->error, "more materials than the limit of %d", SCENE_MAX_OBJECTS);
    return ARRAY_PUSH(model->scene->materials, material) || FAIL_MEMORY(model->error);
}

Material model_plain_material(void) {
    Material material = material_default();
    material.color = rgb(0.8F, 0.72F, 0.62F);
    material.specular = rgb_grey(0.12F);
    material.vertex_colors = VERTEX_COLORS_REPLACE;
    return material;
}

bool model_resolve_material(Model *model, uint32_t *material) {
    if (*material != MATERIAL_UNSET)
        return true;
    const bool ok = model->plain != MATERIAL_UNSET || model_add_material(model, model_plain_material(), &model->plain);
    *material = model->plain;
    return ok;
}

const char *model_keep_name(Model *model, Span name) {
    return name.length ? arena_string(&model->scene->arena, name.start, name.length) : NULL;
}

void model_warn(Model *model, const char *format, ...) {
    Error warning;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);
    scene_warn(model->scene, "%s: %s", path_name(model->path), warning.message);
}
