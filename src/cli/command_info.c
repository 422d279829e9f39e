/* `raytty info` and `raytty scenes`. */
#include <stdlib.h>
#include <string.h>

#include "cli/commands.h"
#include "cli/inspection_report.h"
#include "cli/lab_report.h"
#include "cli/report.h"
#include "content/builtin.h"

typedef struct NameList {
    Lookup seen;
    ARRAY_OF(const char *) list;
} NameList;

typedef struct ModelCounts {
    size_t shapes[SHAPE_COUNT];
    size_t triangles, triangles_drawn, points, splats, lights, material_count;
    size_t lines, solids; /* of a 2D scene */
    bool vertex_colors, animated;
    NameList parts, materials, values;
    SceneBounds bounds;
} ModelCounts;

static bool add_name(NameList *names, const char *name) {
    return !name || lookup_find(&names->seen, span_of(name)) != LOOKUP_NONE ||
           (lookup_add(&names->seen, span_of(name), 0) && ARRAY_PUSH(names->list, name));
}

static void names_free(NameList *names) {
    lookup_free(&names->seen);
    free(names->list.items);
}

static bool count_objects(const Scene *scene, const Contents *contents, bool counts_meshes_once, ModelCounts *counts) {
    bool *seen = calloc(scene->meshes.count + 1, sizeof *seen);
    bool ok = seen;
    for (size_t i = 0; ok && i < contents->objects.count; i++) {
        const Object *object = &contents->objects.items[i];
        if (object->is_marker)
            continue;
        counts->shapes[object->shape == SHAPE_ROUNDED_BOX ? SHAPE_BOX : object->shape]++;
        if (object->shape != SHAPE_MESH)
            continue;
        const Mesh *mesh = &scene->meshes.items[object->mesh];
        counts->triangles += counts_meshes_once && seen[object->mesh] ? 0 : mesh->triangles.count;
        counts->triangles_drawn += mesh->triangles.count;
        counts->points += mesh_is_cloud(mesh) ? mesh->positions.count : 0;
        counts->splats += mesh->splats.shapes.count;
        counts->vertex_colors |= mesh->has_colors;
        for (size_t k = 0; ok && k < mesh->fields.count; k++)
            ok = add_name(&counts->values, mesh->fields.items[k].name);
        seen[object->mesh] = true;
    }
    free(seen);
    return ok;
}

/* A model is counted without the studio round it. */
static bool count_contents(const Document *document, ModelCounts *counts) {
    const Scene *scene = &document->scene;
    const Model *model = &document->studio.model;
    const Contents *contents = &document->inspection.model.contents;
    counts->bounds = document->studio.bounds;
    bool ok = count_objects(scene, contents, model->counts_meshes_once, counts) &&
              (document->workbench || document->kind == DOCUMENT_MODEL ||
               scene_bounds_measure(scene, contents, &counts->bounds));
    const Parts *parts = &document->inspection.model.parts;
    for (size_t i = 0; i < parts->list.count; i++)
        ok = ok && add_name(&counts->parts, parts->list.items[i].name);
    counts->lights = contents->lights.count + model->area_lights;
    for (size_t i = 0; document->workbench && i < document->workbench->setup.optics.count; i++) {
        const Optic *optic = &document->workbench->setup.optics.items[i];
        counts->lights += optic_is_emitter(optic);
        counts->solids += optic_is_solid(optic);
        counts->lines += optic->kind == OPTIC_LINE || optic->kind == OPTIC_ARC;
    }
    if (document->kind == DOCUMENT_MODEL) /* whose only quads are its area lights */
        counts->shapes[SHAPE_QUAD] = 0;
    for (size_t i = 0; i < contents->lights.count; i++)
        counts->shapes[SHAPE_SPHERE] -= contents->lights.items[i].radius > 0; /* its bulb is part of the light */
    for (size_t i = 0; i < scene->materials.count; i++) {
        counts->material_count += scene->materials.items[i].name != NULL;
        ok = ok && add_name(&counts->materials, scene->materials.items[i].name);
    }
    for (size_t i = 0; i < contents->groups.count; i++)
        counts->animated |= contents->groups.items[i].motion != NULL;
    return ok;
}

static void report_corner(Report *report, const char *key, const SceneBounds *bounds, Vec3 corner) {
    const double *origin = bounds->origin;
    const Vec3 size = bounds_size(bounds->whole);
    const float level_size = max_f(size.x, size.y) > 0 ? max_f(size.x, size.y) : size.z; /* it may be in degrees */
    report_point(report, key,
                 (double[]){origin[0] + (double)corner.x, origin[1] + (double)corner.y, origin[2] + (double)corner.z},
                 (double)(level_size * 100 < size.z ? level_size : vec3_max_abs(size)));
}

/* What --clip and --file-camera can choose from, in the order of their numbers. */
static void report_playback(Report *report, const Model *model) {
    const size_t clips = model->clips.count;
    const size_t count = clips + model->cameras.count;
    Arena arena = {0};
    ChoiceLabel *labels = ARENA_ARRAY(&arena, ChoiceLabel, count);
    const char **texts = ARENA_ARRAY(&arena, const char *, count);
    for (size_t i = 0; !arena.failed && i < count; i++) {
        labels[i] = i < clips ? clip_label(model, (ClipChoice)i) : camera_label(model, i - clips + 1);
        texts[i] = labels[i].text;
    }
    if (!arena.failed) {
        report_list(report, "clip_names", texts, clips);
        report_list(report, "camera_names", texts + clips, count - clips);
    }
    arena_free(&arena);
}

static void print_counts(Document *document, const ModelCounts *counts, const Options *options) {
    static const char *const SHAPE_KEYS[] = {"spheres",   "planes", "quads", "boxes",
                                             "cylinders", "meshes", "tori",  "cones"};
    const Scene *scene = &document->scene;
    Report report = {.json = options->json};
    report_text(&report, "scene", document->name);
    report_number(&report, "dimensions", document->workbench ? 2 : 3, 0);
    if (document->workbench) {
        report_number(&report, "lines", (double)counts->lines, 0);
        report_number(&report, "solids", (double)counts->solids, 0);
        lab_report_instruments(&report, document->workbench);
    }
    report_number(&report, "triangles", (double)counts->triangles, 0);

    report_number(&report, "points", (double)counts->points, 0);
    report_number(&report, "splats", (double)counts->splats, 0);
    for (size_t shape = 0; shape < COUNT_OF(SHAPE_KEYS); shape++)
        report_number(&report, SHAPE_KEYS[shape], (double)counts->shapes[shape], 0);
    report_number(&report, "lights", (double)counts->lights, 0);
    report_number(&report, "materials", (double)counts->material_count, 0);
    report_number(&report, "parts", (double)counts->parts.list.count, 0);
    report_number(&report, "textures", (double)scene->images.count, 0);
    report_flag(&report, "vertex_colors", counts->vertex_colors);
    report_flag(&report, "animated", counts->animated);
    report_number(&report, "triangles_drawn", (double)counts->triangles_drawn, 0);
    report_number(&report, "tour_s", document_tour_length_s(document), 1);
    report_text(&report, "up", UP_NAMES[document->kind == DOCUMENT_MODEL ? document->studio.up : UP_Y]);
    report_corner(&report, "bounds_min", &counts->bounds, counts->bounds.whole.min);
    report_corner(&report, "bounds_max", &counts->bounds, counts->bounds.whole.max);
    const Vec3d size = vec3d_of(bounds_size(counts->bounds.whole));
    report_point(&report, "size", (double[]){size.x, size.y, size.z}, fmax(size.x, fmax(size.y, size.z)));
    inspection_report(&report, document, options);
    report_list(&report, "material_names", counts->materials.list.items, counts->materials.list.count);
    report_list(&report, "part_names", counts->parts.list.items, counts->parts.list.count);
    report_playback(&report, &document->studio.model);
    report_list(&report, "value_names", counts->values.list.items, counts->values.list.count);
    report_list(&report, "warnings", scene->warnings, scene->warning_count);
    report_end(&report);
}

/* Only a pick or a section needs the model made ready to trace. */
static Status describe(const Options *options, const char *name, Pool *pool, Error *error) {
    (void)pool;
    LoadRequest request = options->settings.load;
    request.name = name;
    request.kernel = options->picks.count > 0 || request.arrangement.inspection.section.is_on ? request.kernel : NULL;
    Document *document = document_load(request, error);
    ModelCounts counts = {0};
    const bool ok = document && (count_contents(document, &counts) || FAIL_MEMORY(error));
    if (ok)
        print_counts(document, &counts, options);
    names_free(&counts.parts);
    names_free(&counts.materials);
    names_free(&counts.values);
    document_free(document);
    return status_from(ok);
}

Status command_info(const Options *options, Pool *pool, Error *error) {
    return report_each(options, describe, pool, error);
}

Status command_scenes(const Options *options, Pool *pool, Error *error) {
    (void)options, (void)pool, (void)error;
    for (const BuiltinScene *builtin = BUILTIN_SCENES; builtin->name; builtin++) {
        const Span description = builtin_description(builtin);
        printf("%-9s %.*s\n", builtin->name, (int)description.length, description.start);
    }
    return STATUS_DONE;
}
