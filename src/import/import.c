#include "import/import.h"

#include <stdlib.h>

#include "import/capture/height_colors.h"
#include "import/image.h"
#include "import/maps.h"
#include "import/override_materials.h"
#include "import/recipes.h"
#include "import/repair.h"

static ModelReader *reader_for(const char *format) {
    static const struct {
        const char *extension;
        ModelReader *read;
    } READERS[] = {{".ply", ply_read},    {".stl", stl_read},         {".obj", obj_read},     {".off", off_read},
                   {".coff", off_read},   {".noff", off_read},        {".dae", collada_read}, {".3mf", threemf_read},
                   {".gltf", gltf_read},  {".glb", gltf_read},        {".vrm", gltf_read},    {".las", las_read},
                   {".laz", las_read},    {".pcd", pcd_read},         {".xyz", xyz_read},     {".xyzn", xyz_read},
                   {".xyzrgb", xyz_read}, {".pts", xyz_read},         {".csv", xyz_read},     {".tsv", xyz_read},
                   {".asc", xyz_read},    {".txt", xyz_read},         {".bin", kitti_read},   {".splat", splat_read},
                   {".spz", spz_read},    {INPUT_FOLDER, colmap_read}};
    for (size_t i = 0; i < COUNT_OF(READERS); i++)
        if (strcmp(format, READERS[i].extension) == 0)
            return READERS[i].read;
    return assimp_read;
}

bool import_has_reader(const char *format) {
    return reader_for(format) != assimp_read;
}

bool import_input(const InputFile *input, Scene *scene, ImportSettings settings, Model *model_out, Error *error) {
    if (!model_start(model_out, input->name, scene, settings.progress, error))
        return false;
    model_out->starts_no_helper = settings.starts_no_helper;
    model_out->read = settings.read;
    model_out->pool = settings.pool;
    model_out->file = input_file_path(input);
    model_out->format = input->format;
    const bool is_read = settings.maker.make ? settings.maker.make(model_out, settings.maker.context)
                                             : reader_for(input->format)(model_out);
    model_out->file = model_out->format = NULL;
    return is_read && model_repair(model_out, settings.island_share, settings.pool) &&
           ((height_colors_paint(model_out) && !scene->arena.failed) || FAIL_MEMORY(error));
}

bool import_model(const char *path, Scene *scene, ImportSettings settings, Model *model_out, Error *error) {
    InputFile input;
    *model_out = (Model){0};
    const bool ok = input_file_open(&input, path, import_has_reader, settings.progress, error) &&
                    import_input(&input, scene, settings, model_out, error);
    input_file_close(&input);
    return ok;
}

static bool place_objects(const Model *model, const Object *objects, uint32_t parent, Error *error) {
    Contents *contents = &model->scene->contents;
    const uint32_t first = (uint32_t)contents->groups.count;
    for (size_t i = 0; i < model->contents.groups.count; i++) {
        Group group = model->contents.groups.items[i];
        group.parent = i == 0 ? parent : first + group.parent;
        if (!contents_add_group(contents, group, error))
            return false;
    }
    for (size_t i = 0; i < model->contents.objects.count; i++) {
        Object object = objects[i];
        object.group += first;
        if (!contents_add_object(contents, object, error))
            return false;
    }
    return true;
}

bool import_place(const Model *model, uint32_t group, Error *error) {
    return place_objects(model, model->contents.objects.items, group, error);
}

static bool fail_at(TextLocation place, Error *error) {
    return FAIL(error, "%s:%u:%u: %s", place.path, place.line, place.column, error->message);
}

/* The model's objects as a `mesh` block has them. Copies of the block share them, unless their materials differ. */
typedef struct OverriddenObjects {
    const Object *objects;
    uint32_t material;
} OverriddenObjects;

static bool expand(Scene *scene, const Object *block, const Model *models, OverriddenObjects *overridden,
                   Arena *scratch, Error *error) {
    const ModelUse *use = &scene->model_uses.items[block->mesh];
    const Model *model = &models[use->file];
    TextLocation place = scene->model_sources.items[use->file].file.place;
    if (!overridden->objects || overridden->material != block->material)
        *overridden =
            (OverriddenObjects){override_materials(model, use, block->material, scratch, &place), block->material};
    return (overridden->objects && place_objects(model, overridden->objects, block->group, error)) ||
           fail_at(place, error);
}

static bool follow_recipe(const ModelSource *source, Scene *scene, ImportSettings settings, Model *model_out,
                          Error *error) {
    return model_start(model_out, source->file.path, scene, settings.progress, error) &&
           recipe_make(model_out, source->recipe) && model_repair(model_out, 0, settings.pool);
}

static bool read_models(Scene *scene, ImportSettings settings, Arena *scratch, Error *error) {
    Model *models = ARENA_ARRAY(scratch, Model, scene->model_sources.count);
    OverriddenObjects *overridden = ARENA_ARRAY(scratch, OverriddenObjects, scene->model_uses.count);
    if (scratch->failed)
        return FAIL_MEMORY(error);
    bool ok = true;
    for (size_t i = 0; ok && i < scene->model_sources.count; i++) {
        const ModelSource *source = &scene->model_sources.items[i];
        ok = (source->recipe ? follow_recipe(source, scene, settings, &models[i], error)
                             : import_model(source->file.path, scene, settings, &models[i], error)) ||
             fail_at(source->file.place, error);
    }
    Contents parsed = {.objects = scene->contents.objects};
    memset(&scene->contents.objects, 0, sizeof scene->contents.objects);
    for (size_t i = 0; ok && i < parsed.objects.count; i++) {
        const Object *object = &parsed.objects.items[i];
        ok = object->shape == SHAPE_MESH ? expand(scene, object, models, &overridden[object->mesh], scratch, error)
                                         : contents_add_object(&scene->contents, *object, error);
    }
    contents_free(&parsed);
    for (size_t i = 0; i < scene->model_sources.count; i++)
        model_free(&models[i]);
    return ok;
}

static bool read_image(Scene *scene, ImageFile *image, Error *error) {
    Pixels pixels;
    const bool ok =
        image_read(image->file.path, &pixels, error) && maps_have_room(scene, &pixels, error) &&
        (mipmap_build(pixels.rgba, pixels.width, pixels.height, &scene->arena, &image->mipmap) || FAIL_MEMORY(error)) &&
        (ARRAY_PUSH(scene->image_paths, image->file.path) || FAIL_MEMORY(error));
    free(pixels.rgba);
    return ok || fail_at(image->file.place, error);
}

bool import_scene_files(Scene *scene, ImportSettings settings, Error *error) {
    settings.read.is_preview = false;
    for (size_t i = 0; i < scene->images.count; i++)
        if (!read_image(scene, &scene->images.items[i], error))
            return false;
    Sky *sky = &scene->sky;
    if (sky->file.path && !image_read_radiance(sky->file.path, &scene->arena, &sky->panorama, error))
        return fail_at(sky->file.place, error);
    Arena scratch = {0};
    const bool ok = scene->model_sources.count == 0 || read_models(scene, settings, &scratch, error);
    arena_free(&scratch);
    return ok;
}
