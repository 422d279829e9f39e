/* `raytty info` and `raytty scenes`. */
#include <string.h>

#include "app/builtin.h"
#include "app/commands.h"
#include "app/report.h"

typedef struct Census {
    size_t shapes[SHAPE_MESH + 1];
    size_t triangles, lights, materials;
    bool vertex_colors, animated;
} Census;

/* A model is counted without the studio round it. */
static Census take_census(const Subject *subject) {
    const Scene *scene = &subject->scene;
    const Contents *contents = &scene->contents;
    const bool is_model = subject->kind == SUBJECT_MODEL;
    Census census = {0};
    for (size_t i = 0; i < contents->objects.count; i++) {
        const Object *object = &contents->objects.items[i];
        census.shapes[object->shape] += !is_model || object->shape == SHAPE_MESH;
        if (object->shape == SHAPE_MESH) {
            census.triangles += scene->meshes.items[object->mesh].mesh.triangles.count;
            census.vertex_colors |= scene->meshes.items[object->mesh].mesh.colors.count > 0;
        }
    }
    if (is_model)
        return census;
    census.lights = contents->lights.count;
    for (size_t i = 0; i < contents->lights.count; i++)
        census.shapes[SHAPE_SPHERE] -= contents->lights.items[i].radius > 0; /* its bulb is part of the light */
    for (size_t i = 0; i < scene->materials.count; i++)
        census.materials += scene->materials.items[i].name != NULL;
    for (size_t i = 0; i < contents->groups.count; i++)
        census.animated |= contents->groups.items[i].motion != NULL;
    return census;
}

Status command_info(const Context *context, Error *error) {
    static const char *const SHAPE_KEYS[] = {"spheres", "planes", "quads", "boxes", "cylinders", "meshes"};
    Subject *subject = subject_load(context->options.scene, NULL, context->pool, error);
    if (!subject)
        return STATUS_FAILED;
    const Census census = take_census(subject);
    Report report = {.json = context->options.json};
    report_text(&report, "scene", subject->name);
    report_number(&report, "triangles", (double)census.triangles, 0);
    report_number(&report, "points", 0, 0); /* no shape is made of loose points */
    for (size_t shape = 0; shape < COUNT_OF(SHAPE_KEYS); shape++)
        report_number(&report, SHAPE_KEYS[shape], (double)census.shapes[shape], 0);
    report_number(&report, "lights", (double)census.lights, 0);
    report_number(&report, "materials", (double)census.materials, 0);
    report_number(&report, "textures", (double)subject->scene.images.count, 0);
    report_flag(&report, "vertex_colors", census.vertex_colors);
    report_flag(&report, "animated", census.animated);
    report_number(&report, "tour_s", camera_tour_length_s(&subject->scene.camera), 1);
    report_end(&report);
    subject_free(subject);
    return STATUS_DONE;
}

Status command_scenes(const Context *context, Error *error) {
    (void)context;
    (void)error;
    for (const BuiltinScene *builtin = BUILTIN_SCENES; builtin->name; builtin++) {
        const char *description = builtin->text + strspn(builtin->text, "# ");
        printf("%-9s %.*s\n", builtin->name, (int)strcspn(description, "\n"), description);
    }
    return STATUS_DONE;
}
