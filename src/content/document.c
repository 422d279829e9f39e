#include "content/document.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "content/builtin.h"
#include "content/studio_lights.h"
#include "import/image.h"
#include "scene/parse.h"
#include "scene/setup_text.h"
#include "trace/exposure.h"

const char *const LIGHT_MODE_NAMES[] = {"auto", "direct", "baked", "path", NULL};

DocumentKind document_kind_of(const char *name) {
    if (builtin_find(name))
        return DOCUMENT_BUILTIN;
    const bool is_scene =
        path_has_extension(name, ".scene") || path_has_extension(name, ".txt") || !strchr(path_name(name), '.');
    return is_scene ? DOCUMENT_SCENE_FILE : path_has_extension(name, ".hdr") ? DOCUMENT_PANORAMA : DOCUMENT_MODEL;
}

static bool fail_unknown(const char *name, Error *error) {
    Suggestion suggestion = {.typed = span_of(name)};
    for (const BuiltinScene *builtin = BUILTIN_SCENES; builtin->name; builtin++)
        suggestion_offer(&suggestion, span_of(builtin->name));
    return FAIL(error, "%s: no such file or built-in scene%s", name, suggestion_hint(&suggestion).text);
}

static bool watch_includes(Document *document) {
    Scene *scene = &document->scene;
    document->include_watches = ARENA_ARRAY(&scene->arena, Watch, scene->includes.count);
    for (size_t i = 0; document->include_watches && i < scene->includes.count; i++)
        document->include_watches[i] = watch_start(scene->includes.items[i]);
    return document->include_watches;
}

static bool read_text(Document *document, const char *text, ImportSettings settings, Error *error) {
    if (!setup_is_meant(text))
        return scene_parse(document->name, text, &document->scene, error) &&
               (watch_includes(document) || FAIL_MEMORY(error)) &&
               import_scene_files(&document->scene, settings, error);
    document->workbench = workbench_open(document->name, text, error);
    Error warning;
    if (document->workbench && workbench_loses_light(document->workbench, &warning))
        scene_warn(&document->scene, "%s", warning.message);
    return document->workbench;
}

static bool read_scene_file(Document *document, ImportSettings settings, Error *error) {
    const char *path = document->name;
    if (!strpbrk(path, "./") && access(path, F_OK) != 0)
        return fail_unknown(path, error);
    Arena scratch = {0};
    FileData text;
    const bool ok = file_read_text(path, SCENE_MAX_BYTES, &scratch, &text, error) &&
                    read_text(document, text.bytes, settings, error);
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

static bool read_document(Document *document, LoadRequest request, Error *error) {
    const char *name = document->name;
    Scene *scene = &document->scene;
    switch (document->kind) {
    case DOCUMENT_EMPTY: return scene_parse(name, "sky { color 0.012 0.015 0.025 }", scene, error);
    case DOCUMENT_PANORAMA: return read_panorama(name, scene, error);
    case DOCUMENT_MODEL:
        return studio_load(&document->studio, name, request.import, scene, error) &&
               studio_arrange(&document->studio, request.arrangement.up, request.arrangement.look, error);
    case DOCUMENT_BUILTIN: return read_text(document, builtin_find(name)->text, request.import, error);
    default: return read_scene_file(document, request.import, error);
    }
}

Document *document_load(LoadRequest request, Error *error) {
    Document *document = calloc(1, sizeof *document);
    if (!document) {
        error_format(error, "out of memory");
        return NULL;
    }
    document->name = request.name ? request.name : "";
    document->kind = request.name ? document_kind_of(request.name) : DOCUMENT_EMPTY;
    document->watch = watch_start(document->name);
    const bool may_be_dark = request.kernel && document->kind == DOCUMENT_SCENE_FILE;
    const bool is_read =
        read_document(document, request, error) &&
        (!may_be_dark || document->workbench || studio_light_if_dark(&document->scene) || FAIL_MEMORY(error));
    const bool is_traced = request.kernel && !document->workbench;
    if (!is_read || (is_traced && !trace_scene_init(&document->world, &document->scene, request.kernel,
                                                    request.import.pool, request.import.progress, error))) {
        document_free(document);
        return NULL;
    }
    if (is_traced)
        exposure_meter(&document->world);
    document_expose(document, request.stops);
    return document;
}

void document_expose(Document *document, float stops) {
    document->world.exposure *= exp2f(stops - document->stops);
    document->stops = stops;
}

void document_free(Document *document) {
    if (!document)
        return;
    light_store_free(document->store);
    workbench_free(document->workbench);
    trace_scene_free(&document->world);
    studio_free(&document->studio);
    scene_free(&document->scene);
    free(document);
}

bool document_rearrange(Document *document, Arrangement arrangement, Pool *pool, Error *error) {
    light_store_free(document->store);
    document->store = NULL;
    if (!studio_arrange(&document->studio, arrangement.up, arrangement.look, error) ||
        !trace_scene_refresh(&document->world, pool, error))
        return false;
    exposure_meter(&document->world);
    document->world.exposure *= exp2f(document->stops);
    return true;
}

/* A model that glows here and there is still lit by the studio, unless it has brought all its own light. */
LightMode document_light_mode(const Document *document, LightMode chosen) {
    if (document->workbench)
        return LIGHTING_DIRECT;
    if (chosen != LIGHTING_AUTO)
        return chosen;
    const bool in_studio = document->kind == DOCUMENT_MODEL && !document->scene.sky.bounce;
    return !in_studio && trace_scene_is_lit_by_surfaces(&document->world) ? LIGHTING_BAKED : LIGHTING_DIRECT;
}
