#include "content/document.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "content/builtin.h"
#include "content/document_inspection.h"
#include "content/studio_camera.h"
#include "content/studio_lights.h"
#include "import/image.h"
#include "scene/parse.h"
#include "scene/setup_text.h"
#include "trace/exposure.h"
#include "trace/scene_lights.h"

const char *const LIGHT_MODE_NAMES[] = {"auto", "direct", "baked", "path", NULL};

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

static bool read_scene_file(Document *document, const char *path, ImportSettings settings, Error *error) {
    Arena scratch = {0};
    FileData text;
    const bool ok = file_read_text(path, SCENE_MAX_BYTES, &scratch, &text, error) &&
                    read_text(document, text.bytes, settings, error);
    arena_free(&scratch);
    return ok;
}

/* Three balls show what a panorama does to clay, a mirror and glass. */
static bool read_panorama(const InputFile *input, Scene *scene, Error *error) {
    static const char TEXT[] =
        "camera { position 0 0.5 6  look_at 0 0 0  fov 50  orbit }"
        "material clay { color 0.7 }  material mirror { color 0  reflect 0.9 }  material glass { glass 1.5 }"
        "sphere { center -2.1 0 0  radius 0.95  material clay }"
        "sphere { center 0 0 0  radius 0.95  material mirror }"
        "sphere { center 2.1 0 0  radius 0.95  material glass }";
    if (!scene_parse(input->name, TEXT, scene, error))
        return false;
    scene->sky = (Sky){.zenith = rgb_grey(1), .file.path = input->name};
    return image_read_radiance(input_file_path(input), &scene->arena, &scene->sky.panorama, error);
}

static bool read_model(Document *document, const InputFile *input, const LoadRequest *request, Error *error) {
    ImportSettings settings = request->import;
    FusedSource frames = {request->fuse, NULL, settings.pool};
    settings.read.field = request->arrangement.inspection.color_by.text;
    if (!settings.maker.make && fuse_is_capture(input->name))
        settings.maker = fused_model_maker(&frames);
    if (!studio_load(&document->studio, input, settings, &document->scene, error))
        return false;
    studio_keep_frame(&document->studio, &request->frame);
    document->studio.hides_floor = request->hides_floor;
    return true;
}

static bool read_input(Document *document, const InputFile *input, const LoadRequest *request, Error *error) {
    const char *name = document->name;
    Scene *scene = &document->scene;
    switch (document->kind) {
    case DOCUMENT_FOLDER:
    case DOCUMENT_EMPTY:
        return (request->is_live || !request->name ||
                FAIL(error, "%s: is a directory, which only the live view can browse", name)) &&
               scene_parse(name, "sky { color 0.012 0.015 0.025 }", scene, error);
    case DOCUMENT_PANORAMA: return read_panorama(input, scene, error);
    case DOCUMENT_MODEL: return read_model(document, input, request, error);
    case DOCUMENT_BUILTIN: return read_text(document, builtin_find(name)->text, request->import, error);
    default:
        return read_scene_file(document, input_file_path(input), request->import, error) &&
               (!request->kernel || document->workbench || studio_light_if_dark(scene) || FAIL_MEMORY(error));
    }
}

/* What is asked of a model is dropped from the request if there is none. */
static Document *read_document(LoadRequest *request, Error *error) {
    Document *document = calloc(1, sizeof *document);
    if (!document) {
        error_out_of_memory(error);
        return NULL;
    }
    document->name = request->name ? request->name : "";
    document->watch = watch_start(document->name);
    InputFile input;
    const bool is_read = document_open_input(request->name, request->import.progress, &input, &document->kind, error) &&
                         read_input(document, &input, request, error);
    input_file_close(&input);
    if (document->kind == DOCUMENT_FOLDER || document->kind == DOCUMENT_EMPTY)
        load_request_drop_inspection(request);
    if (is_read && document_begin_inspection(document, request, error))
        return document;
    document_free(document);
    return NULL;
}

/* With a kernel it makes the world, and without one it refreshes any that there is. */
static bool arrange(Document *document, Arrangement arrangement, const Kernel *kernel, ImportSettings settings,
                    Error *error) {
    TraceScene *world = &document->world;
    Inspection *inspection = &document->inspection;
    light_store_free(document->store);
    document->store = NULL;
    inspection_detach(inspection);
    if (document->kind == DOCUMENT_MODEL &&
        !studio_arrange(&document->studio, arrangement.up, arrangement.look, arrangement.playback, error))
        return false;
    if (!inspection->model.world)
        return true;
    if (!document_prepare_inspection(document, &arrangement, settings, error) ||
        !(kernel ? trace_scene_init(world, &document->scene, kernel, settings.pool, settings.progress, error)
                 : trace_scene_refresh(world, settings.pool, error)))
        return false;
    exposure_meter(world);
    world->exposure *= exp2f(document->stops);
    return inspection_apply(inspection, arrangement.inspection.section, settings.pool) || FAIL_MEMORY(error);
}

/* The counterpart goes without a colouring that it has no values for. */
static bool arrange_both(Document *document, Arrangement arrangement, const Kernel *kernel, ImportSettings settings,
                         Error *error) {
    Document *other = document->counterpart;
    if (!arrange(document, arrangement, kernel, settings, error))
        return false;
    Legend legend;
    arrangement.up = document->studio.up;
    arrangement.playback = (Playback){0};
    if (other && !legend_choose(&legend, &other->inspection.model, arrangement.inspection.color_by.text, &(Error){""}))
        arrangement.inspection.color_by = (ColoringName){"none"};
    return !other || arrange(other, arrangement, kernel, settings, error);
}

static bool compare(Document *document, const LoadRequest *request, Error *error) {
    LoadRequest second = {.name = request->inspection.against, .kernel = request->kernel, .import = request->import};
    second.import.read.is_preview = false;
    second.import.maker = (ModelMaker){0};
    Document *other = read_document(&second, error);
    const bool is_kept = other && request->is_live && document->kind == DOCUMENT_MODEL && other->kind == DOCUMENT_MODEL;
    const bool ok = other && document_compare(document, other, is_kept, request->import, error);
    document->counterpart = is_kept ? other : NULL;
    document_free(is_kept ? NULL : other);
    return ok;
}

Document *document_load(LoadRequest request, Error *error) {
    Document *document = read_document(&request, error);
    if (document && (!request.inspection.against || compare(document, &request, error)) &&
        arrange_both(document, request.arrangement, request.kernel, request.import, error)) {
        document_expose(document, request.stops);
        return document;
    }
    document_free(document);
    return NULL;
}

void document_expose(Document *document, float stops) {
    document->world.exposure *= exp2f(stops - document->stops);
    document->stops = stops;
}

void document_free(Document *document) {
    if (!document)
        return;
    document_free(document->counterpart);
    inspection_free(&document->inspection);
    light_store_free(document->store);
    workbench_free(document->workbench);
    trace_scene_free(&document->world);
    studio_free(&document->studio);
    scene_free(&document->scene);
    free(document);
}

bool document_rearrange(Document *document, Arrangement arrangement, ImportSettings settings, Error *error) {
    return arrange_both(document, arrangement, NULL, settings, error);
}

void document_aim_camera(Document *document, const Viewpoint *viewpoint, float aspect) {
    Camera *camera = &document->scene.camera;
    if (document->workbench)
        return;
    if (document->kind == DOCUMENT_MODEL && viewpoint->kind != VIEWPOINT_OWN)
        studio_use_camera(&document->studio, 0);
    else if (document->kind == DOCUMENT_MODEL)
        studio_fit_camera(&document->studio, aspect);
    camera->start = viewpoint_pose(viewpoint, &document->inspection.model.frame, camera->start, aspect);
    camera->path.count = viewpoint->kind == VIEWPOINT_OWN ? camera->path.count : 0;
    camera->lens.is_parallel |= viewpoint->is_parallel;
}

/* A model that glows here and there is still lit by the studio, unless it has brought all its own light. */
LightMode document_light_mode(const Document *document, LightMode chosen) {
    if (document->workbench || (chosen != LIGHTING_PATH && inspection_alters_scene(&document->inspection)))
        return LIGHTING_DIRECT;
    if (chosen != LIGHTING_AUTO)
        return chosen;
    const bool in_studio = document->kind == DOCUMENT_MODEL && !document->scene.sky.bounce;
    return !in_studio && scene_is_lit_by_surfaces(&document->world) ? LIGHTING_BAKED : LIGHTING_DIRECT;
}
