#include "app/subject.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/builtin.h"
#include "app/note.h"
#include "base/file.h"
#include "base/text.h"
#include "import/image.h"
#include "scene/parse.h"
#include "scene/setup_text.h"
#include "trace/exposure.h"

SubjectKind subject_kind_of(const char *name) {
    if (builtin_find(name))
        return SUBJECT_BUILTIN;
    const bool is_scene =
        path_has_extension(name, ".scene") || path_has_extension(name, ".txt") || !strchr(path_name(name), '.');
    return is_scene ? SUBJECT_SCENE_FILE : path_has_extension(name, ".hdr") ? SUBJECT_PANORAMA : SUBJECT_MODEL;
}

static bool fail_unknown(const char *name, Error *error) {
    Suggestion suggestion = {.typed = span_of(name)};
    for (const BuiltinScene *builtin = BUILTIN_SCENES; builtin->name; builtin++)
        suggestion_offer(&suggestion, span_of(builtin->name));
    return FAIL(error, "%s: no such file or built-in scene; did you mean '%.*s'?", name, SPAN_ARGS(suggestion.nearest));
}

static bool read_text(Subject *subject, const char *text, ImportSettings settings, Error *error) {
    if (!setup_is_meant(text))
        return scene_parse(subject->name, text, &subject->scene, error) &&
               import_scene_files(&subject->scene, settings, error);
    subject->workbench = workbench_open(subject->name, text, error);
    return subject->workbench && scene_parse(subject->name, "sky {}", &subject->scene, error);
}

static bool read_scene_file(Subject *subject, ImportSettings settings, Error *error) {
    const char *path = subject->name;
    if (!strpbrk(path, "./") && access(path, F_OK) != 0)
        return fail_unknown(path, error);
    Arena scratch = {0};
    FileData text;
    const bool ok = file_read_text(path, SCENE_MAX_BYTES, &scratch, &text, error) &&
                    read_text(subject, text.bytes, settings, error);
    arena_free(&scratch);
    return ok;
}

/* Three balls show what a panorama does to clay, a mirror and glass. */
static bool read_panorama(const char *path, Scene *scene, Error *error) {
    static const char TEXT[] =
        "camera { position 0 0.5 6  look_at 0 0 0  fov 50  orbit }"
        "material clay { color 0.7 }  material mirror { color 0  reflect 0.9 }  material glass { glass 1.5 }"
        "sphere { center -2.1 0 0  radius 0.95  material clay }"
        "sphere { center 0 0 0  radius 0.95  material mirror }"
        "sphere { center 2.1 0 0  radius 0.95  material glass }";
    if (!scene_parse(path, TEXT, scene, error))
        return false;
    scene->sky = (Sky){.zenith = rgb_grey(1), .file.path = path};
    return image_read_radiance(path, &scene->arena, &scene->sky.panorama, error);
}

static bool read_subject(Subject *subject, Request request, Error *error) {
    const char *name = subject->name;
    Scene *scene = &subject->scene;
    switch (subject->kind) {
    case SUBJECT_EMPTY: return scene_parse(name, "sky { color 0.012 0.015 0.025 }", scene, error);
    case SUBJECT_PANORAMA: return read_panorama(name, scene, error);
    case SUBJECT_MODEL:
        return studio_load(&subject->studio, name, request.import, scene, error) &&
               studio_arrange(&subject->studio, request.up, request.look, error);
    case SUBJECT_BUILTIN: return read_text(subject, builtin_find(name)->text, request.import, error);
    default: return read_scene_file(subject, request.import, error);
    }
}

Subject *subject_load(Request request, Error *error) {
    Subject *subject = calloc(1, sizeof *subject);
    if (!subject) {
        error_format(error, "out of memory");
        return NULL;
    }
    subject->name = request.name ? request.name : "";
    subject->kind = request.name ? subject_kind_of(request.name) : SUBJECT_EMPTY;
    if (!read_subject(subject, request, error) ||
        (request.kernel && !stage_init(&subject->stage, &subject->scene, request.kernel, request.import.pool,
                                       request.import.progress, error))) {
        subject_free(subject);
        return NULL;
    }
    if (request.kernel)
        exposure_meter(&subject->stage);
    subject_expose(subject, request.stops);
    return subject;
}

void subject_expose(Subject *subject, float stops) {
    subject->stage.exposure *= exp2f(stops - subject->stops);
    subject->stops = stops;
}

void subject_free(Subject *subject) {
    if (!subject)
        return;
    light_store_free(subject->store);
    workbench_free(subject->workbench);
    stage_free(&subject->stage);
    studio_free(&subject->studio);
    scene_free(&subject->scene);
    free(subject);
}

bool subject_rearrange(Subject *subject, UpAxis up, Look look, Pool *pool, Error *error) {
    light_store_free(subject->store);
    subject->store = NULL;
    if (!studio_arrange(&subject->studio, up, look, error) || !stage_refresh(&subject->stage, pool, error))
        return false;
    exposure_meter(&subject->stage);
    subject->stage.exposure *= exp2f(subject->stops);
    return true;
}

void subject_print_warnings(const Subject *subject) {
    for (size_t i = 0; i < subject->scene.warning_count; i++)
        print_warning(subject->scene.warnings[i]);
}
