/* Reads model files, and the files that a scene names. */
#pragma once

#include "base/pool.h"
#include "import/input_file.h"
#include "import/model.h"

/* Stands in for a reader, where a model is worked out and not read. */
typedef struct ModelMaker {
    bool (*make)(Model *model, void *context); /* NULL where the file is to be read */
    void *context;
} ModelMaker;

typedef struct ImportSettings {
    Pool *pool;
    Progress *progress;
    float island_share; /* see model_repair */
    bool starts_no_helper;
    ReadOptions read;
    ModelMaker maker;
} ImportSettings;

/* Whether the format, named by its extension, is read here and not left to Assimp. */
bool import_has_reader(const char *format);

/* Picks the reader by the input's format, and repairs what it gives. Free the model even if this fails. */
bool import_input(const InputFile *input, Scene *scene, ImportSettings settings, Model *model_out, Error *error);

/* The same, for an input that is not open yet. */
bool import_model(const char *path, Scene *scene, ImportSettings settings, Model *model_out, Error *error);

/* Copies the model's groups and objects into the scene, under that group. Its lights are left to the caller. */
bool import_place(const Model *model, uint32_t group, Error *error);

/* Puts the models in place of a parsed scene's `mesh` blocks, and reads its images. Errors give the place there. */
bool import_scene_files(Scene *scene, ImportSettings settings, Error *error);
